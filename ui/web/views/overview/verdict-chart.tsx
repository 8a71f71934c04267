// The overview's bar chart of verdicts over time. Loaded lazily, as the chart library is large.
import type { ReactNode } from 'react';
import { Bar, BarChart, CartesianGrid, Tooltip, XAxis, YAxis } from 'recharts';
import type { Overview, Period } from '../../../../core/analysis/overview.js';
import { RUN_STATUSES } from '../../../../core/model/run-status.js';
import { count } from '../../parts/format.js';
import { Mark, STATUS_LOOKS } from '../../parts/marks.js';
import { type Bucket, everyPeriod } from './periods.js';

const DAY = { month: 'short', day: 'numeric', timeZone: 'UTC' } as const;
const FORMATS: Record<Period, Intl.DateTimeFormatOptions> = {
  hour: { weekday: 'short', hour: '2-digit', minute: '2-digit', hourCycle: 'h23' },
  day: DAY,
  week: DAY,
  month: { month: 'short', year: 'numeric', timeZone: 'UTC' },
};

const AXIS = { tickLine: false, axisLine: false, tick: { fill: 'var(--dim)', fontSize: 12 } };
const COMPACT = new Intl.NumberFormat('en-US', { notation: 'compact' });

export default function VerdictChart({ overview }: { overview: Overview }): ReactNode {
  const dates = new Intl.DateTimeFormat(undefined, FORMATS[overview.period]);
  const tip = (bucket: Bucket | undefined): ReactNode =>
    bucket && (
      <div className="tip">
        <strong>{dates.format(bucket.start)}</strong>
        {RUN_STATUSES.map((status) => (
          <div key={status}>
            <Mark look={STATUS_LOOKS[status]} /> {count(bucket[status])}
          </div>
        ))}
      </div>
    );
  return (
    <>
      <BarChart
        responsive
        width="100%"
        height={168}
        data={everyPeriod(overview)}
        margin={{ top: 8, right: 16, bottom: 0, left: 0 }}
        barCategoryGap="16%"
        aria-label="Runs in each period, by verdict"
      >
        <CartesianGrid vertical={false} stroke="var(--line)" />
        <XAxis {...AXIS} dataKey="start" minTickGap={32} tickFormatter={(start: number) => dates.format(start)} />
        <YAxis {...AXIS} width={42} allowDecimals={false} tickFormatter={(runs: number) => COMPACT.format(runs)} />
        <Tooltip
          cursor={{ fill: 'var(--hover)' }}
          isAnimationActive={false}
          content={({ payload }) => tip(payload[0]?.payload as Bucket | undefined)}
        />
        {RUN_STATUSES.map((status) => (
          <Bar
            key={status}
            dataKey={status}
            stackId="runs"
            fill={`var(--${STATUS_LOOKS[status].tone}-fill)`}
            isAnimationActive={false}
          />
        ))}
      </BarChart>
      <div className="legend">
        {RUN_STATUSES.map((status) => (
          <span key={status} className={STATUS_LOOKS[status].tone}>
            {STATUS_LOOKS[status].word}
          </span>
        ))}
      </div>
    </>
  );
}
