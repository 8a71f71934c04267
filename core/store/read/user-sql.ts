// Runs users' SQL, with limits on the statement, its time, its rows and the number of queries at once.
import {
  type DuckDBConnection,
  type DuckDBResultReader,
  DuckDBTypeId,
  type DuckDBValueConverter,
  JSDuckDBValueConverter,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import { UserError, messageOf } from '../../util/errors.js';
import type { Json } from '../../util/json.js';
import { withPivotValues } from '../db/pivot-values.js';
import { assertSelectOnly } from '../db/select-only.js';
import type { Store } from '../store.js';

export interface SqlResult {
  columns: { name: string; type: string }[];
  rows: Json[][];
  truncated?: boolean;
}

export interface SqlOptions {
  timeout_ms?: number;
  limit?: number;
  as_text?: boolean;
}

export const DEFAULT_TIMEOUT_MS = 60_000;
const INTERRUPT_MS = 50;
/** With any line comment after it. A quote there could mean that the semicolon is inside a string. */
const FINAL_SEMICOLON = /;\s*(--[^'"\n]*\s*)?$/;
const ERROR_IN_TEXT = /^(Binder|Catalog|Conversion|Invalid Input|Out of Range) Error/;

/** More would fill libuv's pool of four threads and stall the writer. */
const AT_ONCE = 2;
let running = 0;
const waiting: (() => void)[] = [];

export async function withSqlSlot(query: () => Promise<SqlResult>): Promise<SqlResult> {
  if (running < AT_ONCE) running++;
  else await new Promise<void>((resume) => waiting.push(resume));
  try {
    return await query();
  } finally {
    const next = waiting.shift();
    if (next) next();
    else running--;
  }
}

export function runUserSql(
  store: Pick<Store, 'read'>,
  sql: string,
  options: SqlOptions = {},
  signal?: AbortSignal,
): Promise<SqlResult> {
  const { timeout_ms = DEFAULT_TIMEOUT_MS, limit, as_text } = options;
  const attempt = (read: (connection: DuckDBConnection) => Promise<SqlResult>): Promise<SqlResult> =>
    store.read(async (db, connection) => {
      await assertSelectOnly(db, sql);
      return withinTime(connection, timeout_ms, signal, () => read(connection));
    });
  const asWritten = (): Promise<SqlResult> =>
    attempt(async (connection) => valuesOf(await connection.runAndReadAll(sql), limit));
  if (limit === undefined && !as_text) return withSqlSlot(asWritten);
  return withSqlSlot(() =>
    attempt((connection) => (as_text ? readTexts(connection, sql) : readFirst(connection, sql, limit ?? 0))).catch(
      async (error: unknown) => {
        // DuckDB marks such an error in the query around the user's. Their own query fails with their own text marked.
        if (ERROR_IN_TEXT.test(messageOf(error))) await asWritten();
        throw error;
      },
    ),
  );
}

async function withinTime(
  connection: DuckDBConnection,
  timeoutMs: number,
  signal: AbortSignal | undefined,
  read: () => Promise<SqlResult>,
): Promise<SqlResult> {
  const deadline = performance.now() + timeoutMs;
  let late = false;
  // An interrupt that comes before the query has begun is lost, so it is repeated.
  const timer = setInterval(() => {
    late = performance.now() >= deadline;
    if (late || signal?.aborted) connection.interrupt();
  }, INTERRUPT_MS);
  try {
    return await read();
  } catch (error) {
    if (late)
      throw new UserError(`The query was stopped after ${timeoutMs / 1000} s.`, 'Narrow it, or raise --timeout.');
    throw new UserError(messageOf(error), '`sri sql --schema` lists the views and their columns.');
  } finally {
    clearInterval(timer);
  }
}

/** Runs a query around the user's, which `around` is given as a table. */
function readAround(
  connection: DuckDBConnection,
  sql: string,
  around: (table: string) => string,
): Promise<DuckDBResultReader> {
  // query() refuses a PIVOT without a list of values. The text has parsed as one statement, so it stays in its brackets.
  return withPivotValues(sql) === sql
    ? connection.runAndReadAll(around('query($1)'), [sql])
    : connection.runAndReadAll(around(`(${sql.replace(FINAL_SEMICOLON, '')}\n)`));
}

async function readFirst(connection: DuckDBConnection, sql: string, limit: number): Promise<SqlResult> {
  return valuesOf(await readAround(connection, sql, (table) => `from ${table} limit ${Math.trunc(limit) + 1}`), limit);
}

function valuesOf(reader: DuckDBResultReader, limit = Infinity): SqlResult {
  const types = reader.columnTypes();
  return {
    columns: reader
      .deduplicatedColumnNames()
      .map((name, at) => ({ name, type: types[at]?.alias ?? String(types[at]) })),
    // The driver's own conversion loses the alias that tells JSON from text.
    rows: reader
      .getRows()
      .slice(0, limit)
      .map((row) => types.map((type, at) => toJson(row[at] ?? null, type, toJson))),
    truncated: reader.currentRowCount > limit,
  };
}

/** Each cell as DuckDB's own text, which, unlike JSON, casts back to the very same value. */
async function readTexts(connection: DuckDBConnection, sql: string): Promise<SqlResult> {
  const described = await readAround(
    connection,
    sql,
    (table) => `select column_name, column_type from (describe from ${table})`,
  );
  const texts = await readAround(connection, sql, (table) => `select columns(*)::varchar from ${table}`);
  return {
    columns: (described.getRowsJS() as [string, string][]).map(([name, type]) => ({ name, type })),
    rows: texts.getRowsJS() as Json[][],
  };
}

/** Numbers stay numbers while they are exact, times are ISO 8601, and JSON columns are values, not text. */
const toJson: DuckDBValueConverter<Json> = (value, type, converter) => {
  if (value === null) return null;
  if (typeof value === 'bigint') return Number.isSafeInteger(Number(value)) ? Number(value) : String(value);
  if (type.alias === 'JSON' && typeof value === 'string') return JSON.parse(value) as Json;
  if (type.typeId === DuckDBTypeId.DECIMAL) return Number(String(value));
  if (type.typeId === DuckDBTypeId.INTERVAL) return String(value);
  if (type.typeId === DuckDBTypeId.TIMESTAMP || type.typeId === DuckDBTypeId.TIMESTAMP_TZ) {
    return (JSDuckDBValueConverter(value, type, JSDuckDBValueConverter) as Date).toJSON() ?? String(value);
  }
  return JsonDuckDBValueConverter(value, type, converter as typeof JsonDuckDBValueConverter);
};
