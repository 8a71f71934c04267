// Stores how far each source has been read.
import type { Json } from '../../util/json.js';
import type { Tally } from '../../plugin/receiver.js';
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';

/** A checkpoint does not name its source, which may belong to an excluded project. */
export interface StoredCheckpoint {
  key: string;
  source_id: string;
  adapter: string;
  /** The adapter's version and the redactors that it was read with. */
  rules: string;
  cursor: Json;
  /** The adapter's state. Absent when it holds something to redact: the source is then read from its start. */
  state?: { value: unknown };
  /** A redactor failed on some of its records, so every scan reads it again until none does. */
  held_back?: true;
  tally: Tally;
}

export const loadCheckpoints = (db: Reader): Promise<StoredCheckpoint[]> =>
  jsonRows(db, 'select body from state.checkpoints');

export async function saveCheckpoints(db: Transaction, checkpoints: readonly StoredCheckpoint[]): Promise<void> {
  if (checkpoints.length === 0) return;
  const rows = unpack({ key: 'varchar', body: 'json' });
  const packed = [packRows(checkpoints.map((body) => ({ key: body.key, body })))];
  await db.run(`delete from state.checkpoints where key in (select key from ${rows})`, packed);
  await db.run(`insert into state.checkpoints from ${rows}`, packed);
}

export const checkpointOf = async (db: Reader, key: string): Promise<StoredCheckpoint | undefined> =>
  (await jsonRows<StoredCheckpoint>(db, 'select body from state.checkpoints where key = $1', [key]))[0];
