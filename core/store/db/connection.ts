// The SQL interfaces that the store's modules use, and helpers that pass rows as JSON.
import type { DuckDBConnection, DuckDBValue } from '@duckdb/node-api';

export type Params = Record<string, DuckDBValue> | DuckDBValue[];

/** Runs SQL that this program wrote. Values are always passed as parameters. */
export interface Reader {
  all<Row>(sql: string, params?: Params): Promise<Row[]>;
}

export interface Transaction extends Reader {
  /** Resolves to the number of rows changed. */
  run(sql: string, params?: Params): Promise<number>;
}

export function sqlOver(connection: DuckDBConnection): Transaction {
  return {
    all: async <Row>(sql: string, params?: Params) =>
      (await connection.runAndReadAll(sql, params)).getRowObjectsJS() as Row[],
    run: async (sql, params) => (await connection.run(sql, params)).rowsChanged,
  };
}

/** Runs a query that selects one column of JSON, and parses each row. */
export async function jsonRows<Row>(db: Reader, sql: string, params?: Params): Promise<Row[]> {
  const rows = await db.all<Record<string, string>>(sql, params);
  return rows.map((row) => JSON.parse(Object.values(row)[0] ?? 'null') as Row);
}

/** Column names to DuckDB types. A type in brackets is a list. */
export type Columns = Readonly<Record<string, string | string[]>>;

/**
 * A subquery over rows that are passed as one JSON parameter (see `packRows`).
 * DuckDB then builds the columns on its own thread, while this one reads on.
 */
export const unpack = (columns: Columns, param = '$1'): string =>
  `(select unpacked.* from (select unnest(from_json(${param}::varchar, '[${JSON.stringify(columns)}]')) as unpacked))`;

/** DuckDB refuses JSON with half of a surrogate pair, which one odd file name could put in a whole batch. */
export function packRows(rows: readonly object[]): string {
  const json = JSON.stringify(rows);
  return json.includes('\\ud')
    ? json.replace(/\\\\|\\ud[\da-f]{3}/g, (found) => (found === '\\\\' ? found : '\ufffd'))
    : json;
}

export const SESSION_KEY: Columns = { agent: 'varchar', session_id: 'varchar' };

/** Ids are 16 hex digits outside the store, and eight bytes inside. */
export const idIn = (hex: string): string => `('0x' || ${hex})::ubigint`;
export const idOut = (number: string): string => `lower(lpad(hex(${number}), 16, '0'))`;
