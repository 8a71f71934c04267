// Minimized events that wait for the service: one JSON line for each payload.
import { randomUUID } from 'node:crypto';
import fs from 'node:fs';
import path from 'node:path';
import { codeOf } from '../../../core/util/errors.js';
import type { Event } from '../../../core/model/event.js';

export interface QueueEntry {
  format: string;
  events: Event[];
  /** The payload could not be read. */
  rejected?: true;
  unknown?: Record<string, number>;
}

const OPEN_FILE = 'events.jsonl';

export const queueFolder = (state: string): string => path.join(state, 'queue');

function queueFiles(state: string): string[] {
  const folder = queueFolder(state);
  const names = fs.existsSync(folder) ? fs.readdirSync(folder) : [];
  return names.filter((name) => name.endsWith('.jsonl')).map((name) => path.join(folder, name));
}

const bytesOf = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;

export const queueBytes = (state: string): number => queueFiles(state).reduce((sum, file) => sum + bytesOf(file), 0);

/** False if a replay claimed the file meanwhile, and so may have missed the text. */
function appendDurably(file: string, text: string): boolean {
  const descriptor = fs.openSync(file, 'a', 0o600);
  try {
    fs.appendFileSync(descriptor, text);
    fs.fsyncSync(descriptor);
    return fs.statSync(file, { throwIfNoEntry: false })?.ino === fs.fstatSync(descriptor).ino;
  } finally {
    fs.closeSync(descriptor);
  }
}

/** Appends the entries that fit within `limit` bytes, and returns how many did not. */
export function enqueue(state: string, entries: readonly QueueEntry[], limit: number): number {
  let room = limit - queueBytes(state) - 1;
  const lines: string[] = [];
  for (const entry of entries) {
    const line = `${JSON.stringify(entry)}\n`;
    if (Buffer.byteLength(line) > room) continue;
    room -= Buffer.byteLength(line);
    lines.push(line);
  }
  if (lines.length > 0) {
    fs.mkdirSync(queueFolder(state), { recursive: true, mode: 0o700 });
    // The first newline ends a line that a crash may have cut short.
    const text = `\n${lines.join('')}`;
    while (!appendDurably(path.join(queueFolder(state), OPEN_FILE), text));
  }
  return entries.length - lines.length;
}

/** Takes the open file away from writers. The result includes the files of a replay that did not finish. */
export function claimQueue(state: string): string[] {
  const open = path.join(queueFolder(state), OPEN_FILE);
  if (fs.existsSync(open)) fs.renameSync(open, path.join(queueFolder(state), `claimed-${randomUUID()}.jsonl`));
  return queueFiles(state).filter((file) => file !== open);
}

export function queuedLines(file: string): string[] {
  try {
    return fs.readFileSync(file, 'utf8').split('\n').filter(Boolean);
  } catch (error) {
    if (codeOf(error) === 'ENOENT') return [];
    throw error;
  }
}

export const queueDepth = (state: string): number =>
  queueFiles(state).reduce((sum, file) => sum + queuedLines(file).length, 0);
