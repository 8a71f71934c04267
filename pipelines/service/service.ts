// The pipelines, kept running: receivers listen, folders are watched, and runs are kept current and exported.
import { messageOf } from '../../core/util/errors.js';
import type { HttpRoute } from '../../core/plugin/http.js';
import type { Intake } from '../../core/plugin/receiver.js';
import { projectsDigest } from '../../core/store/read/changes.js';
import type { ScanReport } from '../ingest/scan-report.js';
import type { WiredReceiver } from '../runtime/wiring.js';
import type { Runtime } from '../runtime/runtime.js';
import { ChangeFeed } from './change-feed.js';
import { exportJobFor } from './export-jobs.js';
import { applyExclusions } from '../ingest/apply-exclusions.js';
import { ConfigWatch } from './config-watch.js';
import { DebouncedJob } from '../../core/util/debounced-job.js';
import { retentionJob } from './retention.js';
import { WatchedReceiver } from './watched-receiver.js';

const RECONSTRUCT_MS = 40;
/** On a busy server, a session that keeps growing is reconstructed less often. A query still waits for the latest. */
const COMMITS_PER_RECONSTRUCTION = 4;
/** Watches can miss a change: on a network drive, past the system's limit, or after a sleep. */
const FULL_SCAN_MS = 120_000;
const CONFIG_CHECK_MS = 1000;
const REMEMBERED_WARNINGS = 1000;

