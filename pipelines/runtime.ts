// The running pipelines: receivers, adapters, redactors, the store, the engine, exporters, always in that order.
import { messageOf } from '../core/util/errors.js';
import { Queue } from '../core/util/serial-queue.js';
import type { Host, Logger } from '../core/plugin/host.js';
import type { Feed, Intake } from '../core/plugin/receiver.js';
import { promptHasher } from '../core/privacy/prompt-hash.js';
import { markAllPending } from '../core/store/write/findings.js';
import type { Store } from '../core/store/store.js';
import type { Config } from './config/config.js';
import { applyExclusions } from './exclusion.js';
import { Destination } from './export/destination.js';
import { type IntakeServices, RoutedIntake } from './ingest/intake.js';
import { SCAN_MEGABYTES, sparingMemory } from './memory.js';
import type { Meter } from './runtime/metrics.js';
import { ReadingLog, type ReadingReport, type ScanScope, type Watcher } from './ingest/scan-report.js';
import { pathsOf } from './runtime/plugin-services.js';
import { noteEngineChange } from './reconstruct/pending-sessions.js';
import { Settler } from './settler.js';
import { type Route, type Wiring, wire } from './runtime/wiring.js';
import { Writer } from './writer.js';

export interface RuntimeOptions {
  config: Config;
  store: Store;
  host: Host;
  log: Logger;
  clock?: () => number;
}

/** A reading is a long one if it has this much to read, or has lasted this long. */
const QUICK_READING = { bytes: 8 * 2 ** 20, ms: 5000 };

type Wired = Wiring['receivers'][number];

const follows = ({ receiver }: Wired): boolean => receiver.follows === true;

export class Runtime {
  readonly store: Store;
  readonly wiring: Wiring;
  readonly destinations: Destination[];
  readonly clock: () => number;
  readonly log: Logger;
  readonly meter: Meter;
  readonly host: Host;
  readonly config: Config;
  onStored = (): void => undefined;
  onSettled = (): void => undefined;
  readonly #services: IntakeServices;
  readonly #reading = new Queue();
  readonly #settler: Settler;
  #present: ReadingLog | undefined;

  private constructor(
    wiring: Wiring,
    services: IntakeServices,
    { log, host, config }: Pick<RuntimeOptions, 'log' | 'host' | 'config'>,
  ) {
    this.store = services.store;
    this.wiring = wiring;
    this.destinations = wiring.exporters.map((wired) => new Destination(this, wired));
    this.clock = services.clock;
    this.log = log;
    this.meter = services.writer.meter;
    this.host = host;
    this.config = config;
    this.#services = services;
    this.#settler = new Settler({ store: this.store, routes: wiring.routes, log }, this.meter, () => this.onSettled());
    services.writer.onStored = () => {
      this.#settler.noteStored();
      this.onStored();
    };
  }

  static async start({ config, store, host, log, clock = Date.now }: RuntimeOptions): Promise<Runtime> {
    const paths = pathsOf(host, config);
    const [wiring, writer] = await Promise.all([wire(config, { host, paths, clock, log, store }), Writer.over(store)]);
    await noteEngineChange({ store, routes: wiring.routes });
    return new Runtime(wiring, { store, writer, clock, hashPrompt: promptHasher(paths.state) }, { log, host, config });
  }

  intake(routes: readonly Route[] = this.wiring.routes, onOpen?: (feed: Feed) => void): Intake {
    return new RoutedIntake(routes, this.#services, onOpen);
  }

  /** How long senders' events are gathered before a commit. */
  get gatherMs(): number {
    return this.#services.writer.crowd.gatherMs;
  }

  intakeOf(sender: string | undefined, routes: readonly Route[]): Intake {
    return new RoutedIntake(routes, { ...this.#services, sender });
  }

  /** Has every receiver read what is new, and reconstructs the sessions that changed. */
  scan(scope: ScanScope = {}): Promise<ReadingReport> {
    return sparingMemory(SCAN_MEGABYTES, () =>
      this.read((_, log) => this.#scanWith((wired) => !follows(wired), log), scope),
    );
  }

  /** The same for one receiver. */
  scanOne(id: string, scope: ScanScope): Promise<ReadingReport> {
    return this.#logged(scope, async (log) => {
      await this.#scanWith((wired) => wired.id === id, log);
      return this.#finish(log);
    });
  }

  /** Runs a reading of any kind, then the receivers that follow on from it, then the engine. */
  read(reading: (intake: Intake, log: ReadingLog) => Promise<void>, watcher: ScanScope = {}): Promise<ReadingReport> {
    return this.#logged(watcher, async (log) => {
      await this.applyExclusions();
      try {
        await reading(
          this.intake(this.wiring.routes, (feed) => log.feeds.push(feed)),
          log,
        );
      } finally {
        // What was read before a failure is kept.
        await this.#services.writer.flush();
      }
      await this.#scanWith(follows, log);
      return this.#finish(log);
    });
  }

  /** Erases what the config newly excludes or hides. It comes before any reading, and before anything leaves. */
  applyExclusions(): Promise<void> {
    return applyExclusions({ store: this.store, routes: this.wiring.routes });
  }

  /** Resolves to the number of sessions that were out of date. */
  settle(signal?: AbortSignal): Promise<number> {
    return this.#settler.settle(signal);
  }

  /** Resolves once the runs reflect all that has been stored. In a hurry, it waits for no long scan and no backlog. */
  catchUp({ hurried }: Watcher = {}): Promise<void> {
    const isReadingLong = (): boolean =>
      this.#reading.busyMs > QUICK_READING.ms || (this.#present?.bytes ?? 0) > QUICK_READING.bytes;
    return hurried ? this.#settler.catchUpIfQuick(isReadingLong) : this.#settler.catchUp();
  }

  /** Runs a change to the store itself while nothing is scanned or reconstructed. Live events still arrive. */
  alone<Result>(work: (refresh: () => Promise<void>) => Promise<Result>): Promise<Result> {
    const { writer } = this.#services;
    return this.#reading.run(() =>
      this.#settler.pause(async () => {
        await writer.flush();
        try {
          return await work(() => writer.refresh());
        } finally {
          await writer.refresh();
          writer.onStored();
          this.onSettled();
        }
      }),
    );
  }

  /** How many events have been turned away as forgotten. */
  get refused(): number {
    return this.#services.writer.refused;
  }

  async rebuild(signal?: AbortSignal): Promise<number> {
    await this.store.write(markAllPending);
    return this.settle(signal);
  }

  #logged(scope: ScanScope, reading: (log: ReadingLog) => Promise<ReadingReport>): Promise<ReadingReport> {
    return this.#reading.run(() => {
      const log = (this.#present = new ReadingLog(scope));
      return reading(log).finally(() => (this.#present = undefined));
    });
  }

  async #finish(log: ReadingLog): Promise<ReadingReport> {
    const report = await log.commit();
    await this.settle(log.signal);
    return { ...report, interrupted: log.signal.aborted };
  }

  async #scanWith(isDue: (wired: Wired) => boolean, log: ReadingLog): Promise<void> {
    const { writer } = this.#services;
    for (const { id, receiver, routes } of this.wiring.receivers.filter(isDue)) {
      if (log.signal.aborted) return;
      const { failure } = writer;
      try {
        await receiver.scan?.(
          this.intake(routes, (feed) => log.feeds.push(feed)),
          log,
        );
      } catch (error) {
        log.skipped(`receiver ${id}`, messageOf(error));
      }
      // A receiver's own fault stops no other. The store's stops them all.
      if (writer.failure !== failure) throw writer.failure?.error;
    }
  }
}
