import fs from 'node:fs';
import { describe, expect, test } from 'vitest';
import { pack, unpack } from '../../../plugins/adapters/exported-runs/packing.js';
import { withRuntime } from '../../support/in-process.js';
import { type Loose, backend, configWith, exportTo, importEvents, runEvents } from '../../support/otlp-backend.js';
import { KINDS_OF_EVIDENCE, collectAll, detailed } from '../../support/relay.js';
import { Sandbox } from '../../support/sandbox.js';
import { envelope } from '../../support/service.js';

const saved = (box, sink) => sink.taken().map(({ body }, at) => box.write(`export/${at}.pb`, body));
const importInto = (ask, paths) => ask('import', { profile: 'otlp', paths });

describe.each(KINDS_OF_EVIDENCE)('%s', (agent) => {
  test('every recording comes back the same, in a store without its skills', async () => {
    const [source, sink] = [new Sandbox(), await backend()];
    const original = await withRuntime(source, async ({ ask, runtime }) => {
      await collectAll(agent, source, { ask, runtime });
      await exportTo(ask, sink.url, { include_open: true });
      const runs = await ask('runs', {});
      expect(await importInto(ask, saved(source, sink))).toMatchObject({ new_events: 0, rejected: 0 });
      expect(await ask('runs', {})).toEqual(runs);
      expect((await exportTo(ask, sink.url, { include_open: true })).result.runs).toBe(0);
      return detailed(runtime);
    });
    expect(original.length).toBeGreaterThan(3);
    expect(original.flatMap((run) => run.checks).length).toBeGreaterThan(original.length / 2);
    expect(JSON.stringify(sink.spans().map((span) => [span, unpack(span.attributes)]))).not.toContain('CANARY');
    fs.rmSync(source.home, { recursive: true });

    const [usual, bare] = [new Sandbox(), new Sandbox()];
    configWith(bare, {});
    await withRuntime(usual, async ({ ask, runtime }) => {
      const files = saved(usual, sink);
      expect(await importInto(ask, files)).toMatchObject({ runs: original.length, rejected: 0, unknown: {} });
      expect(await detailed(runtime)).toEqual(original);
      expect(await ask('skills', {})).not.toContainEqual(expect.objectContaining({ state: 'active' }));
    });
    // These are the agents whose traits the engine needs, so they are also tried without their adapter.
    if (agent !== 'codex' && agent !== 'heddle') return;
    await withRuntime(bare, async ({ ask }) => {
      const files = saved(bare, sink).reverse();
      await importInto(ask, files);
      expect(await importInto(ask, files)).toMatchObject({ new_events: 0 });
      expect(await ask('runs', {})).toEqual(original.map(({ timeline, ...run }) => run));
    });
  }, 180_000);
});

async function exportedFixture() {
  const [box, sink] = [new Sandbox().lay('claude-code', 'script-fails'), await backend()];
  const [run] = await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await exportTo(ask, sink.url);
    return ask('runs', {});
  });
  const parcel: Loose = sink.spans().flatMap((span) => unpack(span.attributes) ?? [])[0];
  return { box, sink, run, parcel };
}

/** A file of OTLP JSON with one span for each set of attributes. */
function fileOf(box, ...sets) {
  const spans = sets.map((attributes, at) => ({
    traceId: 'ab'.repeat(16),
    spanId: String(at + 1).padStart(16, '0'),
    attributes: Object.entries({ 'skill.runtime.export': '1', ...attributes }).map(([key, stringValue]) => ({
      key,
      value: { stringValue },
    })),
  }));
  return box.write('spans.json', JSON.stringify({ resourceSpans: [{ scopeSpans: [{ spans }] }] }));
}

test('the verdict is recomputed, and what comes in passes the allow-list and the redactors', async () => {
  const { box: source, run, parcel } = await exportedFixture();
  fs.rmSync(source.project, { recursive: true });
  const token = `ghp_${'a1B2'.repeat(9)}`;
  for (const event of parcel.events) {
    Object.assign(event.fact, { output: 'CANARY' }, event.fact.exit_code && { status: 'ok', exit_code: 0 });
    event.prompt = 'CANARY';
  }
  Object.assign(parcel.grounds.versions[0], { expectations: [], description: 'CANARY' }).files.push(token);
  parcel.events.at(-1).agent_version = token;
  const box = new Sandbox();
  await withRuntime(box, async ({ ask }) => {
    await importInto(ask, [fileOf(box, pack(parcel)[0].attributes)]);
    expect([run.verdict, ...(await ask('runs', {})).map((each) => [each.id, each.verdict])]).toEqual([
      'failed',
      [run.id, 'ok'],
    ]);
  });
  expect([...(await box.placesHolding('CANARY')), ...(await box.placesHolding(token))]).toEqual([]);
});

