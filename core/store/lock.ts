import path from 'node:path';
import { DuckDBInstance } from '@duckdb/node-api';
import { messageOf } from '../util/errors.js';

export type Release = () => void;

/** The system's locks do not keep out a second owner within one process. */
const heldHere = new Set<string>();

/**
 * Takes the right to own the store, or returns undefined if another process has it. The lock is an empty database:
 * the system frees it even after `kill -9`, and it outlasts the store's own lock, which vanishes if this process
 * happens to open and close the store's file in another way.
 */
export async function tryLock(folder: string): Promise<Release | undefined> {
  const file = path.join(folder, 'owner.lock');
  if (heldHere.has(file)) return undefined;
  heldHere.add(file);
  try {
    const instance = await DuckDBInstance.create(file, { threads: '1' });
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

export const isLockConflict = (error: unknown): boolean =>
  /Could not set lock|Conflicting lock|used by another process|already open/i.test(messageOf(error));
