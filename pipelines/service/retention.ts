// Applies `retention_days` when the service starts, and then once a day.
import { plural } from '../../core/util/lists.js';
import { prune } from '../maintenance/prune.js';
import { rewriteIfDue } from '../maintenance/compact.js';
import type { Runtime } from '../runtime/runtime.js';
import { DebouncedJob } from '../../core/util/debounced-job.js';

type Parts = Pick<Runtime, 'config' | 'log' | 'clock' | 'store' | 'scheduler' | 'scanner'>;

const EVERY_MS = 86_400_000;
/** A timer stands still while the machine sleeps, so the clock is asked instead. */
const LOOK_MS = 600_000;

/** The job begins with its first `request`, and then keeps itself going. */
export function retentionJob(runtime: Parts, onError: (error: unknown) => void, lookMs = LOOK_MS): DebouncedJob {
  let appliedAt = -Infinity;
  const apply = async (): Promise<void> => {
    job.request();
    if (Math.abs(runtime.clock() - appliedAt) < EVERY_MS) return;
    if (runtime.config.retention_days === undefined)
      await runtime.scanner.runExclusive(() => rewriteIfDue(runtime.store));
    else {
      const { sessions, before } = await prune(runtime, {});
      if (sessions > 0) runtime.log.info(`removed ${plural(sessions, 'session')} that ended before ${before}`);
    }
    appliedAt = runtime.clock();
  };
  const job = new DebouncedJob(apply, lookMs, onError);
  return job;
}
