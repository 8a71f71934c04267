// Tells a damaged store from one that was never finished, and explains why a store cannot be used.
import fs from 'node:fs';
import { UserError, causeOf, diskError, messageOf } from '../../util/errors.js';

/** A DuckDB file opens with three headers of this size, each after a checksum of 8 bytes. Rows come only after them. */
const HEADER_BYTES = 4096;
const DAMAGE =
  /^(?:IO|FATAL|Serialization|Data ?Corruption) Error[^]*(?:not a valid DuckDB|corrupt|checksum|not read (?:enough|all)|deserialize|replaying WAL)/i;
const DAMAGED = / is damaged, and cannot be read\.$/;

export const isLockConflict = (error: unknown): boolean =>
  /Could not set lock|Conflicting lock|used by another process|already open/i.test(messageOf(error));

/** Also knows the error once it has crossed the service's socket. */
export const isDamagedStore = (error: unknown): boolean => error instanceof UserError && DAMAGED.test(error.message);

/** Whether the file is what a full disk or a kill leaves of a new database: a part of its headers, and no row. */
export function isUnfinished(file: string): boolean {
  const size = fs.statSync(file, { throwIfNoEntry: false })?.size ?? Infinity;
  if (size >= 3 * HEADER_BYTES || fs.existsSync(`${file}.wal`)) return false;
  const bytes = fs.readFileSync(file);
  const checkpoints = bytes.subarray(HEADER_BYTES + 8, HEADER_BYTES + 16);
  return size === 0 || (bytes.toString('latin1', 8, 12) === 'DUCK' && checkpoints.every((byte) => byte === 0));
}

/** DuckDB checks a block only when it reads it, so any query may be the first to meet damage. */
export function storeError(error: unknown, file: string): UserError | undefined {
  const ofDisk = diskError(error);
  if (ofDisk || !DAMAGE.test(messageOf(error))) return ofDisk;
  return new UserError(
    `The store ${file} is damaged, and cannot be read.`,
    '`sri restore FILE` replaces it with a backup. Without one, move its folder away, and `sri scan` reads your sessions again.',
  );
}

export function explainOpenFailure(error: unknown, file: string): UserError {
  if (error instanceof UserError) return error;
  if (isLockConflict(error)) {
    return new UserError(`Another program has ${file} open.`, 'Close it there, or query the store with `sri sql`.');
  }
  if (/newer version|can only read version/i.test(messageOf(error))) {
    return new UserError(`${file} was written by a newer release of sri. It is unchanged.`, 'Upgrade sri.');
  }
  return (
    storeError(error, file) ??
    new UserError(
      `Cannot open the store ${file}: ${causeOf(error)}`,
      'Check that folder and its free space, or set SRI_HOME to another folder.',
    )
  );
}
