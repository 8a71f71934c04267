import fs from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { sampleRuns } from '../../../core/test-kit/sample-session.js';
import { parquetExporter } from '../../../plugins/exporters/parquet/index.js';
import { withRuntime } from '../../support/in-process.js';
import { readLake } from '../../support/lake.js';
import { configWith, importEvents, runEvents } from '../../support/otlp-backend.js';
import { Sandbox, filesUnder } from '../../support/sandbox.js';

const [RUN] = sampleRuns();
const run = (id, day, more = {}) => ({ ...RUN, id, started_at: `${day}T12:00:00.000Z`, ...more });
// A name that is neither SQL nor a glob.
const newLake = () => path.join(new Sandbox().home, "team's [lake]");
const seen = async (lake) =>
  (await readLake(lake, `select concat_ws(' ', id, day, verdict) as run from runs order by all`)).map((row) => row.run);
const never = new AbortController().signal;

/** A server with an empty store, and a clock that the test sets. */
async function server(lake, options = {}, { state } = new Sandbox()) {
  const self = { today: '2026-01-02', warnings: [] as string[] };
  const services = {
    host: { home: state, env: {} },
    paths: { state, config: state },
    clock: () => Date.parse(self.today),
    log: { info() {}, warn: (message) => void self.warnings.push(message) },
    store: { read: (work) => work({ all: async () => [] }) },
  };
  const exporter = await parquetExporter.create(parquetExporter.config.parse({ path: lake, ...options }), services);
  return Object.assign(self, { send: (...runs) => exporter.export(runs, never, { revisions: {}, evidence: {} }) });
}

test('a retry, a revision, a new day and a second server each leave one run', async () => {
  const lake = newLake();
  const box = new Sandbox();
  const [first, second] = [await server(lake, {}, box), await server(lake)];
  await Promise.all([first.send(run('a', '2026-01-01')), second.send(run('b', '2026-01-01'))]);
  await first.send(run('a', '2026-01-01'));
  expect(await seen(lake)).toEqual(['a 2026-01-01 ok', 'b 2026-01-01 ok']);

  // After a restart, with the clock set back.
  const again = Object.assign(await server(lake, {}, box), { today: '2025-06-01' });
  await again.send(run('a', '2026-01-01', { verdict: 'failed' }));
  expect(await seen(lake)).toEqual(['a 2026-01-01 failed', 'b 2026-01-01 ok']);
  await again.send(run('a', '2025-11-30'));
  expect(await seen(lake)).toEqual(['a 2025-11-30 ok', 'b 2026-01-01 ok']);
  await again.send(run('a', '2026-01-01'));

  again.today = '2026-01-03';
  await again.send(run('b', '2026-01-01', { verdict: 'needs_review' }));
  expect(await seen(lake)).toEqual(['a 2026-01-01 ok', 'b 2026-01-01 needs_review']);
  expect(again.warnings).toEqual([]);
});

test('a file without the newer columns is merged with one that has them', async () => {
  const lake = path.join(new Sandbox().home, 'lake');
  const own = await server(lake);
  await own.send(run('old', '2026-01-01'));
  const [file] = filesUnder(lake);
  const instance = await DuckDBInstance.create(':memory:');
  await (await instance.connect()).run(`create table old as select * exclude (adherence, turns)
      replace (list_transform(checks, lambda c: {kind: c.kind, target: c.target}) as checks)
    from read_parquet('${file}', hive_partitioning = false); copy old to '${file}'`);
  instance.closeSync();
  own.today = '2026-01-05';
  await own.send(run('new', '2026-01-01'));
  expect([filesUnder(lake).length, own.warnings]).toEqual([1, []]);
  expect(await readLake(lake, 'select id, adherence, turns from runs order by id')).toEqual([
    { id: 'new', adherence: RUN?.adherence, turns: 1 },
    { id: 'old', adherence: null, turns: null },
  ]);
});

test("one sender cannot displace another's run through a second server", async () => {
  const lake = newLake();
  const [first, second] = [await server(lake), await server(lake)];
  await first.send(run('a', '2026-01-01', { sender: 'one', verdict: 'failed' }));
  for (const day of ['2026-01-01', '2026-01-02']) await second.send(run('a', day, { sender: 'two' }));
  expect(await seen(lake)).toEqual(['a 2026-01-01 failed', 'a 2026-01-02 ok']);
});

test('a run that a revision does away with is withdrawn', async () => {
  const box = new Sandbox();
  const lake = newLake();
  configWith(box, { parquet: { path: lake } });
  await withRuntime(box, async ({ ask, runtime }) => {
    const exported = async () => {
      await ask('export', {});
      return (await readLake(lake, 'select skill from runs')).map(({ skill }) => skill);
    };
    await importEvents(box, ask, runEvents('s1'));
    expect(await exported()).toEqual(['pdf']);
    // As a mended adapter would.
    await runtime.store.write((db) => db.run(`update normalized.events set fact = replace(fact, 'pdf', 'docx')`));
    await ask('rebuild', {});
    expect(await exported()).toEqual(['docx']);
  });
});

