// Fills in the periods without runs, which the overview leaves out and the chart's time axis needs.
import type { Overview, Period } from '../../../../core/analysis/overview.js';
import { type RunStatus, statusCounts } from '../../../../core/model/run-status.js';

export type Bucket = { start: number } & Record<RunStatus, number>;

const HOURS: Record<Exclude<Period, 'month'>, number> = { hour: 1, day: 24, week: 168 };
/** With fewer periods, one bar would fill the chart. */
const FEWEST = 12;

function shifted(time: number, period: Period, by: number): number {
  const date = new Date(time);
  return period === 'month' ? date.setUTCMonth(date.getUTCMonth() + by) : time + by * HOURS[period] * 3_600_000;
}

export function everyPeriod({ by_time, period }: Pick<Overview, 'by_time' | 'period'>): Bucket[] {
  const known = new Map(by_time.map((each) => [Date.parse(each.start), statusCounts(each)]));
  const [first, last] = [Math.min(...known.keys()), Math.max(...known.keys())];
  const buckets: Bucket[] = [];
  if (known.size === 0) return buckets;
  for (let start = last; start >= first || buckets.length < FEWEST; start = shifted(start, period, -1))
    buckets.push({ start, failed: 0, incomplete: 0, needs_review: 0, unchecked: 0, ok: 0, ...known.get(start) });
  return buckets.reverse();
}