export class Service {
  readonly runtime: Runtime;
  readonly changes: ChangeFeed;
  readonly configWatch: ConfigWatch;
  readonly startedAt = Date.now();
  firstScan: Promise<void> = Promise.resolve();
  scanning = true;
  readonly #stopping = new AbortController();
  readonly #reconstruction = new DebouncedJob(
    () => this.#reconstruct(),
    () => RECONSTRUCT_MS + COMMITS_PER_RECONSTRUCTION * this.runtime.writer.delay.gatherMs,
    (error) => this.#warn(messageOf(error)),
  );
  readonly #exporting: DebouncedJob[];
  readonly #retention: DebouncedJob;
  readonly #watched: WatchedReceiver[];
  readonly #warned = new Set<string>();
  #following: Promise<void> | undefined;
  #fullScans: NodeJS.Timeout | undefined;
  #configChecks: NodeJS.Timeout | undefined;
  readonly #redacting = new DebouncedJob(
    () => this.#applyRedactors(),
    0,
    (error) => this.#warn(messageOf(error)),
  );
  #projects = '0';

  constructor(runtime: Runtime) {
    this.runtime = runtime;
    this.changes = new ChangeFeed(runtime.store);
    this.configWatch = new ConfigWatch(runtime, () => this.#redacting.request());
    this.#exporting = runtime.destinations.map((destination) => exportJobFor(destination, runtime, this.signal));
    this.#retention = retentionJob(runtime, (error) => this.#warn(`retention failed: ${messageOf(error)}`));
    const listener = {
      report: (report: ScanReport) => this.#scanned(report),
      error: (error: unknown) => this.#warn(messageOf(error)),
    };
    this.#watched = runtime.wiring.receivers
      .filter(({ receiver }) => receiver.scan !== undefined)
      .map((wired) => new WatchedReceiver(runtime, wired, this.signal, listener));
  }

  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  get routes(): { route: HttpRoute; intakeOf: (sender: string | undefined) => Intake }[] {
    const { runtime } = this;
    return runtime.wiring.receivers.flatMap(({ receiver, routes }) =>
      (receiver.routes ?? []).map((route) => ({
        route,
        intakeOf: (sender: string | undefined) => runtime.openIntake(routes, { sender }),
      })),
    );
  }

  /** Resolves once the receivers listen. The first scan goes on beside them. */
  async start(): Promise<void> {
    const { runtime } = this;
    runtime.writer.takesLiveEvents = true;
    runtime.writer.on('stored', () => this.#reconstruction.request());
    runtime.scheduler.on('updated', () => {
      this.changes.announce();
      for (const job of this.#exporting) job.request();
    });
    this.#following = this.#tellFollowers(await this.changes.now()).catch((error: unknown) =>
      this.#warn(messageOf(error)),
    );
    await this.#eachReceiver(({ receiver, routes }) => receiver.start?.(runtime.openIntake(routes)));
    this.firstScan = this.#scanFirst();
    this.#configChecks = setInterval(() => void this.configWatch.check().catch(() => undefined), CONFIG_CHECK_MS);
    this.#fullScans = setInterval(() => {
      for (const watched of this.#watched) watched.scanAll();
    }, FULL_SCAN_MS);
  }

  /** Receivers stop first, so that all that was acknowledged is stored. The caller closes the store. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    clearInterval(this.#fullScans);
    clearInterval(this.#configChecks);
    await this.#eachReceiver(({ receiver }) => receiver.stop?.());
    await this.firstScan;
    await Promise.all(
      [...this.#watched, this.#reconstruction, ...this.#exporting, this.#retention, this.#redacting].map((part) =>
        part.stop(),
      ),
    );
    await this.#following;
  }

  async #scanFirst(): Promise<void> {
    let whole = false;
    try {
      for (const watched of this.#watched) await watched.start();
      const report = await this.runtime.scanner.scan({ signal: this.signal, onRuns: () => this.changes.announce() });
      this.#scanned(report);
      whole = report.skipped.length === 0;
      for (const job of this.#exporting) job.request();
    } catch (error) {
      this.#warn(`the first scan failed: ${messageOf(error)}`);
    }
    if (!whole) for (const watched of this.#watched) watched.forceFullScan();
    this.scanning = false;
    // Only now, or the old part of a session that is still being read would pass for an old session.
    if (!this.signal.aborted) this.#retention.request(0);
  }

  /** Erases what is now excluded, and reads the session files again under the new rules. */
  async #applyRedactors(): Promise<void> {
    this.runtime.log.info('the redactors have changed, and are applied');
    await this.runtime.scanner.runExclusive(() => applyExclusions(this.runtime.store, this.runtime.wiring.routes));
    this.#scanned(await this.runtime.scanner.scan({ signal: this.signal }));
  }

  async #reconstruct(): Promise<void> {
    await this.runtime.scheduler.reconstructPending(this.signal);
    // A new project brings skill folders of its own.
    const projects = await this.runtime.store.read(projectsDigest);
    if (projects !== this.#projects) for (const watched of this.#watched) watched.reconsider();
    this.#projects = projects;
  }

  async #tellFollowers(from: Awaited<ReturnType<ChangeFeed['now']>>): Promise<void> {
    if (!this.runtime.wiring.receivers.some(({ receiver }) => receiver.follow !== undefined)) return;
    for await (const page of this.changes.follow(from, { events: false, signal: this.signal })) {
      // A sender's runs happened on another disk.
      const runs = page.flatMap((change) => ('run' in change && change.run.sender === undefined ? change.run : []));
      await this.#eachReceiver(({ receiver, routes }) => receiver.follow?.(runs, this.runtime.openIntake(routes)));
    }
  }

  /** One receiver's failure is reported by name, and stops no other. */
  async #eachReceiver(work: (wired: WiredReceiver) => Promise<void> | undefined): Promise<void> {
    for (const wired of this.runtime.wiring.receivers) {
      try {
        await work(wired);
      } catch (error) {
        this.#warn(`the receiver ${wired.id} failed: ${messageOf(error)}`);
      }
    }
  }

  #scanned({ skipped, rejections }: ScanReport): void {
    for (const { file, reason } of skipped) this.#warn(`skipped ${file}: ${reason}`);
    for (const { file, line, reason } of rejections) this.#warn(`${file}:${line}: ${reason}`);
  }

  /** Each scan meets the same errors again, and the log need not. */
  #warn(message: string): void {
    if (this.#warned.has(message)) return;
    if (this.#warned.size >= REMEMBERED_WARNINGS) this.#warned.clear();
    this.#warned.add(message);
    this.runtime.log.warn(message);
  }
}
