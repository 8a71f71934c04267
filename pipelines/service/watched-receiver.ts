// Has one receiver scan whenever something changes in its folders.
import { messageOf } from '../../core/util/errors.js';
import type { ScanReport } from '../ingest/scan-report.js';
import type { Runtime } from '../runtime/runtime.js';
import type { WiredReceiver } from '../runtime/wiring.js';
import { FolderWatch } from './folder-watch.js';
import { DebouncedJob } from '../../core/util/debounced-job.js';

type Parts = Pick<Runtime, 'openIntake' | 'scanner'>;

const GATHER_MS = 100;
/** A receiver may also depend on something that it does not have watched. */
const MOST_SKIPPED_SCANS = 9;

export class WatchedReceiver {
  readonly #runtime: Parts;
  readonly #wired: WiredReceiver;
  readonly #watch = new FolderWatch((changed) => this.#noticed(changed));
  readonly #job: DebouncedJob;
  readonly #onError: (error: unknown) => void;
  /** Undefined when anything may have changed. */
  #changed: Set<string> | undefined = new Set();
  /** How the folders looked before the last full scan. Undefined if something has to be tried again. */
  #surveyed: number | undefined;
  #skippedScans = 0;

  constructor(
    runtime: Parts,
    wired: WiredReceiver,
    signal: AbortSignal,
    listener: { report(report: ScanReport): void; error(error: unknown): void },
  ) {
    this.#runtime = runtime;
    this.#wired = wired;
    this.#onError = (error) => {
      this.forceFullScan();
      listener.error(error);
    };
    const scan = async (): Promise<void> => {
      const changed = (await this.refresh()) ? undefined : this.#changed;
      this.#changed = new Set();
      if (changed?.size === 0) return;
      if (changed === undefined) [this.#surveyed, this.#skippedScans] = [this.#watch.survey(), 0];
      const report = await runtime.scanner.scanOne(wired.id, { signal, changed });
      if (report.skipped.length > 0) this.forceFullScan();
      listener.report(report);
    };
    this.#job = new DebouncedJob(scan, GATHER_MS, this.#onError);
  }

  /** Call it before the first scan, so that nothing falls between that scan and the watch. */
  async start(): Promise<void> {
    await this.refresh();
    this.#surveyed = this.#watch.survey();
  }

  /** The next full scan is not skipped. */
  forceFullScan(): void {
    this.#surveyed = undefined;
  }

  /** Asks the receiver what to watch, and resolves to whether that has changed. */
  async refresh(): Promise<boolean> {
    const { id, receiver, routes } = this.#wired;
    try {
      return this.#watch.watch((await receiver.watches?.(this.#runtime.openIntake(routes))) ?? []);
    } catch (error) {
      this.#onError(new Error(`the receiver ${id} cannot watch: ${messageOf(error)}`));
      return false;
    }
  }

  /** Scans if the folders to watch have changed. */
  reconsider(): void {
    this.#job.request(0);
  }

  /** A full scan, unless its folders look as they did before the last one: looking costs far less. */
  scanAll(): void {
    const mayBeSpared = this.#surveyed !== undefined && this.#skippedScans++ < MOST_SKIPPED_SCANS;
    if (mayBeSpared && this.#watch.survey() === this.#surveyed) return;
    this.#changed = undefined;
    this.#job.request();
  }

  async stop(): Promise<void> {
    await this.#job.stop();
    this.#watch.close();
  }

  #noticed(changed: string): void {
    this.#changed?.add(changed);
    this.#job.request();
  }
}
