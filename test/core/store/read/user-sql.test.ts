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
  ["pivot read_csv('OUTSIDE') on a", /read_csv\(\) is not allowed/],
  ["pivot runs on verdict using count((from query('select 1')))", /is not allowed/],
  ['pivot runs on verdict; delete from state.migrations', /Only one SELECT/],
  ['create table made as pivot runs on verdict', /Only one SELECT/],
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

const WAYS = [{}, { limit: 5 }, { as_text: true }];

test.each([
  ['select agent, skil from runs', 1, 'skil'],
  ['select agent\nfrom runz', 2, 'runz'],
  [`select ${'agent, '.repeat(40)}\n  nope(skill) from runs`, 2, 'nope(skill)'],
  ["select 1,\n  a::int from (values ('x')) t(a)", 2, '::int'],
  ["select 'é' as a,\r\n\t'ü' from where x\r\nlimit 1", 2, 'where'],
  ['selec 1', 1, 'selec'],
])("the error in %j is marked in the user's own text", async (sql, line, marked) => {
  for (const options of WAYS) {
    const { message } = await runUserSql(store, sql, options).catch((error) => error);
    const [text, carets] = message.split('\n').slice(-2);
    expect([text.split(':')[0], text.slice(carets.indexOf('^'), carets.length)]).toEqual([`LINE ${line}`, marked]);
  }
});

const SOWN = "(values ('a', 'on', 1), ('a', 'x', 2), ('b', 'x', 3)) t(bed, crop, n)";

test.each([
  `pivot ${SOWN} on crop using sum(n) order by bed`,
  `PIVOT ${SOWN} ON lower(crop) USING sum(n) GROUP BY bed ORDER BY bed; -- by crop`,
  `with p as (pivot ${SOWN} on "crop" /* using, */ using sum(n)) from p order by bed;`,
  `pivot ${SOWN} on crop in ('on', 'x') using sum(n) order by bed`,
])('%s is a read', async (sql) => {
  for (const options of WAYS) {
    const result = await runUserSql(store, sql, options);
    expect([result.columns.map(({ name }) => name).join(), (result.rows as string[][]).join(' ')]).toEqual([
      'bed,on,x',
      'a,1,2 b,,3',
    ]);
  }
});

test('a pivot may have several columns and end with them, and is held to the limit', async () => {
  const result = await runUserSql(store, `pivot ${SOWN} on crop, bed -- all`, { limit: 2 });
  expect([result.columns.length, result.rows.length, result.truncated]).toEqual([5, 2, true]);
});
