// Copies the database, for compaction and backups. DuckDB leaves deleted rows in its file, and a copy drops them.
import fs from 'node:fs';
import path from 'node:path';
import type { DuckDBInstance } from '@duckdb/node-api';
import { unique } from '../../util/lists.js';
import { databasePath, linkedPath } from '../db/file-path.js';

/** Holds what must not outlive the next opening of the store, which deletes it: unfinished copies, and the last answer. */
export const scratchFolder = (storeFile: string): string => path.join(path.dirname(storeFile), 'scratch');

export const copyFile = (storeFile: string): string => path.join(scratchFolder(storeFile), 'copy.duckdb');

const filesOfCopy = (storeFile: string): string[] =>
  ['', '.wal', '.wal.checkpoint', '.wal.recovery'].map((suffix) => copyFile(storeFile) + suffix);

/** The copy as DuckDB is to name it, below the same link as the store. */
const linkedCopy = (storeFile: string): string =>
  databasePath(storeFile).slice(0, -path.basename(storeFile).length) + copyFile(path.basename(storeFile));

const quoted = (text: string): string => `'${text.replaceAll("'", "''")}'`;

/** The only files beside its own that a store's database may touch. */
export const allowCopySql = (storeFile: string): string =>
  `set allowed_paths = [${unique([storeFile, linkedPath(storeFile)])
    .flatMap(filesOfCopy)
    .map(quoted)
    .join(', ')}]`;

export function removeCopy(storeFile: string): void {
  for (const file of filesOfCopy(storeFile)) fs.rmSync(file, { force: true });
}

/** Writes a consistent copy of the store to its `copyFile`, while others go on reading and writing. */
export async function writeCopy(instance: DuckDBInstance, storeFile: string): Promise<void> {
  fs.mkdirSync(scratchFolder(storeFile), { recursive: true, mode: 0o700 });
  const connection = await instance.connect();
  try {
    await connection.run(`attach ${quoted(linkedCopy(storeFile))} as copy`);
    // The read starts the snapshot before the sequences are copied, so that no sequence lags behind its rows.
    await connection.run('begin; from state.migrations; copy from database panorama to copy; commit; detach copy');
    fs.chmodSync(copyFile(storeFile), 0o600);
  } catch (error) {
    for (const sql of ['rollback', 'detach database if exists copy']) await connection.run(sql).catch(() => undefined);
    throw error;
  } finally {
    connection.closeSync();
  }
}

/** Makes the renames in a folder durable. Windows has no such call, and needs none. */
export function syncFolder(folder: string): void {
  if (process.platform === 'win32') return;
  const descriptor = fs.openSync(folder, 'r');
  fs.fsyncSync(descriptor);
  fs.closeSync(descriptor);
}
