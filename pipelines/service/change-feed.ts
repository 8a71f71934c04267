// Streams new events and changed runs to `sri tail`, the web app and receivers that follow.
import { randomUUID } from 'node:crypto';
import type { Event } from '../../core/model/event.js';
import type { Run } from '../../core/model/run.js';
import { type StorePosition, currentPosition, eventsAfter } from '../../core/store/read/changes.js';
import { runsAfter } from '../../core/store/read/runs.js';
import type { Store } from '../../core/store/store.js';

const PAGE = 500;

export type Change = { event: Event; record: number } | { run: Run; revision: number };

/** Tells any number of followers that the store has changed. Each reads on from its own place, at its own pace. */
export class ChangeFeed {
  /** Differs after every change. A position may not: a removal need not move it. */
  stamp = randomUUID();
  readonly #store: Store;
  readonly #wakers = new Set<() => void>();

  constructor(store: Store) {
    this.#store = store;
  }

  announce(): void {
    this.stamp = randomUUID();
    for (const wake of this.#wakers) wake();
  }

  now(): Promise<StorePosition> {
    return this.#store.read(currentPosition);
  }

  /** Yields at once, and then whenever the store has changed since the last time, until the signal is aborted. */
  async *wakings(signal: AbortSignal): AsyncGenerator<void> {
    let behind = true;
    let resume = (): void => undefined;
    const wake = (): void => {
      behind = true;
      resume();
    };
    this.#wakers.add(wake);
    signal.addEventListener('abort', wake);
    try {
      while (!signal.aborted) {
        if (!behind) await new Promise<void>((resolve) => (resume = resolve));
        if (signal.aborted) return;
        behind = false;
        yield;
      }
    } finally {
      this.#wakers.delete(wake);
      signal.removeEventListener('abort', wake);
    }
  }

  /** Pages of what follows `from`, until the signal is aborted. Nothing is buffered for a slow follower. */
  async *follow(
    from: StorePosition,
    { events, signal }: { events: boolean; signal: AbortSignal },
  ): AsyncGenerator<Change[]> {
    let { record, revision } = from;
    for await (const _ of this.wakings(signal)) {
      for (let more = true; more && !signal.aborted; ) {
        const [stored, runs] = await this.#store.read(async (db) => {
          const page = events ? await eventsAfter(db, record, PAGE) : [];
          // A run is told after the events that it was made from.
          return [page, page.length < PAGE ? await runsAfter(db, revision, PAGE) : []] as const;
        });
        record = stored.at(-1)?.record ?? record;
        revision = runs.at(-1)?.revision ?? revision;
        more = stored.length === PAGE || runs.length === PAGE;
        if (stored.length + runs.length > 0) yield [...stored, ...runs];
      }
    }
  }
}