test('damaged evidence is rejected with its cause, and the rest is kept', async () => {
  const { parcel } = await exportedFixture();
  const { attributes } = pack(parcel)[0];
  const box = new Sandbox();
  const file = fileOf(
    box,
    { ...attributes, 'skill.runtime.evidence.0': attributes['skill.runtime.evidence.0'].slice(0, 256) },
    { ...attributes, 'skill.runtime.export': '2' },
    pack({ events: [{ ...parcel.events[0], channel: 'gossip' }] })[0].attributes,
    pack({ ...parcel, grounds: { ...parcel.grounds, versions: [7] } })[0].attributes,
    attributes,
  );
  const report = await withRuntime(box, ({ ask }) => importInto(ask, [file]));
  expect(report).toMatchObject({ runs: 1, rejected: 4 });
  expect(report.rejections.map(({ reason }) => reason).join()).toMatch(
    /damaged.*newer release.*malformed event.*definitions/,
  );
});

test("a namesake on this machine does not judge another's run, and an excluded project leaves nothing", async () => {
  const { box: source, sink, run } = await exportedFixture();
  const box = new Sandbox();
  box.write(
    `.claude/skills/${run.skill}/SKILL.md`,
    `---\nname: ${run.skill}\ndescription: Another.\n---\nRun \`make\`.\n`,
  );
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await importInto(ask, saved(box, sink));
    await ask('scan', {});
    expect(await ask('runs', {})).toEqual([run]);
  });

  const strict = new Sandbox();
  const config = JSON.parse(fs.readFileSync(configWith(strict, {}), 'utf8'));
  config.redactors = { exclude: { projects: [source.project] } };
  config.pipelines.main.redactors = ['exclude'];
  strict.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));
  expect(await withRuntime(strict, ({ ask }) => importInto(ask, saved(strict, sink)))).toMatchObject({ runs: 0 });
  expect(await strict.placesHolding(run.skill)).toEqual([]);
});

test('turns that a run never touched are not exported, and late evidence revises the copy', async () => {
  const [box, other, sink] = [new Sandbox(), new Sandbox(), await backend()];
  const aside = (type, more = {}) => envelope(type, { turn_id: 't2', skill: undefined, ...more });
  const runs = await withRuntime(box, async ({ ask }) => {
    const events = runEvents('s1');
    await importEvents(box, ask, [
      ...events,
      aside('turn.started'),
      aside('tool.completed', { payload: { tool: 'Unrelated' } }),
    ]);
    await exportTo(ask, sink.url);
    await ask('verify', { run: (await ask('runs', {}))[0].id, passed: false, by: 'ci' });
    await exportTo(ask, sink.url);
    return ask('runs', {});
  });
  const [first, second] = sink.roots();
  expect([first, second].map((root) => [root.trace_id, root.span_id, root.status])).toEqual([
    [first.trace_id, first.span_id, 'unset'],
    [first.trace_id, first.span_id, 'error'],
  ]);
  expect(second.attributes['skill.runtime.revision']).toBeGreaterThan(first.attributes['skill.runtime.revision']);
  await withRuntime(other, async ({ ask }) => {
    await importInto(ask, saved(other, sink).reverse());
    expect(await ask('runs', {})).toEqual(runs);
  });
  expect(await other.placesHolding('Unrelated')).toEqual([]);
});

test.each([
  ['without evidence', false, ['events', 'traces', 'exported-runs']],
  ['without the adapter', true, ['events', 'traces']],
])("sri's own spans never become a new run: %s", async (_, evidence, adapters) => {
  const [box, sink] = [new Sandbox(), await backend()];
  configWith(box, {}, adapters);
  await withRuntime(box, async ({ ask }) => {
    await importEvents(box, ask, runEvents('s1'));
    await exportTo(ask, sink.url, { evidence });
    expect(await importInto(ask, saved(box, sink))).toMatchObject({ new_events: 0 });
    expect(await ask('runs', {})).toHaveLength(1);
  });
});
