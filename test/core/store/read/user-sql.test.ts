import fs from 'node:fs';
import path from 'node:path';
import { afterAll, beforeAll, expect, test } from 'vitest';
import { writeSetting } from '../../../../core/store/db/settings.js';
import { Store } from '../../../../core/store/store.js';
import { runUserSql } from '../../../../core/store/read/user-sql.js';

const home = process.env.HOME;
const [outside, made] = ['outside.csv', 'made.csv'].map((name) => path.join(home, name));
let store;
const rows = async (sql, timeout?: number) => (await runUserSql(store, sql, { timeout_ms: timeout })).rows;

beforeAll(async () => {
  fs.writeFileSync(outside, 'a\n1\n');
  store = await Store.tryOpen(path.join(home, 'state'));
});
afterAll(() => store.close());

test.each([
  ['delete from state.migrations', /Only one SELECT/],
  ["commit; insert into state.settings values ('a', 'b')", /Only one SELECT/],
  ['select 1; select 2', /Only one SELECT/],
  ['-- nothing', /Only one SELECT/],
  ['set enable_external_access = true', /Only one SELECT/],
  ["copy (select 1) to 'MADE'", /Only one SELECT/],
  ["attach 'MADE'", /Only one SELECT/],
  ['explain analyze delete from state.migrations', /Only one SELECT/],
  ["from read_csv('OUTSIDE')", /read_csv\(\) is not allowed/],
  ["with t as (select (select count(*) from READ_BLOB('OUTSIDE'))) from t", /is not allowed/],
  ["from query('select 1')", /is not allowed/],
  ['from checkpoint()', /is not allowed/],
  ["from 'OUTSIDE'", /disabled|does not exist/],
  ["select nextval('finding.revision')", /read-only/],
  ['selec 1', /does not parse/],
  ['select nope from runs', /nope/],
])('%s is refused', async (sql, why) => {
  await expect(rows(sql.replace('OUTSIDE', outside).replace('MADE', made))).rejects.toThrow(why);
  expect(fs.existsSync(made)).toBe(false);
});

test('slow queries are stopped, and do not stall the writer', async () => {
  const order: string[] = [];
  const slow = Array.from({ length: 5 }, () =>
    rows('select sum(hash(range)) from range(1e13::bigint)', 400).catch((error) => void order.push(error.message)),
  );
  await store.write((db) => writeSetting(db, 'a', 'b'));
  order.push('written');
  await Promise.all(slow);
  expect(order.filter((each) => each.includes('stopped after 0.4 s'))).toHaveLength(5);
  expect(order.at(-1)).not.toBe('written');
});

test('a time-out of years stops nothing', async () => {
  expect(await rows('select count(*) from range(5e6::bigint) where hash(range) >= 0', 1e11)).toEqual([[5e6]]);
});

test('values come out as JSON without loss', async () => {
  const sql = `select 1::bigint, 9007199254740993, 1.50, timestamp '2025-01-02 03:04:05', '{"a":[1]}'::json, [2::bigint], null;`;
  expect(await rows(sql)).toEqual([[1, '9007199254740993', 1.5, '2025-01-02T03:04:05.000Z', { a: [1] }, [2], null]]);
});
