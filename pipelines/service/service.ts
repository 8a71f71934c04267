// The pipelines, kept running: receivers listen, folders are watched, and runs are kept current and exported.
import { messageOf } from '../../core/util/errors.js';
import type { HttpRoute } from '../../core/plugin/http.js';
import type { Intake } from '../../core/plugin/receiver.js';
import { projectsDigest } from '../../core/store/read/changes.js';
import type { ReadingReport } from '../ingest/scan-report.js';
import type { Runtime } from '../runtime.js';
import { Changes } from './change-feed.js';
import { Exporting } from './export-jobs.js';
import { Job } from './debounced-job.js';
import { Retention } from './retention.js';
import { WatchedReceiver } from './watched-receiver.js';

const SETTLE_MS = 40;
/** On a busy server, a session that keeps growing is reconstructed less often. A query still waits for the latest. */
const COMMITS_TO_A_SETTLING = 4;
/** Watches can miss a change: on a network drive, past the system's limit, or after a sleep. */
const FULL_SCAN_MS = 120_000;
const REMEMBERED_WARNINGS = 1000;

export class Service {
  readonly runtime: Runtime;
  readonly changes: Changes;
  readonly startedAt = Date.now();
  /** Resolves when the first scan has ended. */
  firstScan: Promise<void> = Promise.resolve();
  scanning = true;
  readonly #stopping = new AbortController();
  readonly #settling = new Job(
    () => this.#settle(),
    () => SETTLE_MS + COMMITS_TO_A_SETTLING * this.runtime.gatherMs,
    (error) => this.#warn(messageOf(error)),
  );
  readonly #exporting: Exporting;
  readonly #retention: Retention;
  readonly #watched: WatchedReceiver[];
  readonly #warned = new Set<string>();
  #following: Promise<void> | undefined;
  #fullScans: NodeJS.Timeout | undefined;
  #projects = '0';

  constructor(runtime: Runtime) {
    this.runtime = runtime;
    this.changes = new Changes(runtime.store);
    this.#exporting = new Exporting(runtime, this.signal);
    this.#retention = new Retention(runtime, (error) => this.#warn(`retention failed: ${messageOf(error)}`));
    const told = {
      report: (report: ReadingReport) => this.#scanned(report),
      error: (error: unknown) => this.#warn(messageOf(error)),
    };
    this.#watched = runtime.wiring.receivers
      .filter(({ receiver }) => receiver.scan !== undefined)
      .map((wired) => new WatchedReceiver(runtime, wired, this.signal, told));
  }

  get signal(): AbortSignal {
    return this.#stopping.signal;
  }

  get routes(): { route: HttpRoute; intakeOf: (sender: string | undefined) => Intake }[] {
    const { runtime } = this;
    return runtime.wiring.receivers.flatMap(({ receiver, routes }) =>
      (receiver.routes ?? []).map((route) => ({
        route,
        intakeOf: (sender: string | undefined) => runtime.intakeOf(sender, routes),
      })),
    );
  }

  /** Resolves once the receivers listen. The first scan goes on beside them. */
  async start(): Promise<void> {
    const { runtime } = this;
    runtime.onStored = () => this.#settling.request();
    runtime.onSettled = () => {
      this.changes.announce();
      this.#exporting.request();
    };
    this.#following = this.#tellFollowers(await this.changes.now()).catch((error: unknown) =>
      this.#warn(messageOf(error)),
    );
    await this.#eachReceiver(({ receiver, routes }) => receiver.start?.(runtime.intake(routes)));
    this.firstScan = this.#scanFirst();
    this.#fullScans = setInterval(() => {
      for (const watched of this.#watched) watched.scanAll();
    }, FULL_SCAN_MS);
  }

  /** Receivers stop first, so that all that was acknowledged is stored. The caller closes the store. */
  async stop(): Promise<void> {
    this.#stopping.abort();
    clearInterval(this.#fullScans);
    await this.#eachReceiver(({ receiver }) => receiver.stop?.());
    await this.firstScan;
    await Promise.all([...this.#watched, this.#settling, this.#exporting, this.#retention].map((part) => part.stop()));
    await this.#following;
  }

  async #scanFirst(): Promise<void> {
    let whole = false;
    try {
      for (const watched of this.#watched) await watched.start();
      const report = await this.runtime.scan({ signal: this.signal });
      this.#scanned(report);
      whole = report.skipped.length === 0;
      this.#exporting.request();
    } catch (error) {
      this.#warn(`the first scan failed: ${messageOf(error)}`);
    }
    if (!whole) for (const watched of this.#watched) watched.doubt();
    this.scanning = false;
    // Only now, or the old part of a session that is still being read would pass for an old session.
    if (!this.signal.aborted) this.#retention.start();
  }

  async #settle(): Promise<void> {
    await this.runtime.settle(this.signal);
    // A new project brings skill folders of its own.
    const projects = await this.runtime.store.read(projectsDigest);
    if (projects !== this.#projects) for (const watched of this.#watched) watched.reconsider();
    this.#projects = projects;
  }

  async #tellFollowers(from: Awaited<ReturnType<Changes['now']>>): Promise<void> {
    if (!this.runtime.wiring.receivers.some(({ receiver }) => receiver.follow !== undefined)) return;
    for await (const page of this.changes.follow(from, { events: false, signal: this.signal })) {
      // A sender's runs happened on another disk.
      const runs = page.flatMap((change) => ('run' in change && change.run.sender === undefined ? change.run : []));
      await this.#eachReceiver(({ receiver, routes }) => receiver.follow?.(runs, this.runtime.intake(routes)));
    }
  }

  /** One receiver's failure is reported by name, and stops no other. */
  async #eachReceiver(
    work: (wired: Runtime['wiring']['receivers'][number]) => Promise<void> | undefined,
  ): Promise<void> {
    for (const wired of this.runtime.wiring.receivers) {
      try {
        await work(wired);
      } catch (error) {
        this.#warn(`the receiver ${wired.id} failed: ${messageOf(error)}`);
      }
    }
  }

  #scanned({ skipped, rejections }: ReadingReport): void {
    for (const { file, reason } of skipped) this.#warn(`skipped ${file}: ${reason}`);
    for (const { file, line, reason } of rejections) this.#warn(`${file}:${line}: ${reason}`);
  }

  /** Each scan meets the same faults again, and the log need not. */
  #warn(message: string): void {
    if (this.#warned.has(message)) return;
    if (this.#warned.size >= REMEMBERED_WARNINGS) this.#warned.clear();
    this.#warned.add(message);
    this.runtime.log.warn(message);
  }
}
