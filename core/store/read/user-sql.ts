// Runs users' SQL, with limits on the statement, its time, its rows and the number of queries at once.
import {
  type DuckDBConnection,
  DuckDBTypeId,
  type DuckDBValueConverter,
  JSDuckDBValueConverter,
  JsonDuckDBValueConverter,
} from '@duckdb/node-api';
import { UserError, messageOf } from '../../util/errors.js';
import type { Json } from '../../util/json.js';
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
  return withSqlSlot(() =>
    store.read(async (db, connection) => {
      await assertSelectOnly(db, sql);
      const read = (): Promise<SqlResult> =>
        as_text ? readTexts(connection, sql) : readValues(connection, sql, limit);
      return withinTime(connection, timeout_ms, signal, read);
    }),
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

async function readValues(connection: DuckDBConnection, sql: string, limit = Infinity): Promise<SqlResult> {
  const reader = await (limit === Infinity
    ? connection.runAndReadAll(sql)
    : connection.runAndReadAll(`from query($1) limit ${Math.trunc(limit) + 1}`, [sql]));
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
  const described = await connection.runAndReadAll('select column_name, column_type from (describe from query($1))', [
    sql,
  ]);
  const texts = await connection.runAndReadAll('select columns(*)::varchar from query($1)', [sql]);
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
