// Runs scans and imports one at a time, and then has the sessions that changed reconstructed.
import type { Intake } from '../../core/plugin/receiver.js';
import type { Store } from '../../core/store/store.js';
import { messageOf } from '../../core/util/errors.js';
import { SerialQueue } from '../../core/util/serial-queue.js';
import type { ReconstructionScheduler } from '../reconstruct/scheduler.js';
import type { WiredReceiver, Wiring } from '../runtime/wiring.js';
import { applyExclusions } from './apply-exclusions.js';
import type { BatchWriter } from './batch-writer.js';
import type { OpenIntake } from './intake.js';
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
  #current: ScanLog | undefined;

  constructor(services: ScannerServices) {
    this.#services = services;
  }

  /** Has every receiver read what is new. */
  scan(scope: ScanScope = {}): Promise<ScanReport> {
    return this.read((_, log) => this.#scanWith((wired) => !follows(wired), log), scope);
  }

  scanOne(receiverId: string, scope: ScanScope): Promise<ScanReport> {
    return this.#run(scope, (log) => this.#scanWith(({ id }) => id === receiverId, log));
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
      await this.#scanWith(follows, log);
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
          writer.emit('stored');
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

  async #scanWith(isDue: (wired: WiredReceiver) => boolean, log: ScanLog): Promise<void> {
    const { wiring, writer, openIntake } = this.#services;
    for (const { id, receiver, routes } of wiring.receivers.filter(isDue)) {
      if (log.signal.aborted) return;
      const { failure } = writer;
      try {
        await receiver.scan?.(openIntake(routes, { onOpen: (source) => log.sources.push(source) }), log);
      } catch (error) {
        log.skipped(`receiver ${id}`, messageOf(error));
      }
      // A receiver's own error stops no other receiver. The store's error stops them all.
      if (writer.failure !== failure) throw writer.failure?.error;
    }
  }
}
