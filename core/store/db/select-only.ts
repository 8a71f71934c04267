// Restricts untrusted SQL to one SELECT. A read-only transaction is not enough, since a statement can end it.
import { UserError } from '../../util/errors.js';
import { type Fields, fields, list } from '../../util/json.js';
import type { Reader } from './connection.js';
import { withPivotValues } from './pivot-values.js';

/** The characters shown on each side of a syntax error. */
const EXCERPT = 60;

const TABLE_FUNCTIONS = new Set([
  'range',
  'generate_series',
  'unnest',
  'json_each',
  'json_tree',
  'duckdb_columns',
  'duckdb_tables',
  'duckdb_views',
  'duckdb_schemas',
  'duckdb_functions',
  'duckdb_types',
]);

async function treeOf(db: Reader, sql: string): Promise<Fields> {
  const [row] = await db.all<{ tree: string }>('select json_serialize_sql($1::varchar) as tree', [sql]);
  return JSON.parse(row?.tree ?? '{}') as Fields;
}

/** The line of a syntax error with the place marked, as in DuckDB's other errors. `location` counts bytes. */
function markedLine(sql: string, location: unknown): string {
  const [start, length = 1] = String(location).match(/\d+/g)?.map(Number) ?? [];
  if (start === undefined) return '';
  const bytes = Buffer.from(sql);
  const lines = bytes.toString('utf8', 0, start).split('\n');
  const before = `LINE ${lines.length}: ${lines.at(-1)?.slice(-EXCERPT).replaceAll('\t', ' ')}`;
  const [after = ''] = bytes.toString('utf8', start, start + EXCERPT).split(/\r?\n/);
  return `\n\n${before}${after}\n${' '.repeat(before.length)}${'^'.repeat(Math.max(1, Math.min(length, after.length)))}`;
}

/** Throws unless `sql` is one SELECT that calls only harmless table functions. */
export async function assertSelectOnly(db: Reader, sql: string): Promise<void> {
  let tree = await treeOf(db, sql);
  if (tree.error && tree.error_type === 'parser')
    throw new UserError(`The query does not parse: ${String(tree.error_message)}${markedLine(sql, tree.location)}`);
  if (tree.error) tree = await treeOf(db, withPivotValues(sql));
  if (tree.error || list(tree.statements).length !== 1) {
    throw new UserError('Only one SELECT statement can be run: the store is read-only to SQL.');
  }
  for (const name of tableFunctions(tree.statements)) {
    if (TABLE_FUNCTIONS.has(name.toLowerCase())) continue;
    throw new UserError(
      `The table function ${name}() is not allowed.`,
      `These are: ${[...TABLE_FUNCTIONS].join(', ')}.`,
    );
  }
}

function* tableFunctions(node: unknown): Generator<string> {
  if (typeof node !== 'object' || node === null) return;
  if (fields(node).type === 'TABLE_FUNCTION') yield String(fields(fields(node).function).function_name);
  for (const child of Object.values(node)) yield* tableFunctions(child);
}

export const selectOnly = (db: Reader): Reader => ({
  async all(sql, params) {
    await assertSelectOnly(db, sql);
    return db.all(sql, params);
  },
});
