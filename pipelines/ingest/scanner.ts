// Runs scans and imports one at a time, and then has the sessions that changed reconstructed.
import type { Intake } from '../../core/plugin/receiver.js';
import type { StoredSource } from '../../core/store/read/events.js';
import type { Store } from '../../core/store/store.js';
import { DebouncedJob } from '../../core/util/debounced-job.js';
import { messageOf } from '../../core/util/errors.js';
import { SerialQueue } from '../../core/util/serial-queue.js';
import type { ReconstructionScheduler } from '../reconstruct/scheduler.js';
import type { WiredReceiver, Wiring } from '../runtime/wiring.js';
import { applyExclusions } from './apply-exclusions.js';
import type { BatchWriter } from './batch-writer.js';
import type { IntakeOptions, OpenIntake } from './intake.js';
import { type RequestOptions, ScanLog, type ScanReport, type ScanScope } from './scan-report.js';

interface ScannerServices {
  store: Store;
  wiring: Wiring;
  writer: BatchWriter;
  scheduler: ReconstructionScheduler;
  openIntake: OpenIntake;
}

/** A scan is a long one if it has this much to read, or has lasted this long. */
const QUICK_SCAN = { bytes: 8 * 2 ** 20, ms: 5000 };

const follows = ({ receiver }: WiredReceiver): boolean => receiver.follows === true;

export class Scanner {
  readonly #services: ScannerServices;
  readonly #queue = new SerialQueue();
  readonly #following = new SerialQueue();
  #current: ScanLog | undefined;

  constructor(services: ScannerServices) {
    this.#services = services;
  }

  /** Has every receiver read what is new. */
  async scan(scope: ScanScope = {}): Promise<ScanReport> {
    if (this.#current) await this.#current.addWaiting(scope);
    return this.read(async (_, log) => {
      const waiting = this.#receivers((wired) => !follows(wired));
      let showing: Promise<void> | undefined;
      const stopJudging = this.#judgeWhileReading(log, () => showing);
      // An error is kept from the receiver, which would take it for a file's, and thrown below.
      log.runsRead = scope.onRuns && (() => (showing ??= this.#showRuns(waiting, log)).catch(() => undefined));
      await this.#scanWith(waiting, log).finally(stopJudging);
      await showing;
    }, scope);
  }

  scanOne(receiverId: string, scope: ScanScope): Promise<ScanReport> {
    return this.#run(scope, (log) =>
      this.#scanWith(
        this.#receivers(({ id }) => id === receiverId),
        log,
      ),
    );
  }

  /** Runs a reading of any kind, and then the receivers that follow on from it. */
  read(reading: (intake: Intake, log: ScanLog) => Promise<void>, scope: ScanScope = {}): Promise<ScanReport> {
    const { store, wiring, writer, openIntake } = this.#services;
    return this.#run(scope, async (log) => {
      if (await applyExclusions(store, wiring.routes)) await writer.refresh();
      try {
        await reading(openIntake(wiring.routes, { onOpen: (source) => log.sources.push(source) }), log);
      } finally {
        // What was read before a failure is kept.
        await writer.flush();
      }
      await this.#scanWith(this.#receivers(follows), log);
    });
  }

  /** Resolves once the runs reflect all that is stored. With `allowStale`, it waits for no long scan and no backlog. */
  waitForRuns({ allowStale }: RequestOptions = {}): Promise<void> {
    const { scheduler } = this.#services;
    const isScanLong = (): boolean =>
      this.#queue.busyMs > QUICK_SCAN.ms || (this.#current?.bytes ?? 0) > QUICK_SCAN.bytes;
    return allowStale ? scheduler.catchUpIfQuick(isScanLong) : scheduler.catchUp();
  }

  /** Runs a change to the store itself while nothing is scanned or reconstructed. Live events still arrive. */
  runExclusive<Result>(work: (refresh: () => Promise<void>) => Promise<Result>): Promise<Result> {
    const { writer, scheduler } = this.#services;
    return this.#queue.run(() =>
      scheduler.pause(async () => {
        await writer.flush();
        try {
          return await work(() => writer.refresh());
        } finally {
          await writer.refresh();
          writer.emit('stored', []);
          scheduler.emit('updated');
        }
      }),
    );
  }

  #run(scope: ScanScope, reading: (log: ScanLog) => Promise<void>): Promise<ScanReport> {
    return this.#queue.run(async () => {
      const log = (this.#current = new ScanLog(scope));
      try {
        await reading(log);
        const report = await log.commit();
        await this.#services.scheduler.reconstructPending(log.signal);
        return { ...report, interrupted: log.signal.aborted };
      } finally {
        this.#current = undefined;
      }
    });
  }

  #receivers(isDue: (wired: WiredReceiver) => boolean): WiredReceiver[] {
    return this.#services.wiring.receivers.filter(isDue);
  }

  /** Does the rest of a scan for what has been read so far, while one receiver waits with files that hold no runs. */
  async #showRuns(waiting: WiredReceiver[], log: ScanLog): Promise<void> {
    const { writer, scheduler } = this.#services;
    log.runsRead = undefined;
    await this.#scanWith(waiting, log);
    await writer.flush();
    await this.#followEarly(log);
    await scheduler.reconstructPending(log.signal);
    if (!log.signal.aborted && writer.lastError === undefined) await log.showRuns();
  }

  /** In a long scan, has the engine work on each batch while the next one is read. Returns the function that ends this. */
  #judgeWhileReading(log: ScanLog, showingRuns: () => Promise<void> | undefined): () => Promise<void> {
    const { writer, scheduler } = this.#services;
    let findingSkills: Promise<void> | undefined;
    const judge = async (): Promise<void> => {
      // Without the skills, every run would have to be judged again.
      await (findingSkills ??= this.#followEarly(log));
      // The same holds for the skills that are looked for before the runs are shown.
      await showingRuns();
      await scheduler.reconstructPending(log.signal, { whileReading: true });
    };
    // What fails here stays pending, so the end of the scan meets the error again and reports it.
    const job = new DebouncedJob(judge, 0, () => undefined);
    const onStored = (sources: readonly StoredSource[]): void => {
      // A hook's event may be stored first, and names none of the projects whose skills are wanted.
      if (log.bytes > QUICK_SCAN.bytes && sources.some(({ channel }) => channel === 'transcript')) job.request();
    };
    writer.on('stored', onStored);
    return () => {
      writer.off('stored', onStored);
      return job.stop();
    };
  }

  /** The receivers that follow will scan again at the end, and only then are their warnings sure. */
  #followEarly({ cwd, signal, sources }: ScanLog): Promise<void> {
    return this.#following.run(async () => {
      const early = new ScanLog({ cwd, signal });
      await this.#scanWith(this.#receivers(follows), early, { allowStale: true });
      sources.push(...early.sources);
    });
  }

  /** Takes each receiver off the list as its turn comes. */
  async #scanWith(waiting: WiredReceiver[], log: ScanLog, options: IntakeOptions = {}): Promise<void> {
    const { writer, openIntake } = this.#services;
    for (let next; (next = waiting.shift()); ) {
      const { id, receiver, routes } = next;
      if (log.signal.aborted) return;
      const { failure } = writer;
      try {
        await receiver.scan?.(openIntake(routes, { ...options, onOpen: (source) => log.sources.push(source) }), log);
      } catch (error) {
        log.skipped(`receiver ${id}`, messageOf(error));
      }
      // A receiver's own error stops no other receiver. The store's error stops them all.
      if (writer.failure !== failure) throw writer.failure?.error;
    }
  }
}
