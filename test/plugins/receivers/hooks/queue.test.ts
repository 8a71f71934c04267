import { spawnSync } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { socketPath } from '../../../../core/util/sockets.js';
import { openSpool } from '../../../../pipelines/hooks/spool.js';
import { lossOf } from '../../../../plugins/receivers/hooks/dropped-events.js';
import { frame } from '../../../../plugins/receivers/hooks/message.js';
import { claimQueue, queueBytes, queueDepth } from '../../../../plugins/receivers/hooks/queue.js';
import { acknowledged } from '../../../../plugins/receivers/hooks/socket.js';
import { storedCalls, toolEnd, whileListening } from '../../../support/hooks.js';
import { withRuntime } from '../../../support/in-process.js';
import { FIXTURES, Sandbox } from '../../../support/sandbox.js';

const message = (payload, at = 0, format = 'claude-code-hooks') => ({
  format,
  stamp: 1_800_000_000_000_000 + at * 1000,
  body: Buffer.from(typeof payload === 'string' ? payload : JSON.stringify(payload)),
});
const send = (box, each) => acknowledged(socketPath(box.state, 'hook'), frame(each), 30_000);
const rows = async (ask, sql) => (await ask('sql', { sql })).rows;

const configure = (box, { hooks = '{}', redactor = 'secrets: {}' } = {}) =>
  box.write(
    '.skill-runtime/sri.config.yaml',
    `receivers: { hooks: ${hooks} }
adapters: { claude-code: {} }
redactors: { ${redactor} }
pipelines: { main: { receivers: [hooks], adapters: [claude-code], redactors: [${redactor.split(':')[0]}] } }`,
  );

test.each(['claude-code', 'codex'])('a session of %s gives the same events live and from the queue', async (agent) => {
  const box = new Sandbox();
  const log = fs.readFileSync(path.join(FIXTURES, agent, 'clean/hooks.jsonl'), 'utf8').trim();
  const messages = log.split('\n').map((line, at) => message(line, at, `${agent}-hooks`));
  (await openSpool(box.host, undefined))(messages);
  expect(fs.readFileSync(path.join(box.state, 'queue/events.jsonl'), 'utf8')).not.toContain('CANARY');
  const all = 'select * exclude (source_id) from events order by id';
  await whileListening(box, async ({ ask }) => {
    expect(await Promise.all(messages.map((each) => send(box, each)))).not.toContain(false);
    const live = await rows(ask, all);
    expect(live.length).toBeGreaterThan(10);
    expect((await ask('scan', {})).new_events).toBe(0);
    expect(await rows(ask, all)).toEqual(live);
  });
  expect(lossOf(box.state, 'corrupt').count).toBe(0);
});

test('damaged entries are counted and skipped, and a replay that was cut short is taken up', async () => {
  const box = new Sandbox();
  const spool = await openSpool(box.host, undefined);
  spool([message(toolEnd(box, 1), 1)]);
  claimQueue(box.state);
  box.write('.skill-runtime/queue/events.jsonl', '{"format":"claude-code-hooks","events":[{}]}\n\0\0\n{"format":"cl');
  spool([message(toolEnd(box, 2), 2), message('CANARY'), message({ hook_event_name: 'Novel' }), message({}, 0, 'nil')]);
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    expect(await storedCalls(ask)).toEqual(['call_1', 'call_2']);
    expect(await rows(ask, `select rejected, unknown ->> 'Novel' from sources`)).toEqual([[2, '1']]);
  });
  expect([lossOf(box.state, 'corrupt').count, lossOf(box.state, 'no_adapter').count]).toEqual([3, 1]);
  expect(queueDepth(box.state)).toBe(0);
});

test('a full queue keeps its oldest entries and counts the rest', async () => {
  const box = new Sandbox();
  configure(box, { hooks: '{ queue_megabytes: 0.005 }' });
  const spool = await openSpool(box.host, undefined);
  for (let id = 10; id < 40; id++) spool([message(toolEnd(box, id), id)]);
  expect(queueBytes(box.state)).toBeLessThanOrEqual(0.005 * 2 ** 20);
  expect(queueDepth(box.state) + lossOf(box.state, 'queue_full').count).toBe(30);
  expect(fs.readFileSync(path.join(box.state, 'queue/events.jsonl'), 'utf8')).toContain('call_10');
});

test('an excluded project leaves nothing, queued or live, even when its session leaves the folder', async () => {
  const box = new Sandbox();
  configure(box, { redactor: `exclude: { projects: ['~/garden'] }` });
  const hidden = { session_id: 'hidden-session' };
  const messages = [toolEnd(box, 1, hidden), toolEnd(box, 2, { ...hidden, cwd: '/srv' })].map((each) => message(each));
  (await openSpool(box.host, undefined))(messages);
  expect(queueBytes(box.state)).toBe(0);
  await whileListening(box, async ({ ask }) => {
    for (const each of [...messages, message(toolEnd(box, 3, { cwd: '/srv' }))]) await send(box, each);
    expect(await storedCalls(ask)).toEqual(['call_3']);
  });
  expect(await box.placesHolding('hidden-session')).toEqual([]);
});

const UNSET = '${env:UNSET}';
test.each([
  ['an exporter', { exporters: { jsonl: { path: UNSET } } }, { exporters: ['jsonl'] }],
  ['an explainer', { explainers: { openai: { endpoint: UNSET, model: 'm' } } }, { explainers: ['openai'] }],
  ['another receiver', { receivers: { hooks: {}, skills: { projects: [UNSET] } } }, { receivers: ['hooks', 'skills'] }],
  ['the engine', {}, { engine: UNSET }],
  ['the retention', { retention_days: UNSET }, {}],
])('the queue needs none of the environment of %s', async (_, sections, listed) => {
  const box = new Sandbox();
  const pipelines = { main: { receivers: ['hooks'], adapters: ['claude-code'], ...listed } };
  const config = { receivers: { hooks: {} }, adapters: { 'claude-code': {} }, pipelines, ...sections };
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));
  (await openSpool(box.host, undefined))([message(toolEnd(box, 1))]);
  expect(queueDepth(box.state)).toBe(1);
});

test('hook events outlast a change of redactors', async () => {
  const box = new Sandbox();
  await whileListening(box, () => send(box, message(toolEnd(box, 1), 1)));
  configure(box, { redactor: `patterns: { match: ['ACME'] }` });
  await whileListening(box, async ({ ask }) => {
    await Promise.all([2, 3].map((id) => send(box, message(toolEnd(box, id), id))));
    expect(await storedCalls(ask)).toEqual(['call_1', 'call_2', 'call_3']);
  });
});

test('the socket of a killed service is replaced, and a malformed message is not acknowledged', async () => {
  const box = new Sandbox();
  const file = socketPath(box.state, 'hook');
  const killed = `require('net').createServer().listen(process.argv[1], () => process.kill(process.pid, 'SIGKILL'))`;
  spawnSync(process.execPath, ['-e', killed, file]);
  expect(fs.existsSync(file)).toBe(true);
  await whileListening(box, async () => {
    expect(await acknowledged(file, Buffer.from('{"no":"header"}\n'), 30_000)).toBe(false);
    expect(await send(box, message(toolEnd(box, 1)))).toBe(true);
  });
});
