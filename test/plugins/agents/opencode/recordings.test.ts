import fs from 'node:fs';
import { expect, test } from 'vitest';
import { asExpected, withRuntime } from '../../../support/in-process.js';
import { Sandbox, expectedOf, scenariosOf } from '../../../support/sandbox.js';
import { deliver, recording, rowsOf, scanned, writeStore } from './support.js';

const SCENARIOS = scenariosOf('opencode');

/** Several recordings in one home, oldest first: opening a store costs more than reading them all. */
function recordings(scenarios) {
  const box = new Sandbox();
  const all = scenarios.map((scenario) => recording(scenario, box)).sort((a, b) => a.rows[0].at - b.rows[0].at);
  const schema = all[0].statements.filter((line) => line.startsWith('CREATE'));
  const inserts = all.flatMap(({ statements }) => statements.filter((line) => line.startsWith('INSERT')));
  const names = all.map(({ scenario }) => scenario);
  return { box, all, names, rows: all.flatMap(({ rows }) => rows), statements: [...schema, ...inserts] };
}

/** The recorded plugin and telemetry send no closing message, so they cannot show that a question was skipped. */
const blindToQuestions = (run) =>
  run.first_boundary === 'execution' ? { ...run, verdict: 'ok', first_boundary: null } : run;

async function expectRecorded(ask, scenarios, channels) {
  const expected = [scenarios].flat().map((scenario) => expectedOf('opencode', scenario));
  const runs = await scanned(ask);
  expect(runs.map(asExpected)).toEqual(
    expected.flatMap((each) => each.runs).map((run) => (channels.includes('transcript') ? run : blindToQuestions(run))),
  );
  for (const run of runs) expect(run.channels.filter((channel) => channel !== 'otel')).toEqual(channels);
  const total = (kind) => expected.reduce((sum, { tokens }) => sum + tokens[kind], 0);
  const sums = await rowsOf(ask, 'select sum(input_tokens)::integer, sum(output_tokens)::integer from sessions');
  expect(sums).toEqual([[total('input'), total('output')]]);
  return runs;
}

test('the store tells what happened in every recording', async () => {
  const { box, names, statements } = recordings(SCENARIOS);
  writeStore(box, statements);
  await withRuntime(box, ({ ask }) => expectRecorded(ask, names, ['transcript']));
});

test('so does the plugin, in any order, and the other channels then change nothing', async () => {
  const { box, all, names, rows, statements } = recordings(SCENARIOS);
  await withRuntime(box, async ({ ask, runtime }) => {
    await deliver(runtime, rows.toReversed());
    const alone = await expectRecorded(ask, names, ['hook']);
    const paths = all.map(({ at }) => at('otlp')).filter((folder) => fs.existsSync(folder));
    expect(await ask('import', { paths, profile: 'otlp' })).toMatchObject({ rejected: 0, runs: 3 });
    writeStore(box, statements);
    const fused = await expectRecorded(ask, names, ['hook', 'transcript']);
    expect(fused.map((run) => run.id)).toEqual(alone.map((run) => run.id));
  });
  expect(await box.placesHolding('CANARY')).toEqual([]);
});

test("so does a log without the plugin's own fields", async () => {
  const { box, names, rows } = recordings(SCENARIOS);
  const log = rows.flatMap(({ at, hook, input, output, command }) => [
    ...(command ? [{ at, hook: 'command.execute.before', input: { ...input, command } }] : []),
    { at, hook, input, output },
  ]);
  const file = box.write('plugin.jsonl', log.map((row) => JSON.stringify(row)).join('\n'));
  await withRuntime(box, async ({ ask }) => {
    expect(await ask('import', { paths: [file] })).toMatchObject({ profile: 'opencode-hooks', rejected: 0 });
    await expectRecorded(ask, names, ['hook']);
  });
});

test.each(['before', 'after'])('rows that name no parent join it, when its word comes %s them', async (when) => {
  const { box, rows } = recording('subagent');
  const isUntold = (row) => row.session.parentID && row.hook === 'event';
  const untold = rows.filter(isUntold).map((row) => ({ ...row, session: { ...row.session, parentID: undefined } }));
  const batches = [
    rows.filter((row) => !isUntold(row)),
    untold.filter((row) => row.input.event.type !== 'session.created'),
  ];
  await withRuntime(box, async ({ ask, runtime }) => {
    for (const batch of when === 'before' ? batches : batches.toReversed()) await deliver(runtime, batch);
    await expectRecorded(ask, 'subagent', ['hook']);
    expect(await rowsOf(ask, 'select count(*)::integer from sessions')).toEqual([[1]]);
  });
});

test("a skill's text that the user pastes is no activation to the plugin, and a derived one in the store", async () => {
  const { box, rows, statements } = recording('typed');
  await withRuntime(box, async ({ ask, runtime }) => {
    await deliver(
      runtime,
      rows.map((row) => ({ ...row, command: undefined })),
    );
    expect(await scanned(ask)).toEqual([]);
    writeStore(box, statements);
    expect(await scanned(ask)).toMatchObject([{ activation: { mode: 'user', grade: 'derived' } }]);
  });
});

test('the plugin shows the skills on offer, and why a load failed', async () => {
  const { box, rows } = recording('failed-loads');
  await withRuntime(box, async ({ ask, runtime }) => {
    await deliver(runtime, [...rows, { at: 1, hook: 'chat.message', output: { message: { sessionID: '__proto__' } } }]);
    const facts = async (type) =>
      (
        await rowsOf(ask, `select fact::varchar from normalized.events where type = '${type}' order by occurred_at`)
      ).map(([fact]) => JSON.parse(fact));
    expect((await facts('skill.failed')).map((fact) => fact.reason)).toEqual(['unknown_skill', 'denied']);
    const [{ skills }] = await facts('skills.offered');
    expect(skills).toContainEqual({ name: 'seed-order', dir: `${box.project}/.agents/skills/seed-order` });
    expect(skills).toContainEqual({ name: 'customize-opencode' });
    expect(skills.map((skill) => skill.name)).not.toContain('close-season');
  });
});

test('telemetry alone gives the runs of a session and its subagent', async () => {
  const { box, at } = recording('subagent');
  // Telemetry names no project, so only the user's own skills are found.
  box.restore(`${box.project}/.agents`, '.agents');
  await withRuntime(box, async ({ ask }) => {
    await ask('import', { paths: [at('otlp')], profile: 'otlp' });
    const runs = await scanned(ask);
    const expected = expectedOf('opencode', 'subagent').runs.map(blindToQuestions);
    expect(runs.map(asExpected)).toEqual(
      expected.map((run) => ({ ...run, written: [expect.stringContaining(run.written[0])] })),
    );
    expect(runs.map((run) => run.agent)).toEqual(['opencode', 'opencode']);
  });
});

test('exports import in any order, also with a BOM and CRLF, and one cut short is named', async () => {
  const { box, at } = recording('subagent');
  const pretty = JSON.stringify(JSON.parse(fs.readFileSync(at('export/1.json'), 'utf8')), null, 2);
  const parent = box.write('parent.json', `\ufeff${pretty.replaceAll('\n', '\r\n')}`);
  const cut = box.write('cut.json', pretty.slice(0, 900));
  await withRuntime(box, async ({ ask }) => {
    await ask('import', { paths: [at('export/2.json')] });
    expect(await ask('import', { paths: [cut, parent], profile: 'opencode' })).toMatchObject({
      rejected: 0,
      skipped: [{ file: cut, reason: expect.stringContaining('cut short') }],
    });
    await expectRecorded(ask, 'subagent', ['transcript']);
  });
});
