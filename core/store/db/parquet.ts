// Writes a query's result to a Parquet file.
import { DuckDBInstance } from '@duckdb/node-api';
import { packRows, unpack } from './connection.js';
import { linkedPath } from './file-path.js';
import type { SqlResult } from '../read/user-sql.js';

const ROWS_AT_ONCE = 10_000;

const identifier = (name: string): string => `"${name.replaceAll('"', '""')}"`;

/** Takes a result that was read `as_text`. Uses an in-memory database, since the store's may not access files. */
export async function writeParquet({ columns, rows }: SqlResult, file: string): Promise<void> {
  const instance = await DuckDBInstance.create(':memory:', {
    autoinstall_known_extensions: 'false',
    temp_directory: '',
  });
  try {
    const db = await instance.connect();
    await db.run(`set TimeZone = 'UTC'; create table result (cells varchar[])`);
    for (let at = 0; at < rows.length; at += ROWS_AT_ONCE) {
      const some = rows.slice(at, at + ROWS_AT_ONCE).map((cells) => ({ cells }));
      await db.run(`insert into result from ${unpack({ cells: ['varchar'] })}`, [packRows(some)]);
    }
    const typed = columns.map(({ name, type }, at) => `cells[${at + 1}]::${type} as ${identifier(name)}`);
    await db.run(`copy (select ${typed.join(', ')} from result) to $1 (format parquet)`, [linkedPath(file)]);
    db.closeSync();
  } finally {
    instance.closeSync();
  }
}
