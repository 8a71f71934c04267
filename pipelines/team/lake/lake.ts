// Sets up a lake in Trino, and queries it.
import { UserError, messageOf } from '../../../core/util/errors.js';
import { stableId } from '../../../core/model/ids.js';
import type { Json } from '../../../core/util/json.js';
import { groupBy } from '../../../core/util/lists.js';
import type { Logger } from '../../../core/plugin/host.js';
import type { ViewSchema } from '../../../core/store/read/describe-views.js';
import { DEFAULT_TIMEOUT_MS, type SqlResult } from '../../../core/store/read/user-sql.js';
import { VIEWS } from '../../../core/store/views.js';
import { TrinoError, type TrinoSession } from './trino.js';
import { LAKE_VIEWS, TABLE, fileColumns } from './views.js';

const MARK = 'Made by sri lake init, layout';
/** A server merged files between Trino's listing and its reading of them. */
const FILE_GONE = /^HIVE_(CANNOT_OPEN_SPLIT|FILE_NOT_FOUND|FILESYSTEM_ERROR|CURSOR_ERROR)$/;
const ATTEMPTS = 3;

export interface LakeQuery {
  sql: string;
  timeout_ms?: number;
  /** Each cell as text that DuckDB can cast to the column's type. */
  as_text?: boolean;
}

/** Hive reads only the days that it has been told of. */
const findDays = (trino: TrinoSession): Promise<unknown> =>
  trino.run(`call system.sync_partition_metadata('${trino.schema}', '${TABLE}', 'FULL')`, DEFAULT_TIMEOUT_MS);

/** Safe to run again. It changes the table only if the location or the columns have changed, and never a file. */
export async function createLake(trino: TrinoSession, location: string): Promise<string[]> {
  const run = (sql: string): Promise<SqlResult> => trino.run(sql, DEFAULT_TIMEOUT_MS);
  const columns = await fileColumns();
  const comment = `${MARK} ${stableId(location, columns)}`;
  await run(`create schema if not exists "${trino.schema}"`);
  if ((await run(`show tables like '${TABLE}'`)).rows.length > 0) {
    const definition = JSON.stringify((await run(`show create table ${TABLE}`)).rows);
    if (!definition.includes(MARK) || !definition.includes('external_location'))
      throw new UserError(
        `${trino.catalog}.${trino.schema}.${TABLE} exists, and is not sri's.`,
        'End the URL with another schema.',
      );
    if (!definition.includes(comment)) await run(`drop table ${TABLE}`);
  }
  await run(`create table if not exists ${TABLE} (${columns}, day date) comment '${comment}' with (
    format = 'PARQUET', partitioned_by = array['day'], external_location = '${location.replaceAll("'", "''")}')`);
  for (const [name, query] of Object.entries(LAKE_VIEWS)) await run(`create or replace view ${name} as ${query}`);
  await findDays(trino);
  return Object.keys(LAKE_VIEWS);
}

const SCALARS = /^(boolean|tinyint|smallint|integer|bigint|real|double|date|decimal\(.*\))$/;
const TIMESTAMP = /^timestamp(\(\d+\))?$/;

/** In the terms of a result from the store: times in ISO 8601, decimals as numbers, and names that differ. */
function asLocal({ columns, rows }: SqlResult, asText: boolean): SqlResult {
  const cell = (value: Json, type: string): Json => {
    if (value === null) return null;
    if (asText) return typeof value === 'string' ? value : JSON.stringify(value);
    if (typeof value !== 'string') return value;
    if (TIMESTAMP.test(type)) return `${value.replace(' ', 'T')}Z`;
    if (type === 'json') return JSON.parse(value) as Json;
    return type.startsWith('decimal') ? Number(value) : value;
  };
  return {
    columns: columns.map(({ name, type }, at) => ({
      name: columns.findIndex((other) => other.name === name) < at ? `${name}:${at}` : name,
      type: TIMESTAMP.test(type) ? 'TIMESTAMP' : SCALARS.test(type) ? type.toUpperCase() : 'VARCHAR',
    })),
    rows: rows.map((row) => columns.map(({ type }, at) => cell(row[at] ?? null, type))),
  };
}

export async function queryLake(trino: TrinoSession, query: LakeQuery, log: Logger): Promise<SqlResult> {
  const stale = await findDays(trino).then(
    () => undefined,
    (error: unknown) => (error instanceof TrinoError ? error : Promise.reject(error)),
  );
  // Trino's protocol takes no closing semicolon.
  const sql = query.sql.replace(/;\s*$/, '');
  for (let attempt = 1; ; attempt++) {
    try {
      const result = await trino.run(sql, query.timeout_ms ?? DEFAULT_TIMEOUT_MS);
      if (stale) log.warn(`the newest days may be missing, as they could not be looked for. ${messageOf(stale)}`);
      return asLocal(result, query.as_text === true);
    } catch (error) {
      if (attempt === ATTEMPTS || !(error instanceof TrinoError && FILE_GONE.test(error.errorName))) throw error;
    }
  }
}

const MEANINGS: Record<string, string> = {
  day: 'The day on which the run began. A condition on it spares Trino the other days',
  run_id: 'The run',
};

export async function describeLake(trino: TrinoSession): Promise<ViewSchema[]> {
  const { rows } = await trino.run(
    `select table_name, column_name, data_type from information_schema.columns
     where table_schema = '${trino.schema}' order by ordinal_position`,
    DEFAULT_TIMEOUT_MS,
  );
  const tables = groupBy(rows as [string, string, string][], ([table]) => table);
  if (!tables.has('runs'))
    throw new UserError(`${trino.catalog}.${trino.schema} holds no lake.`, '`sri lake init` creates its views.');
  return Object.keys(LAKE_VIEWS).map((view) => ({
    name: view,
    meaning:
      view === 'events' ? 'One minimized fact, once for each run that it belongs to' : (VIEWS[view]?.meaning ?? ''),
    columns: (tables.get(view) ?? []).map(([, name, type]) => ({
      name,
      type,
      meaning: MEANINGS[name] ?? VIEWS[view]?.columns[name]?.[1] ?? '',
    })),
  }));
}
