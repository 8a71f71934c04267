import fs from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { expect, test } from 'vitest';
import { RECIPES } from '../../../../core/analysis/recipes.js';
import { writeParquet } from '../../../../core/store/db/parquet.js';
import { withRuntime } from '../../../support/in-process.js';
import { ROOT, Sandbox } from '../../../support/sandbox.js';
import { schemaPage } from '../../../support/schema-page.mjs';

const doc = (name) => fs.readFileSync(path.join(ROOT, 'docs/reference', name), 'utf8');

/** Each column of a schema page, as "view.column type". */
const columnsIn = (page) =>
  page.split(/^## /m).flatMap((section) => {
    const view = section.split('\n')[0];
    return [...section.matchAll(/^\| `(\w+)` +\| `(.+?)` +\|/gm)].map(([, name, type]) => `${view}.${name} ${type}`);
  });

test('every view and column has a comment, and none that is documented has gone or changed its type', async () => {
  const views = await withRuntime(new Sandbox(), ({ ask }) => ask('schema', {}));
  expect(views.flatMap((view) => [view, ...view.columns]).filter(({ meaning }) => !meaning)).toEqual([]);
  const documented = columnsIn(doc('sql-schema.md'));
  expect(documented).toContain('runs.started_at timestamp');
  expect(columnsIn(schemaPage(views))).toEqual(expect.arrayContaining(documented));
  for (const { name } of RECIPES) expect(doc('sql.md')).toContain(`\`${name}\``);
});

const ODD_VALUES = `select
  ['a, b', 'NULL', null, '', ' "x'' \\ [y] '] as list, {'k y': 'v}', n: [1, null]} as struct, map {'a=b': 1} as map,
  timestamp '2026-01-02 03:04:05.678901' as micros, timestamptz '2026-01-02 03:04:05+02' as zoned, current_date as day,
  9007199254740993 as big, 0.1::double + 0.2 as double, 'nan'::double as nan, 1.10::decimal(30, 20) as exact,
  '\\x00\\xff'::blob as bytes, '{"a": [1]}'::json as json, null::varchar as nothing, '' as "an ""odd"" name", true as yes`;

test('a Parquet file holds the very values and types of the result, in its order', async () => {
  const box = new Sandbox().lay('claude-code', 'script-fails');
  const file = path.join(box.home, "it's here.parquet");
  const instance = await DuckDBInstance.create(':memory:');
  const db = await instance.connect();
  await db.run(`set TimeZone = 'UTC'`);
  const rows = async (sql, values: string[] = []) => (await db.runAndReadAll(sql, values)).getRowsJS();
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const views = (await ask('schema', {})).map(({ name }) => `from ${name}`);
    const others = [ODD_VALUES, 'from range(25000) order by 1 desc; -- many', 'from runs limit 0', 'select 1 a, 2 a'];
    for (const sql of [...views, ...others]) {
      const result = await ask('sql', { sql, as_text: true });
      await writeParquet(result, file);
      expect(await rows('select columns(*)::varchar from read_parquet($1)', [file]), sql).toEqual(result.rows);
      expect(await rows('select column_name, column_type from (describe from read_parquet($1))', [file])).toEqual(
        result.columns.map(({ name, type }) => [name, type]),
      );
      if (sql.includes('25000')) expect([result.rows[0], result.rows.at(-1)]).toEqual([['24999'], ['0']]);
      if (sql === ODD_VALUES) expect(await rows('from read_parquet($1)', [file])).toEqual(await rows(sql));
    }
    await expect(ask('sql', { sql: `from read_text('${file.replace("'", "''")}')`, as_text: true })).rejects.toThrow(
      'not allowed',
    );
  });
  db.closeSync();
  instance.closeSync();
});
