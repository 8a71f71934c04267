// Shows rates, medians, meters and the changes between versions.
import type { ReactNode } from 'react';
import type { Median, Rate } from '../../../core/analysis/statistics.js';
import type { VersionChanges } from '../../../core/analysis/version-changes.js';
import { RUN_STATUSES, type Totals, statusCounts } from '../../../core/model/run-status.js';
import { plural } from '../../../core/util/lists.js';
import { capitalized, count, percent } from './format.js';
import { STATUS_LOOKS } from './marks.js';

/** A rate is always shown with its sample size and its 95% interval. */
export function RateCell({ rate, none = 'No finished run shows it' }: { rate: Rate | null; none?: string }): ReactNode {
  if (!rate) return <span className="dim">{none}</span>;
  return (
    <span className="rate">
      <strong className="number">{percent(rate.value)}</strong>
      <ShareMeter share={rate.value} />
      <span className="dim" title="The range is a 95% interval">
        {count(rate.count)} of {count(rate.of)} ({Math.round(rate.low * 100)}–{percent(rate.high)})
      </span>
    </span>
  );
}

export function MedianCell({ median, words }: { median: Median | null; words: (value: number) => string }): ReactNode {
  if (!median) return <span className="dim">Not known</span>;
  const { value, low, high, of } = median;
  return (
    <>
      <strong>{words(Math.round(value))}</strong>{' '}
      <span className="dim">
        in {plural(of, 'run')} {low !== null && high !== null && `(${words(low)} to ${words(high)})`}
      </span>
    </>
  );
}

export function changeWords({ expectations, files_added, files_removed, description }: VersionChanges): string[] {
  const words = [
    ...expectations.map(({ name, from, to }) =>
      to === null
        ? `“${capitalized(name)}” is no longer ${from}.`
        : `“${capitalized(name)}” is now ${to}${from ? `, and was ${from}` : ''}.`,
    ),
    ...(files_added.length > 0 ? [`Added ${files_added.join(', ')}.`] : []),
    ...(files_removed.length > 0 ? [`Removed ${files_removed.join(', ')}.`] : []),
    ...(description ? ['The description changed.'] : []),
  ];
  return words.length > 0 ? words : ['The same expectations, with other text in its files.'];
}

/** Failures come first in the bar, where their amounts are easiest to compare. */
export function StatusMeter({ totals }: { totals: Totals }): ReactNode {
  const counts = statusCounts(totals);
  const present = RUN_STATUSES.filter((status) => counts[status] > 0);
  const words = present.map((status) => `${STATUS_LOOKS[status].word}: ${count(counts[status])}`).join(', ');
  return (
    <span className="meter" role="img" aria-label={words || 'No runs'} title={words}>
      {present.map((status) => (
        <i key={status} className={STATUS_LOOKS[status].tone} style={{ flexGrow: counts[status] }} />
      ))}
    </span>
  );
}

/** `share` is from 0 to 1. */
export const ShareMeter = ({ share, tone = 'accent' }: { share: number; tone?: string }): ReactNode => (
  <span className="meter" aria-hidden>
    {share > 0 && <i className={tone} style={{ width: `${share * 100}%` }} />}
  </span>
);
