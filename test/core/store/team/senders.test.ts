import fc from 'fast-check';
import { expect, test } from 'vitest';
import { sampleInput } from '../../../../core/test-kit/sample-session.js';
import { createToken } from '../../../../pipelines/team/tokens.js';
import { pack } from '../../../../plugins/adapters/exported-runs/packing.js';
import { envelopeFormat } from '../../../../plugins/adapters/events/format.js';
import { editConfig } from '../../../support/forwarding.js';
import { withRuntime } from '../../../support/in-process.js';
import { type Loose, importEvents, runEvents } from '../../../support/otlp-backend.js';
import { Sandbox } from '../../../support/sandbox.js';
import { envelope } from '../../../support/service.js';
import { teamService } from '../../../support/team.js';

async function twoSenders(box = new Sandbox()) {
  const team = await teamService(box, { behindProxy: true });
  const [east, west] = ['east', 'west'].map((name) => {
    const token = createToken(box.state, name, 'ingest').secret;
    return async (route, json) => {
      const { status, body } = await team.call(route, { token, json });
      expect(status).toBe(200);
      return body;
    };
  });
  const rows = async (sql): Promise<Loose[]> => (await team.ask('sql', { sql })).rows;
  const heldBy = async (sender) => ({
    runs: await Promise.all((await team.ask('runs', { sender })).map(({ id }) => team.ask('run', { id }))),
    events: await rows(
      `select e.* from events e join sessions using (agent, session_id) where sender = '${sender}' order by id`,
    ),
  });
  return { team, east, west, rows, heldBy };
}

const spans = (attributes) => {
  const pairs = Object.entries(attributes).map(([key, stringValue]) => ({ key, value: { stringValue } }));
  const span = { traceId: 'ab'.repeat(16), spanId: 'cd'.repeat(8), startTimeUnixNano: '1767225600000000000' };
  return { resourceSpans: [{ scopeSpans: [{ spans: [{ ...span, attributes: pairs }] }] }] };
};

const story = (skill) => JSON.parse(JSON.stringify(sampleInput().events).replace(/(?<="skill":")[^"]+/g, skill));

/** Each gives the same session and event ids, whatever the skill. */
const BODIES = {
  '/api/events': (skill) => [envelope('skill.activated', { event_id: 'same', skill: { name: skill } })],
  '/api/forward': (skill) => ({ version: 1, parcels: [{ events: story(skill) }] }),
  '/v1/traces': (skill) => spans({ 'skill.runtime.name': skill }),
  '/v1/traces?export': (skill) =>
    spans({ 'skill.runtime.export': '1', ...pack({ events: story(skill) })[0].attributes }),
};

test.each(Object.keys(BODIES))('two senders that use the same ids at %s each keep their own', async (route) => {
  const { team, east, west, heldBy, rows } = await twoSenders();
  await east(route, BODIES[route]('pdf'));
  const before = await heldBy('east');
  expect(before.runs.length).toBeGreaterThan(0);
  await west(route, BODIES[route]('docx'));
  const wests = await heldBy('west');
  expect(await heldBy('east')).toEqual(before);
  expect(wests.events).toHaveLength(before.events.length);
  expect(wests.runs[0]).toMatchObject({ skill: 'docx', session_id: `${before.runs[0].session_id} (west)` });
  await west(route, BODIES[route]('docx'));
  expect((await heldBy('west')).events).toHaveLength(before.events.length);
  expect(await rows('select distinct sender, skill from runs order by all')).toEqual([
    ['east', 'pdf'],
    ['west', 'docx'],
  ]);
  const verified = await team.ask('verify', { run: wests.runs[0].id, passed: false, by: 'ci' });
  expect([verified.outcome.verified_by, await heldBy('east')]).toEqual(['ci', before]);
  const listed = await team.call('/api/runs?sender=west', { token: team.tokens.viewer });
  expect(listed.body.map((run) => run.id).sort()).toEqual(wests.runs.map((run) => run.id).sort());
});

