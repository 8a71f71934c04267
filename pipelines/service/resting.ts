// A workstation's service is idle nearly all day. Neither V8 nor DuckDB gives back what a burst of work took unless told.
import fs from 'node:fs';
import type { Store } from '../../core/store/store.js';
import { Job } from './debounced-job.js';

const LOOK_MS = 2000;
/** Less CPU than this between two looks is no work. */
const QUIET_MICROSECONDS = 20_000;
const LOOKS_AFTER_WRITES = 10;
const MEGABYTE = 1e6;

type Resting = Pick<Store, 'dropCaches' | 'file'>;

interface Step {
  /** Whether it must wait until the store has not been written for a while. */
  afterWrites?: boolean;
  above: number;
  /** What the process must have grown by, for the step to be worth taking again. */
  growth: number;
  take(store: Resting): Promise<void>;
}

/** Only the inspector's collection also shrinks the heap. A session within the process opens no port. */
async function collectGarbage(): Promise<void> {
  if (!process.features.inspector) return;
  const session = new (await import('node:inspector/promises')).Session();
  session.connect();
  await session.post('HeapProfiler.collectGarbage').finally(() => setImmediate(() => session.disconnect()));
}

const logBytes = ({ file }: Resting): number => fs.statSync(`${file}.wal`, { throwIfNoEntry: false })?.size ?? 0;

const STEPS: readonly Step[] = [
  { above: 0, growth: 8 * MEGABYTE, take: collectGarbage },
  // Folding the log into the file costs more, and an agent that has just paused will soon add to it.
  { afterWrites: true, above: 185 * MEGABYTE, growth: 2 * MEGABYTE, take: (store) => store.dropCaches() },
];

export function restWhenIdle(store: Resting, onError: (error: unknown) => void): Pick<Job, 'stop'> {
  /** The least memory since each step was last taken. */
  const lows = new Map<Step, number>();
  let before = process.cpuUsage();
  let log = { bytes: 0, looks: 0 };
  const look = async (): Promise<void> => {
    job.request();
    const { user, system } = process.cpuUsage(before);
    const bytes = logBytes(store);
    log = { bytes, looks: bytes === log.bytes ? log.looks + 1 : 0 };
    const [quiet, writing] = [user + system < QUIET_MICROSECONDS, bytes > 0 && log.looks < LOOKS_AFTER_WRITES];
    for (const step of STEPS) {
      const now = process.memoryUsage.rss();
      const low = Math.min(lows.get(step) ?? 0, now);
      const due = quiet && !(step.afterWrites && writing) && now > Math.max(step.above, low + step.growth);
      lows.set(step, due ? now : low);
      if (due) await step.take(store);
    }
    before = process.cpuUsage();
  };
  const job = new Job(look, LOOK_MS, onError);
  job.request();
  return job;
}
