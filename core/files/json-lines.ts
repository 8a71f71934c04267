// Feeds a file of JSON Lines to an adapter, from where the last reading stopped.
import fs from 'node:fs';
import { RedactorFailure, causeOf, codeOf, isRejection } from '../util/errors.js';
import type { Format } from '../plugin/adapter.js';
import type { FileReading } from '../plugin/agent.js';
import type { Continuity, Intake } from '../plugin/receiver.js';
import { fileChunks, isCompressed } from './chunks.js';
import { type FileCursor, continuityOf, cursorOf, sampleOf, stampOf } from './cursor.js';
import { type FeedingOptions, type LineFeed, LineFeeder, isBlank, parseLine } from './line-feeder.js';
import { LineSplitter, MAX_LINE_BYTES, type OnLine, TOO_LONG } from './lines.js';

/** The error is the file's, not the store's, so other files can still be read. */
export class UnreadableFile extends Error {}

/** An adapter's own message may quote the file, as those of `JSON.parse` do. */
export function readErrorOf(error: unknown, format: Format<unknown>): string {
  if (error instanceof UnreadableFile || error instanceof RedactorFailure || isRejection(error)) return error.message;
  const isFileError = /^E[A-Z]+$/.test(codeOf(error) ?? '');
  return `the ${format.name} adapter could not read it${isFileError ? `: ${causeOf(error)}` : ''}`;
}

/** The part of an `Intake` that reading lines needs. */
export interface LineIntake extends Pick<Intake, 'checkpoint'> {
  open(format: Format<unknown>, uri: string, continuity: Continuity): LineFeed;
}

/** The options and callbacks of one reading of a file. */
export interface LineReading extends FileReading, Pick<FeedingOptions, 'linesAtOnce'> {
  /** Read it all, although part was read before. A last line that is not whole is then rejected, not waited for. */
  whole?: boolean;
}

/** A file that is one JSON value is held to the limit of a line. */
export function wholeFile(file: string): Buffer {
  if (fs.statSync(file).size > MAX_LINE_BYTES) throw new Error(`it is ${TOO_LONG}`);
  return fs.readFileSync(file);
}

/** Runs a file operation, and turns its error into an `UnreadableFile`. */
export function orUnreadable<Value>(read: () => Value): Value {
  try {
    return read();
  } catch (error) {
    throw new UnreadableFile(causeOf(error));
  }
}

async function* readable(chunks: AsyncIterable<Buffer>, file: string): AsyncGenerator<Buffer> {
  try {
    yield* chunks;
  } catch (error) {
    throw new UnreadableFile(isCompressed(file) ? `it could not be decompressed (${causeOf(error)})` : causeOf(error));
  }
}

export async function readJsonLines(
  file: string,
  format: Format<unknown>,
  intake: LineIntake,
  reading: LineReading = {},
): Promise<void> {
  const stat = orUnreadable(() => fs.statSync(file));
  const last = cursorOf(intake.checkpoint(format, file));
  const continuity = orUnreadable(() => continuityOf(file, stat, last));
  const feed = intake.open(format, file, reading.whole && continuity === 'resume' ? 'reread' : continuity);
  const from: Omit<FileCursor, 'sample'> = feed.resumed && last ? last : { offset: 0, lines: 0 };
  const splitter = new LineSplitter(from.offset);
  const time = Math.floor(stat.mtimeMs);
  const feeder = new LineFeeder(feed, format, reading);
  let { lines, unterminated } = from;

  const onLine: OnLine = (line, position) => {
    const isLineEnd = unterminated && line && isBlank(line);
    if (!unterminated) lines++;
    unterminated = undefined;
    if (!isLineEnd) feeder.add(line, lines, { position, time, time_source: 'file' });
  };
  const cursor = (stamp?: string): FileCursor => {
    const offset = isCompressed(file) ? stat.size : splitter.offset;
    return { offset, lines, unterminated, sample: orUnreadable(() => sampleOf(file, offset)), stamp };
  };

  let unsaved = false;
  for await (const chunk of readable(fileChunks(file, from.offset, stat.size), file)) {
    if (unsaved) await feed.advance(cursor());
    if (reading.signal?.aborted) return;
    splitter.push(chunk, onLine);
    feeder.flush();
    reading.onBytes?.(chunk.length);
    unsaved = true;
  }
  // The agent may be in the middle of writing the last line. It is read once it is whole.
  const { rest } = splitter;
  const finished = rest !== undefined && parseLine(rest) !== undefined;
  if (finished) {
    splitter.end(onLine);
    unterminated = true;
  }
  const end = cursor(stampOf(stat));
  if (reading.whole) splitter.end(onLine);
  feeder.flush();
  await feed.advance(end);
}