test("a subagent, a verdict, an exclusion or a skill version does not reach another's session", async () => {
  const box = new Sandbox();
  editConfig(box, (config, pipeline) => {
    config.redactors.exclude = { projects: ['/clients/*'] };
    pipeline.redactors.push('exclude');
  });
  const { team, east, west, heldBy } = await twoSenders(box);
  await importEvents(box, team.ask, runEvents('local'));
  const [local] = await team.ask('runs', {});
  await east('/api/events', runEvents('a'));
  const before = await heldBy('east');
  const grounds = { sightings: [], versions: [], capabilities: [], tools: [], read_folders: [] };
  for (const session_id of ['a', 'local']) {
    await west('/api/events', [envelope('subagent.started', { session_id: 'b', thread_id: session_id })]);
    await west('/api/events', [envelope('outcome.verified', { session_id, payload: { passed: false } })]);
    await west('/api/forward', { version: 1, parcels: [{ session: { agent: 'my-agent', session_id }, grounds }] });
    await west('/api/events', [envelope('turn.started', { session_id, project: '/clients/x' })]);
  }
  expect(await heldBy('east')).toEqual(before);
  expect(await team.ask('runs', { session: 'local' })).toEqual([local]);
  expect(await team.runtime.store.read((db) => db.all('from evidence.grounds'))).toEqual([]);
  expect(await east('/api/events', [envelope('session.ended', { session_id: 'a' })])).toMatchObject({ new_events: 1 });
});

test('an event that the server cannot read is counted, and the rest of its session is kept', async () => {
  const { east, heldBy } = await twoSenders();
  const events = story('pdf');
  const newer = { ...events[0], id: 'f'.repeat(16), fact: { type: 'not.yet.known' } };
  const answer = await east('/api/forward', { version: 1, parcels: [{ events: [newer, ...events] }, 7] });
  expect(answer).toMatchObject({ sender: 'east', new_events: events.length, rejected: 2 });
  expect((await heldBy('east')).events).toHaveLength(events.length);
});

test('however senders and commits interleave, each ends with exactly the events that it sent', async () => {
  const sending = fc.record({
    sender: fc.constantFrom('east', 'west', 'cy'),
    event: fc.nat(5),
    commit: fc.constantFrom(false, false, true),
  });
  const rounds = fc.sample(fc.array(sending, { minLength: 12, maxLength: 20 }), { seed: 9, numRuns: 4 });
  await withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    const sent = new Set<string>();
    for (const [round, steps] of rounds.entries()) {
      for (const [at, { sender, event, commit }] of steps.entries()) {
        const feed = runtime.openIntake(runtime.wiring.routes, { sender }).open(envelopeFormat, 'test', 'resume');
        const tool = `${sender}-${round}-${event}`;
        const ids = { event_id: `${round}-${event}`, session_id: `${round}-${event % 2}${event > 3 ? sender : ''}` };
        feed.push(envelope('tool.completed', { ...ids, payload: { tool } }), { position: 0, time: 0 });
        await feed.advance();
        if (commit || at === steps.length - 1) await feed.commit();
        sent.add(`${sender} ${tool}`);
      }
    }
    const sql = `select sender || ' ' || tool from events join sessions using (agent, session_id)`;
    expect((await ask('sql', { sql })).rows.flat().sort()).toEqual([...sent].sort());
    expect((await ask('sql', { sql: 'select count(distinct id)::integer from events' })).rows).toEqual([[sent.size]]);
  });
});

test('a crowd of senders shares its commits, and each is answered only once its events are stored', async () => {
  await withRuntime(new Sandbox(), async ({ runtime }) => {
    let commits = 0;
    runtime.writer.on('stored', () => commits++);
    const send = async (sender) => {
      const feed = runtime.openIntake(runtime.wiring.routes, { sender }).open(envelopeFormat, 'test', 'resume');
      feed.push(envelope('turn.started', { session_id: sender }), { position: 0, time: 0 });
      await feed.advance();
      return feed.commit();
    };
    await send('alone');
    expect(runtime.writer.delay.gatherMs).toBe(0);
    const added = await Promise.all(Array.from({ length: 100 }, (_, at) => send(`desk-${at}`)));
    expect(new Set(added)).toEqual(new Set([1]));
    expect([commits, runtime.writer.delay.gatherMs > 0]).toEqual([2, true]);
  });
});
