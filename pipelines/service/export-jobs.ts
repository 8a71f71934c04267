// Exports in the background, a job for each destination, so that a dead backend slows nothing else.
import { messageOf } from '../../core/util/errors.js';
import type { Destination } from '../export/destination.js';
import type { Runtime } from '../runtime/runtime.js';
import { DebouncedJob } from '../../core/util/debounced-job.js';

const GATHER_MS = 1000;
/** Timers stand still while a machine sleeps. */
const LONGEST_WAIT_MS = 60_000;

export function exportJobFor(
  destination: Destination,
  { log, clock }: Pick<Runtime, 'log' | 'clock'>,
  signal: AbortSignal,
): DebouncedJob {
  let alarm: NodeJS.Timeout | undefined;
  let failing = false;
  const wakeIn = (ms: number): void => {
    clearTimeout(alarm);
    alarm = setTimeout(() => job.request(0), Math.max(0, Math.min(ms, LONGEST_WAIT_MS))).unref();
  };
  const work = async (): Promise<void> => {
    wakeIn(LONGEST_WAIT_MS);
    const { exporter, runs, events, rejected, error } = await destination.sendInBackground(signal);
    const sent = events ?? runs;
    if (signal.aborted) return;
    // An outage is two lines in the log, however long it lasts.
    if (error !== null && !failing) log.warn(`the exporter ${exporter} failed, and will be tried again: ${error}`);
    if (error === null && sent > 0 && failing) log.info(`the exporter ${exporter} works again`);
    if (error !== null || sent > 0) failing = error !== null;
    if (rejected > 0) log.warn(`the backend of the exporter ${exporter} rejected ${rejected} of the items sent`);
    wakeIn((await destination.nextDueAt()) - clock());
  };
  const job = new DebouncedJob(work, GATHER_MS, (error) => log.warn(messageOf(error)));
  return job;
}
