// Copies the store's files while the store is being written, for SQL that runs in another process.
import fs from 'node:fs';
import path from 'node:path';
import type { Store } from '../store.js';

/** The blocks that say which checkpoint a file holds. */
const HEADER_BYTES = 3 * 4096;

export const snapshotFolder = (storeFile: string): string => path.join(path.dirname(storeFile), 'snapshots');

export interface CopyRequest {
  from: string;
  to: string;
  /** The log's length between two transactions. */
  log_bytes: number;
}

type Copier = (request: CopyRequest) => Promise<void>;

/**
 * Between checkpoints, DuckDB only adds to its log and leaves alone the blocks that are in use. So with checkpoints held
 * off, the file and the start of its log are one moment of the store, and the writer need not wait for the copy.
 * `copy` must call `copyFiles` in another process: DuckDB's lock vanishes if its own opens the file.
 */
export async function takeSnapshot(store: Store, to: string, copy: Copier): Promise<void> {
  const log_bytes = await store.write(async (db) => {
    await db.run(`set checkpoint_threshold = '1TB'`);
    return fs.statSync(`${store.file}.wal`, { throwIfNoEntry: false })?.size ?? 0;
  });
  try {
    await copy({ from: store.file, to, log_bytes });
  } finally {
    await store.write((db) => db.run('reset checkpoint_threshold'));
  }
}

function headerOf(file: string): Buffer {
  const descriptor = fs.openSync(file, 'r');
  const header = Buffer.alloc(HEADER_BYTES);
  fs.readSync(descriptor, header);
  fs.closeSync(descriptor);
  return header;
}

export function copyFiles({ from, to, log_bytes }: CopyRequest): void {
  fs.copyFileSync(from, to, fs.constants.COPYFILE_FICLONE);
  if (log_bytes > 0) {
    fs.copyFileSync(`${from}.wal`, `${to}.wal`, fs.constants.COPYFILE_FICLONE);
    fs.truncateSync(`${to}.wal`, log_bytes);
  }
  if (!headerOf(from).equals(headerOf(to))) throw new Error('the store was rewritten meanwhile');
}
