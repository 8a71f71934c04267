// Remote users' SQL. Each query has a process of its own, on a copy of the store, so that none can stop collection.
import { UserError } from '../../../core/util/errors.js';
import { timerDelay } from '../../../core/util/timers.js';
import { DEFAULT_TIMEOUT_MS, type SqlOptions, type SqlResult, withSqlSlot } from '../../../core/store/read/user-sql.js';
import type { Runtime } from '../../runtime/runtime.js';
import { inChild } from './child.js';
import { Snapshots } from './snapshots.js';

type Parts = Pick<Runtime, 'store' | 'scanner'>;

const DEFAULT_MEGABYTES = 1024;
/** For the process to start and open the copy. Some work cannot be interrupted, so past this it is killed. */
const GRACE_MS = 10_000;

export class IsolatedSql {
  readonly #runtime: Parts;
  readonly #megabytes: number;
  readonly #snapshots: Snapshots;

  /** `stopping` is aborted before `discard` is called for the last time. */
  constructor(runtime: Parts, stopping: AbortSignal, megabytes = DEFAULT_MEGABYTES) {
    this.#runtime = runtime;
    this.#megabytes = megabytes;
    this.#snapshots = new Snapshots(runtime.store, stopping);
  }

  run({ sql, ...options }: { sql: string } & SqlOptions, signal: AbortSignal): Promise<SqlResult> {
    return withSqlSlot(async () => {
      signal.throwIfAborted();
      await this.#runtime.scanner.waitForRuns({ allowStale: true });
      return this.#snapshots.use((file) => this.#query(file, sql, options, signal));
    });
  }

  /** Deletes the copy, as soon as no query reads it. */
  discard(): Promise<void> {
    return this.#snapshots.discard();
  }

  async #query(file: string, sql: string, options: SqlOptions, signal: AbortSignal): Promise<SqlResult> {
    const { timeout_ms = DEFAULT_TIMEOUT_MS } = options;
    const megabytes = this.#megabytes;
    const late = new AbortController();
    const timer = setTimeout(() => late.abort(), timerDelay(timeout_ms + GRACE_MS));
    const json = await inChild({ file, sql, options, megabytes }, AbortSignal.any([signal, late.signal])).finally(() =>
      clearTimeout(timer),
    );
    if (json !== undefined) return JSON.parse(json) as SqlResult;
    signal.throwIfAborted();
    if (late.signal.aborted) throw new UserError(`The query was stopped after ${timeout_ms / 1000} s.`, 'Narrow it.');
    throw new UserError(
      `The query was stopped at ${megabytes} MB of memory.`,
      "Narrow it, or raise the service's --sql-memory.",
    );
  }
}
