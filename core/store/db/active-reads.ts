// Tracks the reads in progress, so that the store's file can be swapped while there are none.
import { setTimeout as sleep } from 'node:timers/promises';
import type { DuckDBConnection } from '@duckdb/node-api';
import { UserError } from '../../util/errors.js';

const GRACE_MS = 3000;
const GIVE_UP_MS = 30_000;
const POLL_MS = 20;

export class ActiveReads {
  readonly #open = new Set<{ connection?: DuckDBConnection }>();
  #paused: Promise<unknown> | undefined;

  /** `read` reports its connection, by which it can be interrupted. */
  async admit<Result>(read: (onConnect: (connection: DuckDBConnection) => void) => Promise<Result>): Promise<Result> {
    while (this.#paused) await this.#paused;
    const reader: { connection?: DuckDBConnection } = {};
    this.#open.add(reader);
    try {
      return await read((connection) => void (reader.connection = connection));
    } finally {
      this.#open.delete(reader);
    }
  }

  /** Runs `work` once the current reads have ended. A long query is interrupted, and new reads wait. */
  pause(work: () => Promise<void>): Promise<void> {
    const done = this.#drain()
      .then(work)
      .finally(() => (this.#paused = undefined));
    this.#paused = done.catch(() => undefined);
    return done;
  }

  async #drain(): Promise<void> {
    const began = performance.now();
    while (this.#open.size > 0) {
      const waited = performance.now() - began;
      if (waited > GIVE_UP_MS) throw new UserError('A query on the store would not end.', 'Run `sri restart`.');
      if (waited > GRACE_MS) for (const { connection } of this.#open) connection?.interrupt();
      await sleep(POLL_MS);
    }
  }
}
