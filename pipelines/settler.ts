// Knows whether the runs are behind the evidence, and lets one reconstruction go on at a time.
import { setTimeout as sleep } from 'node:timers/promises';
import { Queue } from '../core/util/serial-queue.js';
import type { Meter } from './runtime/metrics.js';
import { type SettleOptions, settle } from './reconstruct/pending-sessions.js';

const GLANCE_MS = 25;

export class Settler {
  readonly #options: Pick<SettleOptions, 'store' | 'routes' | 'log'>;
  readonly #meter: Meter;
  readonly #onSettled: () => void;
  readonly #queue = new Queue();
  /** An earlier process may have left sessions to reconstruct. */
  #behind = true;
  /** The engine is at work on more than a caller in a hurry would wait for. */
  #backlog = false;
  #settled: Promise<unknown> = Promise.resolve();

  constructor(options: Pick<SettleOptions, 'store' | 'routes' | 'log'>, meter: Meter, onSettled: () => void) {
    this.#options = options;
    this.#meter = meter;
    this.#onSettled = onSettled;
  }

  noteStored(): void {
    this.#behind = true;
  }

  /** Resolves to the number of sessions that were out of date. */
  settle(signal?: AbortSignal): Promise<number> {
    const settled = this.#queue.run(async () => {
      this.#behind = false;
      const began = performance.now();
      try {
        const sessions = await settle({
          ...this.#options,
          signal,
          onBacklog: () => void (this.#backlog = true),
          hasNews: () => this.#behind,
          onLive: this.#onSettled,
        });
        this.#meter.add('engine_sessions', sessions);
        this.#meter.add('engine_seconds', (performance.now() - began) / 1000);
        if (sessions > 0) this.#onSettled();
        this.#behind ||= signal?.aborted === true;
        return sessions;
      } catch (error) {
        this.#behind = true;
        throw error;
      } finally {
        this.#backlog = false;
      }
    });
    this.#settled = settled.catch(() => undefined);
    return settled;
  }

  /** Resolves once the runs reflect all that has been stored. */
  async catchUp(): Promise<void> {
    await (this.#behind ? this.settle() : this.#settled);
  }

  /** The same, but it gives up once there is a backlog, or other long work. */
  async catchUpIfQuick(isBusy: () => boolean): Promise<void> {
    const wouldTakeLong = (): boolean => this.#backlog || isBusy();
    if (wouldTakeLong()) return;
    const caughtUp = this.catchUp().then(() => true);
    while (!(await Promise.race([caughtUp, sleep(GLANCE_MS).then(wouldTakeLong)])));
  }

  /** Runs `work` while nothing is reconstructed. */
  pause<Result>(work: () => Promise<Result>): Promise<Result> {
    return this.#queue.run(work);
  }
}
