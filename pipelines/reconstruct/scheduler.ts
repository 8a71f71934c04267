// Knows whether the runs are behind the evidence, and lets one reconstruction go on at a time.
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Logger } from '../../core/plugin/host.js';
import type { Store } from '../../core/store/store.js';
import { markAllPending } from '../../core/store/write/findings.js';
import { SerialQueue } from '../../core/util/serial-queue.js';
import type { BatchWriter } from '../ingest/batch-writer.js';
import type { PipelineMetrics } from '../runtime/metrics.js';
import type { Wiring } from '../runtime/wiring.js';
import { reconstructPending } from './pending-sessions.js';

const POLL_MS = 25;

interface SchedulerServices {
  store: Store;
  wiring: Wiring;
  log: Logger;
  metrics: PipelineMetrics;
  writer: BatchWriter;
}

export class ReconstructionScheduler extends EventEmitter<{ updated: [] }> {
  readonly #services: SchedulerServices;
  readonly #queue = new SerialQueue();
  /** An earlier process may have left sessions to reconstruct. */
  #behind = true;
  /** The engine is at work on more than a query would wait for. */
  #backlog = false;
  #finished: Promise<unknown> = Promise.resolve();

  constructor(services: SchedulerServices) {
    super();
    this.#services = services;
    services.writer.on('stored', () => (this.#behind = true));
  }

  async rebuild(signal?: AbortSignal): Promise<number> {
    await this.#services.store.write(markAllPending);
    return this.reconstructPending(signal);
  }

  /** Resolves to the number of sessions that were out of date. */
  reconstructPending(signal?: AbortSignal, { whileReading = false } = {}): Promise<number> {
    const { store, wiring, log, metrics, writer } = this.#services;
    const finished = this.#queue.run(async () => {
      this.#behind = false;
      const began = performance.now();
      try {
        const sessions = await reconstructPending({
          store,
          recent: writer.recent,
          routes: wiring.routes,
          log,
          signal,
          whileReading,
          onBacklog: () => void (this.#backlog = true),
          storedSince: () => this.#behind,
          onLive: () => this.emit('updated'),
        });
        metrics.add('engine_sessions', sessions);
        metrics.add('engine_seconds', (performance.now() - began) / 1000);
        if (sessions > 0) this.emit('updated');
        this.#behind ||= whileReading || signal?.aborted === true;
        return sessions;
      } catch (error) {
        this.#behind = true;
        throw error;
      } finally {
        this.#backlog = false;
      }
    });
    this.#finished = finished.catch(() => undefined);
    return finished;
  }

  /** Resolves once the runs reflect all that has been stored. */
  async catchUp(): Promise<void> {
    await (this.#behind ? this.reconstructPending() : this.#finished);
  }

  /** As `catchUp`, but gives up once there is a backlog, or other long work. */
  async catchUpIfQuick(isBusy: () => boolean): Promise<void> {
    const wouldTakeLong = (): boolean => this.#backlog || isBusy();
    if (wouldTakeLong()) return;
    const caughtUp = this.catchUp().then(() => true);
    while (!(await Promise.race([caughtUp, sleep(POLL_MS).then(wouldTakeLong)])));
  }

  /** Runs `work` while nothing is reconstructed. */
  pause<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue.run(work);
  }
}
