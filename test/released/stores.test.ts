// A store as each released format wrote it, beside what its views showed. Neither file is ever written again.
import fs from 'node:fs';
import path from 'node:path';
import { gunzipSync, gzipSync } from 'node:zlib';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { STORE_FORMAT } from '../../core/store/migrate.js';
import { storeFile } from '../../core/store/db/file-path.js';
import { runShape } from '../support/api-schemas.js';
import { withRuntime } from '../support/in-process.js';
import { FIXTURES, Sandbox } from '../support/sandbox.js';

const STORES = path.join(import.meta.dirname, 'stores');
const fileOf = (format, extension) => path.join(STORES, `format-${format}.${extension}.gz`);

/** Evidence must stay as it is. A later engine may judge better, so of its results only their identity must. */
const KEPT = {
  events: '*',
  sources: '*',
  imports: '*',
  trials: '*',
  expectations: '*',
  skills: 'name, agent, path',
  sessions: 'agent, session_id',
  runs: 'id, skill, agent, session_id',
};

async function rowsOf(ask, view, columns) {
  const answer = await ask('sql', { sql: `select ${columns} from ${view} order by all` });
  return { columns: answer.columns.map(({ name }) => `"${name}"`).join(), rows: answer.rows };
}

async function fill(box, ask) {
  for (const scenario of ['clean', 'script-fails', 'subagent']) box.lay('claude-code', scenario);
  box.lay('codex', 'question-then-finish');
  await ask('scan', {});
  const hooks = box.restore(path.join(FIXTURES, 'codex/retry/hooks.jsonl'), 'hooks.jsonl');
  await ask('import', { paths: [hooks], profile: 'codex-hooks' });
  const [run] = await ask('runs', { verdict: ['failed'] });
  await ask('verify', { run: run.id, passed: false, by: 'nightly' });
  await ask('explain', { id: run.id });
  const trials = `task,arm,passed,session_id\nbeds,no-skill,false,\nbeds,with-skill,true,${run.session_id}\n`;
  await ask('experiment_import', { paths: [box.write('trials.csv', trials)] });
}

async function record() {
  const box = new Sandbox();
  const views = await withRuntime(box, async ({ ask }) => {
    await fill(box, ask);
    const shown = Object.entries(KEPT).map(async ([view, columns]) => [view, await rowsOf(ask, view, columns)]);
    return Object.fromEntries(await Promise.all(shown));
  });
  fs.writeFileSync(fileOf(STORE_FORMAT, 'duckdb'), gzipSync(fs.readFileSync(storeFile(box.state)), { level: 9 }));
  fs.writeFileSync(fileOf(STORE_FORMAT, 'json'), gzipSync(JSON.stringify(views)));
}

test('the present format has its store: RECORD_STORE=1 writes it', async () => {
  const file = fileOf(STORE_FORMAT, 'duckdb');
  if (process.env.RECORD_STORE && !fs.existsSync(file)) await record();
  expect(fs.existsSync(file)).toBe(true);
});

test('operands and passwords that format 8 kept are removed on upgrade, from every byte after a scan', async () => {
  const box = new Sandbox();
  const instance = await DuckDBInstance.create(
    box.write(storeFile(box.state), gunzipSync(fs.readFileSync(fileOf(8, 'duckdb')))),
  );
  const db = await instance.connect();
  const steps = [
    { program: 'vault', uses: ['/work/Summer.Zq7b', '/work/notes.md', '/Zq7a/key'] },
    { program: 'Zq7chunter2' },
  ];
  await db.run(
    `update normalized.events set fact = $1 where id = (select min(id) from normalized.events where type = 'tool.started')`,
    [JSON.stringify({ type: 'tool.started', steps })],
  );
  db.closeSync();
  instance.closeSync();
  await withRuntime(box, ({ ask }) => ask('scan', {}));
  expect(await box.placesHolding('Zq7')).toEqual([]);
  expect(await box.placesHolding('/work/notes.md')).toContain('normalized.events');
});

test('the runs of a format 8 store gain the newer fields even where no adapter judges them again', async () => {
  const box = new Sandbox();
  box.write(storeFile(box.state), gunzipSync(fs.readFileSync(fileOf(8, 'duckdb'))));
  const pipelines = { only: { receivers: ['sessions'], adapters: ['opencode'], redactors: [], exporters: [] } };
  box.write(
    '.skill-runtime/sri.config.yaml',
    JSON.stringify({ receivers: { sessions: {} }, adapters: { opencode: {} }, pipelines }),
  );
  await withRuntime(box, async ({ ask }) => {
    const runs = await ask('runs', {});
    for (const run of runs) expect(runShape.parse(run)).toEqual(run);
    const followed = runs.filter(({ verdict }) => verdict === 'ok');
    expect(followed[0]).toMatchObject({ adherence: 'followed', turns: 1, working_ms: followed[0]?.duration_ms });
    expect(await ask('runs', { verdicts: ['ok'], adherence: ['followed'] })).toEqual(followed);
    expect((await ask('overview', {})).attention[0]).toMatchObject({ code: 'verifier_failed', stage: 'outcome' });
    const { rows } = await ask('sql', {
      sql: `select distinct name, skill_line from checks where target = 'git push'`,
    });
    expect(rows).toEqual([['never run git push', expect.any(Number)]]);
  });
});

const formats = fs.readdirSync(STORES).flatMap((name) => /^format-(\d+)\.duckdb/.exec(name)?.[1] ?? []);

test.each(formats)('a store of format %s opens whole, rebuilds, and takes new sessions', async (format) => {
  const box = new Sandbox();
  box.write(storeFile(box.state), gunzipSync(fs.readFileSync(fileOf(format, 'duckdb'))));
  const views = JSON.parse(String(gunzipSync(fs.readFileSync(fileOf(format, 'json')))));
  await withRuntime(box, async ({ ask, warnings }) => {
    for (const step of ['totals', 'rebuild']) {
      await ask(step, {});
      for (const [view, shown] of Object.entries<{ columns; rows }>(views)) {
        expect(shown.rows.length, view).toBeGreaterThan(0);
        expect(await rowsOf(ask, view, shown.columns), view).toEqual(shown);
      }
    }
    box.lay('codex', 'typed');
    await ask('scan', {});
    expect(await ask('runs', {})).toHaveLength(views.runs.rows.length + 1);
    expect(warnings).toEqual([]);
  });
});