test("the lake has the store's runs, checks and linked events, and no prose", async () => {
  const box = new Sandbox().lay('claude-code', 'script-fails').lay('codex', 'two-skills');
  const lake = newLake();
  const receivers = ['sessions', 'skills'];
  const adapters = ['claude-code', 'codex'];
  box.write(
    '.skill-runtime/sri.config.yaml',
    JSON.stringify({
      receivers: { sessions: {}, skills: {} },
      adapters: { 'claude-code': {}, codex: {} },
      exporters: { parquet: { path: lake } },
      pipelines: { main: { receivers, adapters, exporters: ['parquet'] } },
    }),
  );
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    await ask('export', {});
    for (const [inStore, inLake] of [
      ['from runs', 'select * exclude (day) from runs'],
      ['select run_id, target, status from checks', 'select id, c.target, c.status from run_log, unnest(checks) t(c)'],
      [
        'select distinct run_id, id, payload from relationships join events on id = event_id',
        'select id, e.id, e.payload from run_log, unnest(events) t(e)',
      ],
    ]) {
      const text = (query) =>
        `select list_value(*columns(*))::varchar as cells from (select columns(*)::varchar from (${query})) order by 1`;
      const stored = (await ask('sql', { sql: text(inStore) })).rows.flat();
      expect(stored.length).toBeGreaterThan(2);
      expect((await readLake(lake, text(inLake))).map(({ cells }) => cells)).toEqual(stored);
    }
  });
  expect(JSON.stringify(await readLake(lake, 'from run_log'))).not.toContain('CANARY');
});

test("files are merged, each server's apart, and days expire", async () => {
  const lake = newLake();
  const [first, second] = [await server(lake, { retention_days: 30 }), await server(lake)];
  const day = path.join(lake, 'day=2026-01-01');
  await second.send(run('b', '2026-01-01'));
  const theirs = filesUnder(day);
  await first.send(run('a', '2026-01-01'));
  const [batch] = filesUnder(day).filter((file) => !theirs.includes(file));
  const named = (digits) => batch.replace(/[\da-f]{16}(?=\.parquet)/, String(digits).padStart(16, '0'));
  for (let copy = 0; copy < 62; copy++) fs.copyFileSync(batch, named(copy));
  await first.send(run('c', '2026-01-01'));
  expect(filesUnder(day)).toHaveLength(2);
  expect(await readLake(lake, 'from run_log')).toHaveLength(3);

  await first.send(run('a', '2026-01-01', { verdict: 'failed' }));
  fs.writeFileSync(path.join(day, `.${path.basename(named(0), '.parquet')}.tmp`), 'left by a crash');
  first.today = '2026-01-03';
  await first.send(run('d', '2026-01-03'));
  expect(filesUnder(day)).toHaveLength(2);
  expect(filesUnder(day)).toContain(theirs[0]);
  expect(await seen(lake)).toEqual(['a 2026-01-01 failed', 'b 2026-01-01 ok', 'c 2026-01-01 ok', 'd 2026-01-03 ok']);

  fs.writeFileSync(path.join(day, 'notes.txt'), "someone else's");
  first.today = '2026-02-02';
  await first.send(run('e', '2026-02-02'), run('too old', '2025-12-01'));
  expect(await seen(lake)).toEqual(['d 2026-01-03 ok', 'e 2026-02-02 ok']);
  expect(fs.readdirSync(day)).toEqual(['notes.txt']);
  expect(first.warnings).toEqual([]);
});

test('a damaged file is named, and stops neither writes nor the merging of other days', async () => {
  const lake = newLake();
  const one = await server(lake);
  for (const id of ['a', 'b']) await one.send(run(id, '2026-01-01'), run(`${id}2`, '2026-01-02'));
  const [damaged] = filesUnder(lake);
  fs.writeFileSync(damaged, 'not Parquet');
  one.today = '2026-01-09';
  await one.send(run('c', '2026-01-09'));
  expect(one.warnings).toEqual([expect.stringContaining(path.basename(damaged))]);
  const filesByDay = fs.readdirSync(lake).map((day) => filesUnder(path.join(lake, day)).length);
  expect(filesByDay).toEqual([2, 1, 1]);
});

test('the service rests between writes, but not when it is asked', async () => {
  const box = new Sandbox();
  configWith(box, { parquet: { path: newLake(), interval_seconds: 3600 } });
  const long_ago = { occurred_at: '2020-01-01T00:00:00Z' };
  await withRuntime(box, async ({ ask, runtime: { destinations } }) => {
    await importEvents(box, ask, runEvents('s1', long_ago));
    expect(await destinations[0].sendInBackground(never)).toMatchObject({ runs: 1 });
    await importEvents(box, ask, runEvents('s2', long_ago));
    expect(await destinations[0].sendInBackground(never)).toMatchObject({ runs: 0 });
    expect(await destinations[0].nextDueAt()).toBeGreaterThan(Date.now() + 3_000_000);
    expect(await ask('export', {})).toMatchObject([{ runs: 1 }]);
  });
});
