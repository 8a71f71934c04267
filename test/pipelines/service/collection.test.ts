// Faults that every live channel must withstand, on recordings of a skill whose script fails.
import fs from 'node:fs';
import path from 'node:path';
import fc from 'fast-check';
import { describe, expect, test } from 'vitest';
import { socketPath } from '../../../core/util/sockets.js';
import { openSpool } from '../../../pipelines/hooks/spool.js';
import { frame } from '../../../plugins/receivers/hooks/message.js';
import { acknowledged } from '../../../plugins/receivers/hooks/socket.js';
import { whileListening } from '../../support/hooks.js';
import { FIXTURES, ROOT, Sandbox, filesUnder } from '../../support/sandbox.js';
import { envelope } from '../../support/service.js';

const SECRETS = [
  ['AKIA', 'Q7LEAKED4TESTKEY'].join(''),
  'postgres://app:LEAKED@db.internal/shop',
  'eyJhbGciOiJIUzI1NiJ9.eyJzdWIiOiIxMjMifQ.LEAKEDsignature0123456789',
  '-----BEGIN PRIVATE KEY----- MIIELEAKEDvQIBADANBg -----END PRIVATE KEY-----',
].join(' ');

/** The deliveries of one recorded session, in which the failing script prints secrets. */
function recorded(box, agent) {
  const part = (name) => path.join(FIXTURES, agent, 'script-fails', name);
  const read = (file) => fs.readFileSync(file, 'utf8').replaceAll('/home/dev', box.home).replaceAll('CANARY', SECRETS);
  box.lay(agent, 'script-fails');
  for (const file of filesUnder(box.home).filter((each) => each.endsWith('.jsonl'))) box.write(file, read(file));
  const lines = read(part('hooks.jsonl')).trim().split('\n');
  const hooks = lines.map((line, at) => ({
    format: `${agent}-hooks`,
    stamp: 1_800_000_000_000_000 + at * 1000,
    body: Buffer.from(line),
  }));
  const logs = filesUnder(part('otlp')).filter((file) => path.basename(file).startsWith('logs'));
  const session_id = JSON.parse(lines[0]).session_id;
  const payload = { tool: 'shell', command: 'ls', exit_code: 1, output: SECRETS };
  const source = { adapter: 'ci', agent };
  const event = envelope('tool.failed', { session_id, project: box.project, source, payload, skill: undefined });
  return { session_id, hooks, logs: logs.map(read), event };
}

const hook = async (box, message) =>
  expect(await acknowledged(socketPath(box.state, 'hook'), frame(message), 30_000)).toBe(true);

async function post(runtime, where, text) {
  const route = runtime.wiring.receivers.flatMap((each) => each.receiver.routes ?? []).find((r) => r.path === where);
  const { status } = await route.handle(
    { contentType: 'application/json', body: Buffer.from(text) },
    runtime.openIntake(runtime.wiring.routes),
  );
  expect(status).toBe(200);
}

/** Resolves to the channels that have events. */
async function throughEveryChannel(box, agent, { hooks, logs, event }) {
  (await openSpool(box.host, undefined))(hooks);
  const queued = filesUnder(box.state).map((file) => fs.readFileSync(file, 'utf8'));
  const { rows } = await whileListening(box, async ({ runtime, ask }) => {
    for (const message of hooks) await hook(box, message);
    for (const body of logs) await post(runtime, '/v1/logs', body);
    await post(runtime, '/api/events', JSON.stringify(event));
    await ask('scan', {});
    return ask('sql', { sql: `select distinct channel from events where agent = '${agent}' order by all` });
  });
  return { channels: rows.flat(), queued: queued.join() };
}

describe.each(['claude-code', 'codex'])('%s', (agent) => {
  test('nothing is stored or queued of the keys, URL and token that a failing command prints', async () => {
    const box = new Sandbox();
    const { channels, queued } = await throughEveryChannel(box, agent, recorded(box, agent));
    expect(channels).toEqual(['api', 'hook', 'otel', 'transcript']);
    expect(queued).toContain('forecast.sh');
    expect(queued).not.toContain('LEAKED');
    expect(await box.placesHolding('LEAKED')).toEqual([]);
  });

  test('nothing of an excluded project is stored, from any channel', async () => {
    const box = new Sandbox();
    const config = fs.readFileSync(path.join(ROOT, 'sri.config.yaml'), 'utf8');
    box.write(
      '.skill-runtime/sri.config.yaml',
      config.replace('secrets: {}', `exclude: { projects: ['~/garden'] }`).replace('[secrets]', '[exclude]'),
    );
    const session = recorded(box, agent);
    const { channels, queued } = await throughEveryChannel(box, agent, session);
    expect(channels).toEqual([]);
    expect(queued).not.toContain(session.session_id);
    for (const text of [session.session_id, 'watering-plan']) expect(await box.placesHolding(text)).toEqual([]);
  });

  test('hooks and telemetry give the same run in shuffled order', async () => {
    const box = new Sandbox();
    const { session_id, hooks, logs } = recorded(box, agent);
    for (const file of filesUnder(box.home).filter((each) => each.endsWith('.jsonl'))) fs.rmSync(file);
    const deliveries = [...hooks, ...logs];
    const shuffles = fc.shuffledSubarray(deliveries, { minLength: deliveries.length });
    const results: unknown[] = [];
    for (const order of [deliveries, ...fc.sample(shuffles, { seed: 4, numRuns: 1 })]) {
      fs.rmSync(path.join(box.state, 'data'), { recursive: true, force: true });
      const runs = await whileListening(box, async ({ runtime, ask }) => {
        for (const each of order) await (typeof each === 'string' ? post(runtime, '/v1/logs', each) : hook(box, each));
        await ask('scan', {});
        return ask('runs', {});
      });
      results.push(runs);
    }
    expect(results[0]).toMatchObject([{ session_id, skill: 'watering-plan', channels: ['hook', 'otel'] }]);
    expect(results[1]).toEqual(results[0]);
  });
});
