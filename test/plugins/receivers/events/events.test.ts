import { expect, test } from 'vitest';
import { EVENT_TYPES } from '../../../../plugins/adapters/events/envelope.js';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';
import { envelope } from '../../../support/service.js';

const receiving = (box, work) =>
  withRuntime(box, ({ runtime, ask }) => {
    const [route] = runtime.wiring.receivers.find(({ id }) => id === 'events').receiver.routes;
    const post = (body) =>
      route.handle(
        { contentType: 'application/json', body: Buffer.from(JSON.stringify(body)) },
        runtime.openIntake(runtime.wiring.routes),
      );
    return work(post, () => ask('runs', {}));
  });

const story = () => [
  envelope('turn.started', { payload: { prompt: 'Make a PDF' } }),
  envelope('skill.activated', { payload: { mode: 'tool' }, project: '/work/site' }),
  envelope('instruction.loaded'),
  envelope('resource.read', { payload: { path: 'references/forms.md' } }),
  envelope('resource.executed', { payload: { path: 'scripts/fill.py', exit_code: 2 } }),
  envelope('tool.completed', { payload: { tool: 'shell', command: 'cat notes.txt' } }),
  envelope('artifact.written', { payload: { path: 'out/form.pdf' }, project: '/work/site' }),
  envelope('turn.completed'),
];

test('events make the same run in any order, and are stored once', async () => {
  const events = story();
  const runsOf = (batches) =>
    receiving(new Sandbox(), async (post, runs) => {
      for (const batch of batches) expect((await post(batch)).status).toBe(200);
      expect((await post({ events })).body).toEqual({ accepted: events.length, new_events: 0, rejected: [] });
      return (await runs()).map(({ prompt_hash: _, ...run }) => run);
    });
  const [run, ...others] = await runsOf([events]);
  expect(others).toEqual([]);
  expect(run).toMatchObject({
    skill: 'pdf',
    agent: 'my-agent',
    channels: ['api'],
    verdict: 'failed',
    first_boundary: 'resources',
    resources: [
      { path: 'references/forms.md', action: 'read', status: 'ok' },
      { path: 'scripts/fill.py', action: 'executed', exit_code: 2 },
    ],
    artifacts: [{ path: 'out/form.pdf' }],
    outcome: { reported: 'completed' },
  });
  expect(await runsOf(events.toReversed())).toEqual([run]);
});

test('one bad event in a batch is named, and the others are stored', () =>
  receiving(new Sandbox(), async (post, runs) => {
    const bad = [
      envelope('skill.exploded', { event_id: 'odd' }),
      envelope('resource.read', { event_id: 'pathless' }),
      envelope('turn.started', { event_id: 'zoneless', occurred_at: '2026-01-01 10:00' }),
      null,
    ];
    const { status, body } = await post([envelope('skill.activated'), ...bad]);
    expect([status, body.accepted]).toEqual([200, 1]);
    expect(body.rejected).toEqual([
      { index: 1, event_id: 'odd', error: expect.stringMatching(/^event_type: .*skill\.activated/) },
      { index: 2, event_id: 'pathless', error: expect.stringContaining('payload.path') },
      { index: 3, event_id: 'zoneless', error: expect.stringContaining('occurred_at') },
      { index: 4, event_id: null, error: 'not a JSON object' },
    ]);
    expect(await runs()).toMatchObject([{ loaded: true, verdict: 'ok' }]);
    expect((await post(bad)).status).toBe(400);
  }));

test('an inferred activation opens no run, and a verifier has the last word', () =>
  receiving(new Sandbox(), async (post, runs) => {
    await post(envelope('skill.activated', { evidence: { grade: 'inferred' } }));
    expect(await runs()).toEqual([]);
    await post([envelope('skill.activated'), envelope('outcome.verified', { payload: { passed: false, by: 'ci' } })]);
    expect(await runs()).toMatchObject([{ verdict: 'failed', outcome: { verification: 'failed', verified_by: 'ci' } }]);
  }));

test('no free text of any type of event is stored', async () => {
  const box = new Sandbox();
  const prose = 'some CANARY words';
  const payload = {
    prompt: prose,
    reason: prose,
    output: prose,
    model: prose,
    tool: prose,
    path: 'a.md',
    command: `TOKEN=CANARY git commit -m "${prose}"`,
  };
  const more = {
    thread_id: 'sub',
    payload,
    note: prose,
    evidence: { grade: 'observed', basis: prose },
    source: { adapter: 'x', collection_mode: prose },
  };
  await receiving(box, async (post, runs) => {
    expect((await post(EVENT_TYPES.map((type) => envelope(type, more)))).body.rejected).toEqual([]);
    expect(await runs()).toHaveLength(1);
  });
  expect(await box.placesHolding('CANARY')).toEqual([]);
});
