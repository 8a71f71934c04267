import fs from 'node:fs';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { reconstruct } from '../../../core/lifecycle/reconstruct.js';
import { BUILT_INS } from '../../../plugins/builtins.js';
import { scannedRuns, withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { skillText } from '../../support/skill-files.js';
import { Transcript } from '../../support/transcript.js';

const plugin = (kind, type, create) => ({ kind, type, description: '', config: z.strictObject({}), create });
const keys = (names) => Object.fromEntries(names.map((name) => [name, {}]));
const configure = (box, config) => box.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));

function onePipeline(box, { redactors = {}, receivers = ['sessions', 'skills'], engine = 'lifecycle' } = {}) {
  const main = { receivers, adapters: ['claude-code'], redactors: Object.keys(redactors), engine };
  configure(box, {
    receivers: keys(receivers),
    adapters: keys(main.adapters),
    redactors,
    engines: keys([engine]),
    pipelines: { main },
  });
}

function record(box, id, project = 'garden', act = (file) => file) {
  box.write(`${project}/.claude/skills/${project}-log/SKILL.md`, skillText(`${project}-log`));
  const cwd = `${box.home}/${project}`;
  const file = new Transcript(id, { cwd }).user('Go.').load(`${cwd}/.claude/skills/${project}-log`);
  return box.write(`.claude/projects/${cwd.replaceAll('/', '-')}/${id}.jsonl`, String(act(file).say()));
}

const sessionsIn = async (box) => (await scannedRuns(box)).map((run) => run.session_id).sort();

test('an excluded project leaves nothing, comes back when that is lifted, and leaves again even if its files are gone', async () => {
  const box = new Sandbox();
  record(box, 'open', 'garden', (file) => file.tool('Read', { file_path: `${box.home}/payroll/wages.csv` }));
  const [deleted] = [record(box, 'closed1', 'payroll'), record(box, 'closed2', 'payroll')];
  const excluding = { redactors: { exclude: { projects: ['~/payroll'] } } };
  const traces = async () => (await box.placesHolding('payroll')).filter((place) => !place.endsWith('.yaml'));
  onePipeline(box, excluding);
  expect([await sessionsIn(box), await traces()]).toEqual([['open'], []]);
  onePipeline(box);
  expect(await sessionsIn(box)).toEqual(['closed1', 'closed2', 'open']);
  fs.rmSync(deleted);
  onePipeline(box, excluding);
  expect(await sessionsIn(box)).toEqual(['open']);
  // Deleted rows stay in the file's free space, so only the tables are asked.
  expect((await traces()).filter((place) => !place.startsWith(box.state))).toEqual([]);
});

test('secrets never reach the store, and a pattern that is added later is applied to what was read', async () => {
  const box = new Sandbox();
  const key = ['AKIA', 'Q7CANARY4TESTKEY'].join('');
  const printed = `Exit code 1\n${key}\npostgres://u:CANARY@db/x\n-----BEGIN PRIVATE KEY-----\nCANARY`;
  record(box, 's', 'garden', (file) =>
    file.sh(`TOKEN=CANARY deploy --key ${key}`, printed).sh(`date > out/${key}.txt; date > out/ACME-17.md`),
  );
  const artifacts = async () => (await scannedRuns(box))[0].artifacts.map((each) => each.path).join(' ');
  onePipeline(box, { redactors: { secrets: {} } });
  expect(await artifacts()).toContain('ACME-17');
  onePipeline(box, { redactors: { secrets: {}, patterns: { match: ['ACME-\\d+'] } } });
  expect(await artifacts()).toMatch(/^out\/\[.*\]\.txt out\/\[.*\]\.md$/);
  expect(await box.placesHolding('CANARY')).toEqual([]);
});

test('a mended adapter reads again the files that exist, and its events supersede the old', async () => {
  const box = new Sandbox();
  const [, gone] = ['kept', 'gone'].map((id) => record(box, id, 'garden', (file) => file.sh('ls')));
  onePipeline(box);
  const real = BUILT_INS.find((each) => each.type === 'claude-code');
  /** An older version that made up a second call for each one. */
  const faulty = plugin('adapter', 'claude-code', async (_, services) => {
    const { formats, agent } = await real.create(real.config.parse({}), services);
    const emit = (context) => (draft) => {
      context.emit(draft);
      if (draft.fact.type === 'tool.started') context.emit({ ...draft, key: `${draft.key}!`, call_id: 'ghost' });
    };
    const format = {
      ...formats[0],
      version: 0,
      read: (row, context) => formats[0].read(row, { ...context, emit: emit(context) }),
    };
    return {
      formats: [format],
      agent: { ...agent, sessionFolders: () => agent.sessionFolders().map((each) => ({ ...each, format })) },
    };
  });
  const before = await scannedRuns(box, { builtIns: BUILT_INS.map((each) => (each === real ? faulty : each)) });
  fs.rmSync(gone);
  const after = await scannedRuns(box);
  expect(after.map((run) => run.id)).toEqual(before.map((run) => run.id));
  expect(after.map((run) => `${run.session_id} ${run.tool_calls}`).sort()).toEqual(['gone 2', 'kept 1']);
});

