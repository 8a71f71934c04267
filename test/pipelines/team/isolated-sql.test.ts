import fs from 'node:fs';
import { expect, test } from 'vitest';
import { snapshotFolder, takeSnapshot } from '../../../core/store/team/snapshot.js';
import { storeFile } from '../../../core/store/db/file-path.js';
import { openCopy } from '../../../core/store/store.js';
import { inChild } from '../../../pipelines/team/isolated-sql/child.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox, filesUnder } from '../../support/sandbox.js';
import { envelope, eventually } from '../../support/service.js';
import { teamService } from '../../support/team.js';

const ENDLESS = 'select sum(hash(a.range + b.range)) from range(10000000) a, range(10000000) b';

async function team(box) {
  const { call, open, tokens } = await teamService(box, { behindProxy: true, sqlMemory: 300 });
  return {
    prune: async (json) => (await call('/api/prune', { json, token: tokens.admin })).body,
    sql: async (sql, more?) => (await call('/api/sql', { json: { sql, ...more }, token: tokens.admin })).body,
    start: (sql) => open('/api/sql', { json: { sql }, token: tokens.viewer }),
    send: async (session_id) =>
      (await call('/api/events', { json: envelope('skill.activated', { session_id }), token: tokens.ingest })).status,
  };
}

test('it sees all that was acknowledged, on one copy at a time, and no file', async () => {
  const box = new Sandbox();
  const { sql, send } = await team(box);
  for (const n of [1, 2]) {
    await send(`s${n}`);
    expect(await sql('select count(*) as n from runs')).toEqual([{ n }]);
  }
  expect(fs.readdirSync(snapshotFolder(storeFile(box.state)))).toHaveLength(1);
  expect((await sql(`from '${box.state}/tokens/admin.json'`)).error.code).toBe('bad_request');
});

test('what an admin prunes leaves the copy too', async () => {
  const box = new Sandbox();
  const { sql, send, prune } = await team(box);
  await send('long-gone');
  expect(await prune({ days: 1, dry_run: true })).toMatchObject({ sessions: 1, dry_run: true });
  expect(await sql('select session_id from runs')).toEqual([{ session_id: 'long-gone' }]);
  expect(await prune({ days: 1 })).toMatchObject({ sessions: 1, runs: 1 });
  expect(filesUnder(box.state).filter((file) => fs.readFileSync(file).includes('long-gone'))).toEqual([]);
  expect(await sql('select session_id from runs')).toEqual([]);
});

test('a query past a limit is stopped with the cause, and collection goes on', async () => {
  const { sql, send } = await team(new Sandbox());
  const answers = Promise.all([
    // DuckDB's own limit does not see this one.
    sql(`select length(repeat('x', 1500000000 + range::integer)) from range(2)`),
    sql(ENDLESS, { timeout_ms: 200 }),
    sql(`select repeat('x', 34000000)`),
  ]);
  expect(await send('s1')).toBe(200);
  expect((await answers).map(({ error }) => error.message)).toEqual([
    'The query was stopped at 300 MB of memory.',
    'The query was stopped after 0.2 s.',
    expect.stringMatching(/over 32 MiB|at 300 MB/),
  ]);
  expect(await sql('select count(*) as n from runs')).toEqual([{ n: 1 }]);
});

test('revoking a token ends its queries, which frees their places', async () => {
  const box = new Sandbox();
  const { start, sql } = await team(box);
  const cut = Promise.allSettled([start(ENDLESS), start(ENDLESS)]);
  const folder = snapshotFolder(storeFile(box.state));
  await eventually(() => expect(fs.readdirSync(folder)).toHaveLength(1));
  fs.rmSync(`${box.state}/tokens/viewer.json`);
  expect((await cut).map(({ status }) => status)).toEqual(['rejected', 'rejected']);
  expect(await sql('select 1 as n')).toEqual([{ n: 1 }]);
});

test('a snapshot is of one moment, though more is written meanwhile than would start a checkpoint', () => {
  const box = new Sandbox();
  return withRuntime(box, async ({ runtime: { store } }) => {
    const fill = () =>
      store.write((db) => db.run(`insert into filler select repeat(md5(range::varchar), 20) from range(30000)`));
    await store.write((db) => db.run(`create table filler as select 'first' as text`));
    const copy = `${box.home}/copy.duckdb`;
    await takeSnapshot(store, copy, async (order) => {
      await fill();
      expect(fs.statSync(`${store.file}.wal`).size).toBeGreaterThan(16 * 2 ** 20);
      await inChild({ copy: order }, new AbortController().signal);
    });
    expect(await (await openCopy(copy, 100)).read((db) => db.all('from filler'))).toEqual([{ text: 'first' }]);
    await fill();
    expect(fs.statSync(`${store.file}.wal`, { throwIfNoEntry: false })?.size ?? 0).toBeLessThan(2 ** 20);
  });
});
