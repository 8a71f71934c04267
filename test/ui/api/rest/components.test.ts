import path from 'node:path';
import { expect, test } from 'vitest';
import { FIXTURES, Sandbox } from '../../../support/sandbox.js';
import { envelope, eventually } from '../../../support/service.js';
import { withApi } from './support.js';

test('channels turn live, and counts follow what arrives, is imported and is exported', () => {
  const box = new Sandbox().lay('claude-code', 'clean');
  const hooks = box.restore(path.join(FIXTURES, 'claude-code/clean/hooks.jsonl'), 'hooks.jsonl');
  box.write(
    '.skill-runtime/sri.config.yaml',
    `version: 1
receivers: { sessions: {}, events: {} }
adapters: { claude-code: {}, codex: {}, events: {} }
redactors: { secrets: {} }
exporters: { jsonl: { path: ~/runs.jsonl } }
pipelines:
  main: { receivers: [sessions, events], adapters: [claude-code, codex, events], redactors: [secrets], engine: lifecycle, exporters: [jsonl] }`,
  );
  return withApi(box, async ({ ask, get }) => {
    const statuses = async () => Object.fromEntries((await get('/api/agents')).map((row) => [row.format, row.status]));
    const before = await statuses();
    expect(before).toMatchObject({
      'claude-code': 'live',
      'claude-code-hooks': 'not_configured',
      events: 'pending',
    });
    expect(await get('/api/agents')).toMatchObject(await ask('capabilities', {}));

    const { new_events } = await ask('import', { paths: [hooks] });
    await get('/api/events', [envelope('skill.activated'), envelope('turn.completed')]);
    expect(await statuses()).toEqual({ ...before, events: 'live' });
    expect(await get('/api/imports')).toMatchObject([{ files: [{ file: hooks }], new_events }]);

    const [{ events }] = await get('/api/sql', { sql: 'select count(*) as events from events' });
    await eventually(async () => {
      const [health] = await get('/api/exporters');
      expect(health).toMatchObject({ exporter: 'jsonl', status: 'ok', pending: 0 });
      expect((await get('/api/pipelines')).counts).toEqual({
        adapters: { 'claude-code': { events: events - 2 }, codex: { events: 0 }, events: { events: 2 } },
        store: { events, sessions: 2 },
        engine: { runs: 2, pending_sessions: 0 },
        exporters: { jsonl: { sent: health.sent, pending: 0 } },
      });
    });
  });
});

test('no route waits for a long scan or for the engine behind it, and events are still taken', () =>
  withApi(new Sandbox(), async ({ get, runtime }) => {
    await get('/api/events', envelope('skill.activated'));
    const [run] = await get('/api/runs');
    let [begun, finish] = [false, () => {}];
    const finished = new Promise<void>((resolve) => (finish = resolve));
    // The scan and the engine both stay at their work until the test lets them go.
    const longWork = runtime.scanner.read((_, log) => {
      log.progress(0, 2 ** 30);
      begun = true;
      return finished;
    });
    await eventually(() => expect(begun).toBe(true));
    const reconstruct = runtime.scheduler.reconstructPending.bind(runtime.scheduler);
    runtime.scheduler.reconstructPending = (signal) => finished.then(() => reconstruct(signal));
    try {
      expect((await get('/api/events', envelope('skill.activated', { session_id: 'later' }))).new_events).toBe(1);
      expect(await get('/api/runs')).toEqual([run]);
      for (const route of ['overview', 'skills/pdf', `runs/${run.id}`, `runs/${run.id}/explanations`, 'pipelines'])
        await get(`/api/${route}`);
      expect(await get('/api/sql', { sql: 'from events' })).toHaveLength(2);
    } finally {
      finish();
    }
    await longWork;
    await eventually(async () => expect(await get('/api/runs')).toHaveLength(2));
  }));
