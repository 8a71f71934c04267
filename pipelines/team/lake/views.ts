// The lake in Trino: one table over the files, and views with the names and columns of the store's.
import { DuckDBInstance, type DuckDBType, DuckDBTypeId } from '@duckdb/node-api';
import { VIEWS } from '../../../core/store/views.js';
import {
  EVENTS_FROM_RUN,
  FROM_RUN,
  LISTS,
  ROWS,
  ownColumns,
  rowParams,
} from '../../../plugins/exporters/parquet/rows.js';

export const TABLE = 'run_log';

function trinoType(type: DuckDBType): string {
  if (type.typeId === DuckDBTypeId.LIST) return `array(${trinoType(type.valueType)})`;
  if (type.typeId === DuckDBTypeId.STRUCT) return `row(${declared(type.entryNames, type.entryTypes)})`;
  return String(type).toLowerCase();
}

const declared = (names: readonly string[], types: readonly DuckDBType[]): string =>
  types.map((type, at) => `"${names[at]}" ${trinoType(type)}`).join(', ');

/** The columns of the files, taken from the very query that writes them. */
export async function fileColumns(): Promise<string> {
  const instance = await DuckDBInstance.create(':memory:');
  const connection = await instance.connect();
  try {
    const empty = await connection.run(ROWS, rowParams([], [], 0));
    return declared(empty.columnNames(), empty.columnTypes());
  } finally {
    connection.closeSync();
    instance.closeSync();
  }
}

// With the day in the window's key, a condition on it reaches the files, and other days are never read.
// The sender is in it so that one cannot displace another's run by way of a second server.
const LATEST = `(select * from (
  select *, row_number() over (partition by day, id, sender order by revision desc) as age from ${TABLE})
  where age = 1 and not removed) r`;

const of = (source: string, names: readonly string[]): string => names.map((name) => `${source}."${name}"`).join(', ');

const unnested = (list: string, fromRun: readonly string[]): string =>
  `select r.id as run_id, ${of('r', fromRun)}, ${of('item', ownColumns(list))}, r.day
   from ${LATEST} cross join unnest(r.${list}) as item`;

export const LAKE_VIEWS: Readonly<Record<string, string>> = {
  runs: `select ${of('r', Object.keys(VIEWS.runs?.columns ?? {}))}, r.day from ${LATEST}`,
  ...Object.fromEntries(LISTS.map((list) => [list, unnested(list, FROM_RUN)])),
  events: unnested('events', EVENTS_FROM_RUN),
};
