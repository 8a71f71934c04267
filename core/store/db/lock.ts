// The lock that gives one process ownership of the store.
import fs from 'node:fs';
import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { diskError } from '../../util/errors.js';
import { databasePath } from './file-path.js';
import { isLockConflict } from './damage.js';

export type Release = () => void;

/** The system's locks do not keep out a second owner within one process. */
const heldHere = new Set<string>();

const open = (file: string): Promise<DuckDBInstance> => DuckDBInstance.create(databasePath(file), { threads: '1' });

/**
 * Returns undefined if another process has the lock. The lock is an empty database, which the system frees even after
 * `kill -9`. DuckDB's own lock is not enough: it vanishes if this process opens and closes the store's file another
 * way.
 */
export async function tryLock(folder: string): Promise<Release | undefined> {
  const file = path.join(folder, 'owner.lock');
  if (heldHere.has(file)) return undefined;
  heldHere.add(file);
  try {
    const instance = await openOrRepair(file);
    return () => {
      instance.closeSync();
      heldHere.delete(file);
    };
  } catch (error) {
    heldHere.delete(file);
    if (isLockConflict(error)) return undefined;
    throw error;
  }
}

/** Repairs a lock in place: with a new file under its name, two processes could each hold a lock. */
async function rewrite(file: string): Promise<void> {
  const fresh = `${file}.${process.pid}`;
  try {
    (await open(fresh)).closeSync();
    fs.writeFileSync(file, fs.readFileSync(fresh), { flag: fs.existsSync(file) ? 'r+' : 'wx' });
  } finally {
    fs.rmSync(fresh, { force: true });
  }
}

async function openOrRepair(file: string): Promise<DuckDBInstance> {
  try {
    return await open(file);
  } catch (error) {
    if (isLockConflict(error) || diskError(error)) throw error;
    await rewrite(file);
    return open(file);
  }
}
