import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Store } from '../../../../core/store/store.js';
import { Sandbox } from '../../../support/sandbox.js';

const LARGER = 'select count(*)::integer as n from numbers where n > $1::integer';

test('a statement that is run again sees the store as it is then', async () => {
  const store = await Store.tryOpen(new Sandbox().state);
  const larger = async () => (await store.write((db) => db.all(LARGER, [5])))[0].n;
  const run = (sql) => store.write((db) => db.run(sql));
  await run('create temp table numbers as select 1 as n');
  expect(await larger()).toBe(0);
  await run('insert into numbers values (9)');
  expect(await larger()).toBe(1);
  await expect(run(`insert into numbers values (10); select error('undone')`)).rejects.toThrow('undone');
  expect(await larger()).toBe(1);
  await run('drop table numbers');
  await expect(larger()).rejects.toThrow('does not exist');
  await run(`create table numbers as select 'a' as other, range as n from range(10)`);
  expect(await larger()).toBe(4);
  await store.close();
});

test('statements that overlap, are many or are given long texts each get their own parameters', async () => {
  const { state } = new Sandbox();
  const store = await Store.tryOpen(state);
  const lengths = [1, 200_000, 3];
  await store.write(async (db) => {
    const lengthOf = async (length, plus = 0) =>
      (await db.all(`select (length($1::varchar) + ${plus})::integer as n`, ['x'.repeat(length)]))[0].n;
    for (let round = 0; round < 2; round++)
      expect(await Promise.all(lengths.map((length) => lengthOf(length)))).toEqual(lengths);
    for (let at = 0; at < 240; at++) expect(await lengthOf(at, at % 120)).toBe(at + (at % 120));
  });
  await store.close();
  // Closing has folded the log into the file, which a statement that was still held would have prevented.
  expect(fs.existsSync(`${store.file}.wal`)).toBe(false);
});
