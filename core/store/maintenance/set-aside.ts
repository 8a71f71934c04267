// Moves a damaged store out of the way, so that a backup can take its place.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../util/errors.js';
import { tryLock } from '../db/lock.js';

export const damagedFolder = (storeFile: string): string => path.join(path.dirname(storeFile), 'damaged');

/** Moves a database with its log, over any that is there. */
async function move(storeFile: string, from: string, to: string): Promise<void> {
  const release = await tryLock(path.dirname(storeFile));
  if (!release) throw new UserError('The store is damaged, and in use.', 'Run `sri stop`, then this again.');
  try {
    fs.mkdirSync(path.dirname(to), { recursive: true, mode: 0o700 });
    fs.rmSync(`${to}.wal`, { force: true });
    fs.renameSync(from, to);
    if (fs.existsSync(`${from}.wal`)) fs.renameSync(`${from}.wal`, `${to}.wal`);
  } finally {
    release();
  }
}

/** Runs `replace` with the store moved into `damagedFolder`. If that fails, the store is put back. */
export async function withStoreSetAside<Result>(storeFile: string, replace: () => Promise<Result>): Promise<Result> {
  const aside = path.join(damagedFolder(storeFile), `${new Date().toISOString().replace(/[-:.]/g, '')}.duckdb`);
  await move(storeFile, storeFile, aside);
  try {
    return await replace();
  } catch (error) {
    await move(storeFile, aside, storeFile);
    throw error;
  }
}
