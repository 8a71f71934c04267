// Reads files on worker threads, which leaves the main one to the store, the engine, hooks and the API.
import { on } from 'node:events';
import { Worker } from 'node:worker_threads';
import { causeOf } from '../../../core/util/errors.js';
import { packageFile } from '../../../core/util/package-files.js';
import type { LineFile } from '../../../core/plugin/receiver.js';
import { readErrorOf } from '../../../core/files/json-lines.js';
import type { SourceWriter } from '../source-writer.js';
import { type Assignment, type MoreTasks, type Report, type Task, type WorkerConfig, weightOf } from './protocol.js';

const READER = packageFile('dist/pipelines/ingest/workers/reader-main.js');
/** Nearly all that a thread makes is garbage by the next line. */
const LIMITS = { maxYoungGenerationSizeMb: 48 };
/** Enough to read on while the scan stores a batch, or reconstructs some sessions. */
const ROOM = 15_000;

const shared = (number: number): Int32Array => new Int32Array(new SharedArrayBuffer(4)).fill(number);

export interface Delegated {
  source: LineFile;
  task: Task;
  open(opened: NonNullable<Report['opened']>): SourceWriter;
}

type Progress = Delegated & { writer?: SourceWriter; ended?: boolean };

async function end(file: Progress, error: string | undefined): Promise<void> {
  file.ended = true;
  await file.source.onEnd(error);
}

/** Once a batch has been lost, no later one may move the file's checkpoint past it. */
async function apply({ bytes, rejections, opened, batch, end: last }: Report, file: Progress): Promise<void> {
  if (file.ended) return;
  const { source } = file;
  for (const [line, reason] of rejections) source.onRejected?.(line, reason);
  source.onBytes?.(bytes);
  try {
    if (opened) file.writer = file.open(opened);
    if (batch) await file.writer?.write(batch.redacted, batch.progress, batch.cursor);
    if (last) await end(file, last.error);
  } catch (error) {
    await end(file, readErrorOf(error, source.format));
  }
}

export class WorkerPool {
  readonly #files: Progress[] = [];
  readonly #workers: Worker[] = [];
  readonly #next = shared(0);
  readonly #signal: AbortSignal;
  readonly #outcomes: Promise<PromiseSettledResult<void>[]>;

  constructor(threads: number, configs: readonly WorkerConfig[], signal: AbortSignal) {
    this.#signal = signal;
    // Each thread has room of its own, since one that is stopped never gives back what it held.
    const start = (): Promise<void> => this.#follow({ configs, next: this.#next, room: shared(ROOM / threads) });
    this.#outcomes = Promise.allSettled(Array.from({ length: threads }, start));
  }

  add(delegated: readonly Delegated[]): void {
    for (const each of delegated) this.#files.push({ ...each });
    this.#send(delegated.map(({ task }) => task));
  }

  /** Resolves to the files that no thread took. One that a failed thread had begun says so, and awaits the next scan. */
  async finish(): Promise<LineFile[]> {
    this.#send(null);
    const failed = (await this.#outcomes).find((outcome) => outcome.status === 'rejected');
    const left = this.#files.splice(Atomics.load(this.#next, 0)).map(({ source }) => source);
    if (this.#signal.aborted) return left;
    const error = `a reading thread ended early${failed ? `: ${causeOf(failed.reason)}` : ''}`;
    for (const file of this.#files) if (!file.ended) await end(file, error);
    return left;
  }

  #send(tasks: MoreTasks): void {
    for (const worker of this.#workers) worker.postMessage(tasks);
  }

  async #follow(workerData: Assignment): Promise<void> {
    const { room } = workerData;
    // The flags of this process, such as a debugger's, are not for the thread.
    const worker = new Worker(READER, { workerData, execArgv: [], resourceLimits: LIMITS });
    this.#workers.push(worker);
    try {
      for await (const [report] of on(worker, 'message', { close: ['exit'] }) as AsyncIterable<[Report]>) {
        if (this.#signal.aborted) return;
        await apply(report, this.#files[report.task] as Progress);
        if (report.batch) Atomics.add(room, 0, weightOf(report.batch));
        Atomics.notify(room, 0);
      }
    } finally {
      await worker.terminate();
    }
  }
}
