// Parses lines and gives them to a feed, a group at a time.
import { type Format, LINE_START_BYTES } from '../plugin/adapter.js';
import type { Arrival, Feed } from '../plugin/receiver.js';
import { jsonLimitError, parseJson } from '../util/json-limits.js';
import { TOO_LONG } from './lines.js';

const decoder = new TextDecoder();

/** Undefined for a line that is not JSON, or is past a limit. */
export const parseLine = (line: Buffer): unknown => parseJson(decoder.decode(line));

export const isBlank = (line: Buffer): boolean => line.length < LINE_START_BYTES && decoder.decode(line).trim() === '';

const LONG_LINE_BYTES = 2048;

/** Quotes inside a JSON string are escaped, so a mark with a bare quote in it can only match structure. */
function withoutStrings(line: Buffer, [before, after, ...earlier]: readonly Buffer[]): Buffer[] | undefined {
  if (!before || !after) return undefined;
  // The longer mark is the quicker to rule out.
  const start = line.lastIndexOf(before);
  if (start < 0) return undefined;
  const head = line.subarray(0, start + before.length);
  const end = line.lastIndexOf(after);
  return end < head.length ? undefined : [...(withoutStrings(head, earlier) ?? [head]), line.subarray(end)];
}

function parseWithout(line: Buffer, unread: readonly Buffer[][]): unknown {
  for (const marks of line.length < LONG_LINE_BYTES ? [] : unread) {
    const parts = withoutStrings(line, marks);
    if (parts) return parseLine(Buffer.concat(parts)) ?? parseLine(line);
  }
  return parseLine(line);
}

/** Finishes with a line, and returns the reason if it is rejected. */
type Admit = () => string | undefined;

/** The part of a `Feed` that reading lines needs. */
export interface LineFeed extends Pick<Feed, 'resumed' | 'push' | 'skips' | 'count' | 'advance'> {
  /** As `push`, but leaves the redactors' part for later. Only `linesAtOnce` uses it. */
  adapt?(record: unknown, arrival: Arrival): Admit;
}

export interface FeedingOptions {
  /**
   * So many lines are parsed, then adapted, then redacted. A stage's code then stays in the processor's cache, which
   * saves a seventh of the time. It needs an adapter that never changes what it has emitted.
   */
  linesAtOnce?: number;
  onRejected?(line: number, reason: string): void;
}

interface Line {
  /** Undefined for a line that is too long. */
  bytes: Buffer | undefined;
  number: number;
  arrival: Arrival;
  start: string;
  record: unknown;
}

export class LineFeeder {
  readonly #feed: LineFeed;
  readonly #unread: Buffer[][];
  readonly #options: FeedingOptions;
  #waiting: Line[] = [];

  constructor(feed: LineFeed, { unread = [] }: Format<unknown>, options: FeedingOptions) {
    this.#feed = feed;
    this.#unread = unread.map((marks) => marks.map((mark) => Buffer.from(mark)));
    this.#options = options;
  }

  /** The bytes must stay as they are until the next `flush`. */
  add(bytes: Buffer | undefined, number: number, arrival: Arrival): void {
    const start = bytes?.toString('latin1', 0, LINE_START_BYTES) ?? '';
    const record = bytes && !this.#feed.skips(start) ? parseWithout(bytes, this.#unread) : undefined;
    this.#waiting.push({ bytes, number, arrival, start, record });
    if (this.#waiting.length >= (this.#options.linesAtOnce ?? 1)) this.flush();
  }

  flush(): void {
    const lines = this.#waiting;
    this.#waiting = [];
    const admits = lines.map((line) => this.#adapt(line));
    lines.forEach(({ number }, at) => {
      const reason = admits[at]?.();
      if (reason !== undefined) this.#options.onRejected?.(number, reason);
    });
  }

  #adapt({ bytes, arrival, start, record: parsed }: Line): Admit {
    const feed = this.#feed;
    if (!bytes) return this.#count('rejected', TOO_LONG);
    // The lines before it may have changed what the adapter skips.
    if (feed.skips(start)) return this.#count('skipped');
    const record = parsed ?? parseWithout(bytes, this.#unread);
    if (record === undefined)
      return isBlank(bytes) ? this.#count('blank') : this.#count('rejected', jsonLimitError(bytes));
    return this.#options.linesAtOnce && feed.adapt ? feed.adapt(record, arrival) : () => feed.push(record, arrival);
  }

  #count(outcome: Parameters<Feed['count']>[0], reason?: string): Admit {
    this.#feed.count(outcome);
    return () => reason;
  }
}
