// Caps timer delays, since Node fires a timer at once if it is set for more than about 24 days.
const LONGEST_DELAY_MS = 2 ** 31 - 1;

export const timerDelay = (ms: number): number => Math.min(ms, LONGEST_DELAY_MS);
