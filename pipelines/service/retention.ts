import { plural } from '../../core/util/lists.js';
import { prune } from '../maintenance/prune.js';
import { rewriteIfDue } from '../maintenance/compact.js';
import type { Runtime } from '../runtime.js';
import { Job } from './debounced-job.js';

const EVERY_MS = 86_400_000;
/** A timer stands still while the machine sleeps, so the clock is asked instead. */
const LOOK_MS = 600_000;

/** Applies `retention_days` when the service starts, and then once a day. */
export class Retention {
  readonly #runtime: Runtime;
  readonly #job: Job;
  #appliedAt = -Infinity;

  constructor(runtime: Runtime, onError: (error: unknown) => void, lookMs = LOOK_MS) {
    this.#runtime = runtime;
    this.#job = new Job(() => this.#apply(), lookMs, onError);
  }

  start(): void {
    this.#job.request(0);
  }

  stop(): Promise<void> {
    return this.#job.stop();
  }

  async #apply(): Promise<void> {
    const runtime = this.#runtime;
    this.#job.request();
    if (Math.abs(runtime.clock() - this.#appliedAt) < EVERY_MS) return;
    if (runtime.config.retention_days === undefined) await runtime.alone(() => rewriteIfDue(runtime.store));
    else {
      const { sessions, before } = await prune(runtime, {});
      if (sessions > 0) runtime.log.info(`removed ${plural(sessions, 'session')} that ended before ${before}`);
    }
    this.#appliedAt = runtime.clock();
  }
}
