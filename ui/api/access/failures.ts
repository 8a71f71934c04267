// Limits the wrong tokens that one address may try in a minute.
const WINDOW_MS = 60_000;
const MAX_FAILURES = 10;
const MAX_ADDRESSES = 100_000;

export class FailureLimiter {
  readonly #clock: () => number;
  readonly #counts = new Map<string, number>();
  #since = -Infinity;

  constructor(clock = () => performance.now()) {
    this.#clock = clock;
  }

  /** Counts a failure. Past the limit, returns the seconds to wait. */
  add(address: string): number | undefined {
    const now = this.#clock();
    if (now - this.#since >= WINDOW_MS) {
      this.#counts.clear();
      this.#since = now;
    }
    const count = (this.#counts.get(address) ?? (this.#counts.size < MAX_ADDRESSES ? 0 : MAX_FAILURES)) + 1;
    if (count > MAX_FAILURES) return Math.ceil((this.#since + WINDOW_MS - now) / 1000);
    this.#counts.set(address, count);
    return undefined;
  }
}
