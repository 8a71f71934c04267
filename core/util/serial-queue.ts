// Runs asynchronous tasks one after another.
export class SerialQueue {
  #last: Promise<unknown> = Promise.resolve();
  #began: number | undefined;

  get busyMs(): number {
    return this.#began === undefined ? 0 : performance.now() - this.#began;
  }

  run<Result>(task: () => Promise<Result>): Promise<Result> {
    const result = this.#last.then(() => {
      this.#began = performance.now();
      return task().finally(() => (this.#began = undefined));
    });
    this.#last = result.catch(() => undefined);
    return result;
  }
}
