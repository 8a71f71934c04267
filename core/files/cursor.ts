// Tells a file that has only grown from one that was truncated or replaced.
import { hash } from 'node:crypto';
import fs from 'node:fs';
import type { Checkpoint, Continuity } from '../plugin/receiver.js';
import { isCompressed } from './chunks.js';

const SAMPLE_BYTES = 512;

export type FileCursor = {
  /** Just past the last line read. For a compressed file, its size. */
  offset: number;
  /** The lines before that. */
  lines: number;
  /** The last of them was whole, but its newline was still to come. */
  unterminated?: true;
  /** Of the first bytes and of those before the offset. */
  sample: string;
  /** Set once all of the file as it then was has been seen. */
  stamp?: string;
};

/** A file's size and modification time. Save it with `feed.advance({ stamp })`. */
export const stampOf = (stat: fs.Stats): string => `${stat.size}/${stat.mtimeMs}`;

export function sampleOf(file: string, offset: number): string {
  const length = Math.min(SAMPLE_BYTES, offset);
  const sample = Buffer.alloc(2 * length);
  const descriptor = fs.openSync(file, 'r');
  try {
    fs.readSync(descriptor, sample, 0, length, 0);
    fs.readSync(descriptor, sample, length, length, offset - length);
  } finally {
    fs.closeSync(descriptor);
  }
  return hash('sha256', sample).slice(0, 16);
}

export const cursorOf = (checkpoint: Checkpoint | undefined): FileCursor | undefined =>
  checkpoint?.cursor as FileCursor | undefined;

/** Whether a checkpoint is current and holds the file's present stamp. */
export const isUpToDate = (checkpoint: Checkpoint | undefined, stat: fs.Stats): boolean =>
  checkpoint?.outdated === false && cursorOf(checkpoint)?.stamp === stampOf(stat);

export function continuityOf(file: string, stat: fs.Stats, cursor: FileCursor | undefined): Continuity {
  if (!cursor || stat.size < cursor.offset || sampleOf(file, cursor.offset) !== cursor.sample) return 'new';
  return isCompressed(file) ? 'reread' : 'resume';
}