test('pipelines share components, and each exporter has its own runs and its own cursor', async () => {
  const box = new Sandbox().lay('codex', 'retry');
  record(box, 's');
  const got = { all: [] as string[], flaky: [] as string[] };
  let [made, down] = [0, true];
  const exporter = (name) =>
    plugin('exporter', name, () => {
      made++;
      return {
        export: async (runs) =>
          name === 'flaky' && down
            ? Promise.reject(new Error('down'))
            : void got[name].push(...runs.map((run) => `${run.agent} ${run.verdict}`)),
      };
    });
  const builtIns = [...BUILT_INS, exporter('all'), exporter('flaky')];
  configure(box, {
    receivers: keys(['sessions']),
    adapters: keys(['claude-code', 'codex']),
    exporters: keys(['all', 'flaky']),
    pipelines: {
      both: { receivers: ['sessions'], adapters: ['claude-code', 'codex'], exporters: ['all'] },
      one: { receivers: ['sessions'], adapters: ['codex'], exporters: ['all', 'flaky'] },
    },
  });
  const first = async ({ ask }) => {
    expect((await ask('scan', {})).files).toBe(2);
    expect(await ask('export', {})).toMatchObject([
      { exporter: 'all', runs: 2, error: null },
      { exporter: 'flaky', runs: 0, error: 'down' },
    ]);
    expect(made).toBe(2);
  };
  await withRuntime(box, first, { builtIns });
  down = false;
  const second = async ({ ask }) => {
    await ask('rebuild', {});
    await ask('verify', { run: (await ask('runs', { agent: 'claude-code' }))[0].id, passed: false, by: 'ci' });
    // Only an export that is asked for does not wait out the pause after a failure.
    await ask('export', { asked: { patience_ms: 0 } });
  };
  await withRuntime(box, second, { builtIns });
  expect([got.all.toSorted(), got.flaky]).toEqual([['claude-code failed', 'claude-code ok', 'codex ok'], ['codex ok']]);
});

test('a plugin that throws is named and takes down only its own part, and a redactor fails closed', async () => {
  const box = new Sandbox();
  for (const id of ['good', 'bad']) record(box, id);
  const boom = () => {
    throw new Error('boom');
  };
  const builtIns = [
    ...BUILT_INS,
    plugin('receiver', 'stillborn', boom),
    plugin('receiver', 'brittle', () => ({ scan: boom })),
    plugin('redactor', 'leaky', boom),
    plugin('engine', 'picky', () => ({
      version: 1,
      reconstruct: (input) => (input.events[0].session_id === 'bad' ? boom() : reconstruct(input)),
    })),
  ];
  onePipeline(box, { redactors: { leaky: {} } });
  await expect(scannedRuns(box, { builtIns })).rejects.toThrow('No pipeline could start');
  onePipeline(box, { receivers: ['stillborn', 'brittle', 'sessions'], engine: 'picky' });
  const work = async ({ ask, warnings }) => {
    expect((await ask('scan', {})).skipped).toEqual([{ file: 'receiver brittle', reason: 'boom' }]);
    expect((await ask('runs', {})).map((run) => run.session_id)).toEqual(['good']);
    expect(warnings.join('\n')).toMatch(
      /stillborn could not start: boom[^]*picky failed on the claude-code session bad/,
    );
  };
  await withRuntime(box, work, { builtIns });
  onePipeline(box);
  expect(await sessionsIn(box)).toEqual(['bad', 'good']);
});

test("a plugin's store answers a SELECT, and has no way to write", async () => {
  const box = new Sandbox();
  record(box, 's');
  let store;
  const reader = plugin('receiver', 'reader', (_, services) => (({ store } = services), {}));
  onePipeline(box, { receivers: ['sessions', 'skills', 'reader'] });
  const work = async ({ ask }) => {
    await ask('scan', {});
    const runs = () => store.read((db) => db.all('select skill from runs where session_id = $1', ['s']));
    expect(await runs()).toEqual([{ skill: 'garden-log' }]);
    for (const statements of [
      ['delete from finding.runs'],
      ['commit; delete from finding.runs; begin'],
      ['select 1; rollback; delete from finding.runs; begin'],
      ['commit', 'delete from finding.runs', 'begin'],
      ["select nextval('finding.revision')"],
      ["set checkpoint_threshold = '1GB'"],
      ['from force_checkpoint()'],
      ["from query('select 1')"],
    ]) {
      const attempt = store.read(async (db) => {
        for (const sql of statements) await db.all(sql);
      });
      await expect(attempt, statements.join()).rejects.toThrow(/read-only|not allowed/);
    }
    expect(await runs()).toEqual([{ skill: 'garden-log' }]);
    expect(Object.keys(store)).toEqual(['read']);
    expect(await store.read(async (...given) => given.map(Object.keys))).toEqual([['all']]);
  };
  await withRuntime(box, work, { builtIns: [...BUILT_INS, reader] });
});

test.each([
  ['claude-code', 'script-fails'],
  ['codex', 'script-fails'],
  ['heddle', 'season'],
])('a project of %s that is excluded later is named by no skill any more', async (agent, scenario) => {
  const box = new Sandbox().lay(agent, scenario);
  const namings = (projects) => {
    const main = { receivers: ['sessions', 'skills'], adapters: [agent], redactors: ['exclude'] };
    const redactors = { exclude: { projects } };
    configure(box, { receivers: keys(main.receivers), adapters: keys([agent]), redactors, pipelines: { main } });
    return withRuntime(box, async ({ ask, runtime }) => {
      await ask('scan', {});
      const sql = 'select path from evidence.skill_sightings where contains(body, $1)';
      return runtime.store.read((db) => db.all(sql, [box.project]));
    });
  };
  expect(await namings(['~/elsewhere'])).not.toEqual([]);
  expect(await namings([box.project])).toEqual([]);
});
