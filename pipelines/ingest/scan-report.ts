// Collects what receivers report during a scan or an import, and what their feeds count.
import { type Feed, type ScanObserver, type Tally, fileOf } from '../../core/plugin/receiver.js';
import { emptyTally, sumTallies } from '../../core/privacy/record-processor.js';

const SHOWN_REJECTIONS = 20;

export interface ScanReport extends Tally {
  /** Files with something new in them. */
  files: number;
  new_events: number;
  searched: { agent: string; folder: string; files: number }[];
  skipped: { file: string; reason: string }[];
  /** The first few of the rejected records. */
  rejections: { file: string; line: number; reason: string }[];
  interrupted: boolean;
}

export interface RequestOptions {
  /** A query answers from the runs as they stand, rather than wait for long work. */
  allowStale?: boolean;
  signal?: AbortSignal;
  /** The command's standard input, for a request that reads it. */
  input?: AsyncIterable<Buffer>;
  progress?(doneBytes: number, totalBytes: number): void;
  /** Has a long scan read first the files that may hold runs. It is called once those are judged, and the scan then goes on. */
  onRuns?(this: void): Promise<void> | void;
}

export type ScanScope = RequestOptions & Pick<ScanObserver, 'changed' | 'cwd'>;

export type ScannedSource = Pick<Feed, 'uri' | 'tally' | 'commit'>;

export class ScanLog implements ScanObserver {
  readonly signal: AbortSignal;
  readonly changed: ReadonlySet<string> | undefined;
  readonly cwd: string | undefined;
  readonly sources: ScannedSource[] = [];
  /** How much there is to read, as far as is known. */
  bytes = 0;
  runsRead: ScanObserver['runsRead'];
  /** The request that began the scan, and then those that wait behind it. */
  readonly #requests: RequestOptions[];
  #hasShownRuns = false;
  readonly #notes: Pick<ScanReport, 'searched' | 'skipped' | 'rejections'> = {
    searched: [],
    skipped: [],
    rejections: [],
  };

  constructor(scope: ScanScope) {
    this.changed = scope.changed;
    this.cwd = scope.cwd;
    this.#requests = [scope];
    this.signal = scope.signal ?? new AbortController().signal;
  }

  searched(agent: string, folder: string, files: number): void {
    this.#notes.searched.push({ agent, folder, files });
  }

  progress(doneBytes: number, totalBytes: number): void {
    this.bytes = Math.max(this.bytes, doneBytes, totalBytes);
    for (const request of this.#requests) request.progress?.(doneBytes, totalBytes);
  }

  /** Tells a request that waits behind this scan of its progress and of its runs. */
  async addWaiting(request: RequestOptions): Promise<void> {
    this.#requests.push(request);
    if (this.#hasShownRuns) await request.onRuns?.();
  }

  async showRuns(): Promise<void> {
    this.#hasShownRuns = true;
    await Promise.all(this.#requests.map(async ({ onRuns }) => onRuns?.()));
  }

  skipped(file: string, reason: string): void {
    this.#notes.skipped.push({ file, reason });
  }

  rejected(file: string, line: number, reason: string): void {
    if (this.#notes.rejections.length < SHOWN_REJECTIONS) this.#notes.rejections.push({ file, line, reason });
  }

  /** Resolves once all that was read is durable. */
  async commit(): Promise<ScanReport> {
    let added = 0;
    for (const source of this.sources) added += await source.commit();
    const tally = this.sources.reduce((sum, { tally: own }) => sumTallies(sum, own), emptyTally());
    const files = new Set(this.sources.map(({ uri }) => fileOf(uri))).size;
    return { files, ...tally, new_events: added, ...this.#notes, interrupted: this.signal.aborted };
  }
}
