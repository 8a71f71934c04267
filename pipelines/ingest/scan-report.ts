import { type Feed, type ScanObserver, type Tally, fileOf } from '../../core/plugin/receiver.js';
import { emptyTally, sumTallies } from '../../core/privacy/record-processor.js';

const SHOWN_REJECTIONS = 20;

/** What a scan or an import read. */
export interface ReadingReport extends Tally {
  /** Files with something new in them. */
  files: number;
  new_events: number;
  searched: { agent: string; folder: string; files: number }[];
  skipped: { file: string; reason: string }[];
  /** The first few of the rejected records. */
  rejections: { file: string; line: number; reason: string }[];
  interrupted: boolean;
}

export interface Watcher {
  /** A query answers from the runs as they stand, rather than wait for long work. */
  hurried?: boolean;
  signal?: AbortSignal;
  /** The command's standard input, for a request that reads it. */
  input?: AsyncIterable<Buffer>;
  progress?(doneBytes: number, totalBytes: number): void;
}

export type ScanScope = Watcher & Pick<ScanObserver, 'changed' | 'cwd'>;

/** Collects what receivers report, and what their feeds count. */
export class ReadingLog implements ScanObserver {
  readonly signal: AbortSignal;
  readonly changed: ReadonlySet<string> | undefined;
  readonly cwd: string | undefined;
  readonly feeds: Feed[] = [];
  /** How much there is to read, as far as is known. */
  bytes = 0;
  readonly #watcher: Watcher;
  readonly #notes: Pick<ReadingReport, 'searched' | 'skipped' | 'rejections'> = {
    searched: [],
    skipped: [],
    rejections: [],
  };

  constructor(watcher: ScanScope) {
    this.changed = watcher.changed;
    this.cwd = watcher.cwd;
    this.#watcher = watcher;
    this.signal = watcher.signal ?? new AbortController().signal;
  }

  searched(agent: string, folder: string, files: number): void {
    this.#notes.searched.push({ agent, folder, files });
  }

  progress(doneBytes: number, totalBytes: number): void {
    this.bytes = Math.max(this.bytes, doneBytes, totalBytes);
    this.#watcher.progress?.(doneBytes, totalBytes);
  }

  skipped(file: string, reason: string): void {
    this.#notes.skipped.push({ file, reason });
  }

  rejected(file: string, line: number, reason: string): void {
    if (this.#notes.rejections.length < SHOWN_REJECTIONS) this.#notes.rejections.push({ file, line, reason });
  }

  /** Resolves once all that was read is durable. */
  async commit(): Promise<ReadingReport> {
    let added = 0;
    for (const feed of this.feeds) added += await feed.commit();
    const tally = this.feeds.reduce((sum, feed) => sumTallies(sum, feed.tally), emptyTally());
    const files = new Set(this.feeds.map((feed) => fileOf(feed.uri))).size;
    return { files, ...tally, new_events: added, ...this.#notes, interrupted: this.signal.aborted };
  }
}
