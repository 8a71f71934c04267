const LONGEST_DELAY_MS = 2 ** 31 - 1;

/** A timer fires at once if it is set for more than about 24 days. */
export const timerDelay = (ms: number): number => Math.min(ms, LONGEST_DELAY_MS);
