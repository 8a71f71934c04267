// Formats rates and medians, always with a sample size or an interval, and the changes between versions.
import { type Median, type Rate, percent } from '../../../core/analysis/statistics.js';
import type { ExpectationChange, VersionChanges } from '../../../core/analysis/version-changes.js';
import { wrap } from '../terminal.js';

export const FIGURES_LEGEND =
  'In brackets: the 95% interval. Incomplete runs count in no rate, and unchecked ones not in the ok rate.';

export const rateWords = (rate: Rate | null): string =>
  rate
    ? `${rate.count}/${rate.of} ${percent(rate.value)} [${percent(rate.low).slice(0, -1)}–${percent(rate.high).slice(0, -1)}]`
    : '';

export const tokenWords = (count: number): string =>
  count.toLocaleString('en-US', { notation: 'compact', maximumSignificantDigits: 3 });

export function medianWords(median: Median | null, words: (value: number) => string): string {
  if (!median) return '';
  const { value, low, high, of } = median;
  return `${words(value)} ${low === null || high === null ? `(of ${of})` : `[${words(low)}–${words(high)}]`}`;
}

function changeWords({ name, from, to }: ExpectationChange): string {
  if (from === null) return `+ ${name} (${to})`;
  return to === null ? `- ${name} (${from})` : `~ ${name}: was ${from}, now ${to}`;
}

export function changeLines({ expectations, files_added, files_removed, description }: VersionChanges): string[] {
  const unnamed = (files: string[]): string[] =>
    files.filter((file) => !expectations.some(({ target }) => target === file));
  const lines = [
    ...expectations.map(changeWords),
    ...unnamed(files_added).map((file) => `+ file ${file}`),
    ...unnamed(files_removed).map((file) => `- file ${file}`),
    ...(description ? ['~ the description'] : []),
  ];
  return (lines.length > 0 ? lines : ['The text or a bundled file changed, and no expectation did.']).map((line) =>
    wrap(line, '  '),
  );
}
