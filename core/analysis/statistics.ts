// Rates, medians and tests. Every interval is at 95%, by a method that holds for few runs and for rates near 0 or 1.
import jStat from 'jstat';

export const ALPHA = 0.05;
const Z = jStat.normal.inv(1 - ALPHA / 2, 0, 1);

export interface Estimate {
  value: number;
  low: number;
  high: number;
}

export interface Rate extends Estimate {
  count: number;
  of: number;
}

export interface Median {
  value: number;
  /** Null below six values, which are too few for an interval. */
  low: number | null;
  high: number | null;
  of: number;
}

/** With Wilson's score interval. Null when there is nothing to count. */
export function rate(count: number, of: number): Rate | null {
  if (of === 0) return null;
  const middle = (count + Z ** 2 / 2) / (of + Z ** 2);
  const reach = (Z * Math.sqrt((count * (of - count)) / of + Z ** 2 / 4)) / (of + Z ** 2);
  return {
    count,
    of,
    value: count / of,
    low: count === 0 ? 0 : middle - reach,
    high: count === of ? 1 : middle + reach,
  };
}

/** The difference between independent samples, with Newcombe's hybrid score interval. */
export function rateDifference(rate: Rate, base: Rate): Estimate {
  const value = rate.value - base.value;
  return {
    value,
    low: value - Math.hypot(rate.value - rate.low, base.high - base.value),
    high: value + Math.hypot(rate.high - rate.value, base.value - base.low),
  };
}

/**
 * The mean of paired differences between -1 and 1. The interval is Bonett and Price's, which adds one pair that was
 * won and one that was lost, so that a few pairs that all agree do not pass for certainty.
 */
export function pairedDifference(differences: readonly number[]): Estimate {
  const padded = [...differences, 1, -1];
  const [value, middle] = [jStat.mean(differences), jStat.mean(padded)];
  const reach = Z * Math.sqrt(jStat.variance(padded) / padded.length);
  return { value, low: Math.max(-1, middle - reach), high: Math.min(1, middle + reach) };
}

const atMostHeads = (heads: number, tosses: number): number =>
  heads >= tosses ? 1 : jStat.ibeta(0.5, tosses - heads, heads + 1);

/** The exact two-sided p-value. For pairs of single trials it is McNemar's exact test. */
export const signTest = (better: number, worse: number): number =>
  Math.min(1, 2 * atMostHeads(Math.min(better, worse), better + worse));

/** The interval is between two of the values themselves, so it assumes nothing of their distribution. */
export function median(values: readonly number[]): Median | null {
  const of = values.length;
  if (of === 0) return null;
  const sorted = values.toSorted((a, b) => a - b);
  let rank = Math.ceil((of - Z * Math.sqrt(of)) / 2) + 1;
  while (rank > 0 && atMostHeads(rank - 1, of) > ALPHA / 2) rank--;
  return { value: jStat.median(sorted), low: sorted[rank - 1] ?? null, high: sorted[of - rank] ?? null, of };
}

export const excludesZero = ({ low, high }: Estimate): boolean => low > 0 || high < 0;

export const percent = (share: number): string => `${Math.round(share * 100)}%`;

/** A difference of rates in percentage points, such as "+25 points (95% interval +4 to +43)". */
export function pointWords({ value, low, high }: Estimate): string {
  const signed = (share: number): string => {
    // A bound just off zero must not read as zero.
    const points = Math.abs(share * 100).toFixed(share !== 0 && Math.abs(share) < 0.005 ? 1 : 0);
    return share === 0 ? points : `${share < 0 ? '-' : '+'}${points}`;
  };
  return `${signed(value)} points (95% interval ${signed(low)} to ${signed(high)})`;
}
