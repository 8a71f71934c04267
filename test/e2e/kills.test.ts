// The real service, killed at random points under a mixed load. SRI_TEST_KILLS and SRI_TEST_SEED vary the trial.
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import fc from 'fast-check';
import { expect, test } from 'vitest';
import { buildSender } from '../../pipelines/hooks/build-sender.js';
import { LOSS_CAUSES, lossOf } from '../../plugins/receivers/hooks/dropped-events.js';
import { queueDepth } from '../../plugins/receivers/hooks/queue.js';
import { SILENT, fireHook } from '../support/hooks.js';
import { backend, runEvents } from '../support/otlp-backend.js';
import { Sandbox } from '../support/sandbox.js';
import { serve } from '../support/service.js';
import { layProject, sessionNumber } from '../support/traffic.js';

const KILLS = Number(process.env.SRI_TEST_KILLS ?? 8);
const SEED = Number(process.env.SRI_TEST_SEED ?? 1);
const PATIENT = { timeout: 120_000, interval: 250 };

const SESSIONS = `
  select session_id, any_value(channel), count(*)::integer, count(distinct id)::integer,
    (select list(verdict) from runs r where r.session_id = e.session_id)
  from events e where adapter <> 'workspace' group by session_id`;

/** A sender for each channel. Each sends one whole session, and sends again only what was not acknowledged. */
function senders(box, currentUrl: () => string | undefined) {
  async function post(route, body) {
    for (; ; await sleep(50)) {
      const url = currentUrl();
      const request = { method: 'POST', headers: { 'content-type': 'application/json' }, body };
      const answer = url && (await fetch(url + route, request).catch(() => undefined));
      if (answer) return expect(answer.status).toBe(200);
    }
  }
  return {
    async hook({ hooks }) {
      for (const payload of hooks) expect(await fireHook(box, payload).then((done) => sleep(30, done))).toEqual(SILENT);
    },
    otel: ({ logs }) => post('/v1/logs', logs),
    async api({ id }) {
      for (const event of runEvents(id)) await post('/api/events', JSON.stringify(event));
    },
    async transcript({ id, transcript }) {
      const file = box.write(`.claude/projects/garden/${id}.jsonl`, '');
      for (const piece of transcript.match(/[^]{1,9000}/g)) await sleep(60, fs.appendFileSync(file, piece));
    },
  };
}

test(`${KILLS} kills lose nothing that was acknowledged, and double nothing`, {
  timeout: 240_000 + KILLS * 20_000,
}, async () => {
  const box = new Sandbox();
  const collector = await backend();
  layProject(box);
  box.write(
    '.skill-runtime/sri.config.yaml',
    `receivers: { sessions: {}, skills: { projects: [~/garden] }, hooks: {}, otlp: {}, events: {} }
adapters: { claude-code: {}, traces: {}, events: {} }
redactors: { secrets: {} }
exporters: { otlp: { endpoint: '${collector.url}' } }
pipelines:
  all:
    receivers: [sessions, skills, hooks, otlp, events]
    adapters: [claude-code, traces, events]
    redactors: [secrets]
    exporters: [otlp]`,
  );
  buildSender(box.host);
  const began = performance.now();
  let service: Awaited<ReturnType<typeof serve>> | undefined = await serve(box);
  const startMs = performance.now() - began;
  const send = senders(box, () => service?.url);
  const sent = new Map<string, string>();
  async function sendOne(channel) {
    const session = sessionNumber(box, sent.size + 1);
    sent.set(session.id, channel);
    await send[channel](session);
  }
  const stored = async () => {
    const { rows } = await service!.ask('sql', { sql: SESSIONS });
    return Object.fromEntries(rows.map(([id, ...rest]) => [id, rest]));
  };

  // What a session of each channel comes to when nothing goes wrong.
  await Promise.all(Object.keys(send).map(sendOne));
  const verdicts = async () => Object.values(await stored()).map((row) => (row as unknown[]).at(-1));
  await expect.poll(verdicts, PATIENT).toEqual([['ok'], ['ok'], ['ok'], ['ok']]);
  await expect.poll(() => collector.sessions().length, PATIENT).toBe(4);
  const undisturbed = Object.fromEntries(Object.values(await stored()).map((row) => [(row as string[])[0], row]));

  // Each kill has a load of its own, so that a slow machine builds up no backlog to spend the service's short lives on.
  const load: Promise<void>[] = [];
  const startLoad = () => [...Object.keys(send), 'otel', 'api'].map((channel) => sendOne(channel));
  const plan = fc.sample(fc.noBias(fc.integer({ min: 0, max: 2999 })), { seed: SEED, numRuns: KILLS });
  for (const point of plan) {
    // Some kills fall in the start: while the log is replayed, the queue is read, or the first scan runs.
    if (point % 4 === 0 && !service) {
      const starting = box.spawn('serve', '--port', '0');
      load.push(...startLoad());
      await sleep(startMs * (0.4 + point / 3000));
      starting.kill('SIGKILL');
      expect(await starting.exited).toBe('SIGKILL');
      continue;
    }
    service ??= await serve(box);
    const deliveries = collector.requests.length;
    const begun = startLoad();
    load.push(...begun);
    // The rest follow an export, an acknowledgement, or just the start of the load.
    if (point % 8 === 1)
      await expect.poll(() => collector.requests.length, { ...PATIENT, interval: 2 }).toBeGreaterThan(deliveries);
    else if (point % 2 === 1) await Promise.race([begun[1], begun[2]]).then(() => sleep(point / 30));
    else await sleep(point / 6);
    const { child, log } = service;
    child.kill('SIGKILL');
    service = undefined;
    expect(await child.exited).toBe('SIGKILL');
    expect(log()).not.toContain('warning');
  }
  service = await serve(box);
  await Promise.all(load);

  const expected = Object.fromEntries([...sent].map(([id, channel]) => [id, undisturbed[channel]]));
  await expect.poll(stored, PATIENT).toEqual(expected);
  await expect.poll(() => queueDepth(box.state), PATIENT).toBe(0);
  await expect.poll(() => new Set(collector.sessions()).size, PATIENT).toBe(sent.size);
  expect(await stored()).toEqual(expected);
  expect(LOSS_CAUSES.filter((cause) => lossOf(box.state, cause).count > 0)).toEqual([]);
  // A kill between a delivery and its record sends a run again, under the ids that it had.
  expect(new Set(collector.roots().map((span) => `${span.trace_id} ${span.span_id}`)).size).toBe(sent.size);
  console.log(
    `seed ${SEED}: ${KILLS} kills, ${sent.size} sessions, ${collector.roots().length - sent.size} runs sent again`,
  );
});
