/** Background work that is asked for far more often than it need run. Requests that pile up become one run. */
export class DebouncedJob {
  readonly #work: () => Promise<void>;
  readonly #onError: (error: unknown) => void;
  readonly #delayMs: () => number;
  #timer: NodeJS.Timeout | undefined;
  #running: Promise<void> | undefined;
  #wanted = false;
  #stopped = false;

  constructor(work: () => Promise<void>, delayMs: number | (() => number), onError: (error: unknown) => void) {
    this.#work = work;
    this.#delayMs = typeof delayMs === 'number' ? () => delayMs : delayMs;
    this.#onError = onError;
  }

  request(delayMs = this.#delayMs()): void {
    this.#wanted = true;
    if (this.#stopped || this.#running || this.#timer) return;
    this.#timer = setTimeout(() => this.#run(), delayMs);
  }

  /** Resolves once the run under way, if any, has ended. */
  async stop(): Promise<void> {
    this.#stopped = true;
    clearTimeout(this.#timer);
    await this.#running;
  }

  #run(): void {
    this.#timer = undefined;
    this.#wanted = false;
    this.#running = this.#work()
      .catch(this.#onError)
      .finally(() => {
        this.#running = undefined;
        if (this.#wanted) this.request();
      });
  }
}
