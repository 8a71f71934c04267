import { setTimeout as sleep } from 'node:timers/promises';
import { ForgottenProjects } from '../core/privacy/forgotten.js';
import { type Added, type Batch, append, emptyBatch, sizeOf } from '../core/store/write/append.js';
import { type StoredCheckpoint, loadCheckpoints } from '../core/store/write/checkpoints.js';
import type { Reader } from '../core/store/db/connection.js';
import { loadExcludedKeys } from '../core/store/maintenance/erase.js';
import { loadForgottenProjects } from '../core/store/maintenance/forget.js';
import type { Store } from '../core/store/store.js';
import { Crowd } from './crowd.js';
import { Meter } from './runtime/metrics.js';

const BATCH_EVENTS = 8192;
const CROWDED_BATCH_EVENTS = 4 * BATCH_EVENTS;
/** Half of the requests that the service holds at once, so that gathering never fills it. */
const MAX_WAITING = 64;

/** A batch while it is being filled. */
export interface OpenBatch {
  readonly batch: Batch;
  readonly stored: Promise<Added>;
}

type Filling = OpenBatch & { waiting: number; settle(result: Promise<Added>): void };

function newBatch(): Filling {
  let settle: Filling['settle'] = () => undefined;
  const stored = new Promise<Added>((resolve) => {
    settle = resolve;
  });
  // Those who need the result ask for it. A failure is also kept in `Writer.failure`.
  stored.catch(() => undefined);
  return { batch: emptyBatch(), stored, waiting: 0, settle };
}

const isEmpty = (batch: Batch): boolean => sizeOf(batch) === 0;

/** Gathers what all feeds hand over into batches, and stores one while the next one fills. */
export class Writer {
  /** Only those that are durable. */
  readonly checkpoints = new Map<string, StoredCheckpoint>();
  /** The keys of the sessions that were excluded or forgotten. */
  readonly excluded = new Set<string>();
  forgottenProjects = new ForgottenProjects([]);
  /** How many events were turned away as forgotten. */
  refused = 0;
  /** The latest failed write. A feed that was opened before it has lost events, and must not checkpoint past them. */
  failure: { error: unknown } | undefined;
  readonly crowd = new Crowd();
  readonly meter = new Meter();
  onStored = (): void => undefined;
  readonly #store: Store;
  #filling = newBatch();
  #storing: Promise<void> | undefined;
  #lastSentAt = -Infinity;

  private constructor(store: Store) {
    this.#store = store;
  }

  static async over(store: Store): Promise<Writer> {
    const writer = new Writer(store);
    await store.read((db) => writer.#load(db));
    return writer;
  }

  /** Catches up with a change that did not come through here, and then stores what was handed over before. */
  async refresh(): Promise<void> {
    // As a write, so that no batch is committed while it reads.
    await this.#store.write((db) => this.#load(db));
    await this.flush();
  }

  get open(): OpenBatch {
    return this.#filling;
  }

  /** Starts to store a full batch. It waits only while the one before is still being stored. */
  async keepUp(): Promise<void> {
    const limit = this.crowd.gatherMs > 0 ? CROWDED_BATCH_EVENTS : BATCH_EVENTS;
    if (this.#filling.batch.events.length >= limit) await this.#send(this.#filling);
  }

  /** Waits until all that was handed over has been stored, or has failed. Callers that arrive together share one commit. */
  async flush(): Promise<void> {
    const due = this.#filling;
    const wait = this.#lastSentAt + this.crowd.gatherMs - performance.now();
    if (wait > 0 && !isEmpty(due.batch) && ++due.waiting < MAX_WAITING)
      await Promise.race([sleep(wait), due.stored.catch(() => undefined)]);
    await this.#send(due);
    if (!isEmpty(due.batch)) await due.stored.catch(() => undefined);
  }

  async #load(db: Reader): Promise<void> {
    const checkpoints = await loadCheckpoints(db);
    this.checkpoints.clear();
    for (const checkpoint of checkpoints) this.checkpoints.set(checkpoint.key, checkpoint);
    for (const key of await loadExcludedKeys(db)) this.excluded.add(key);
    this.forgottenProjects = new ForgottenProjects(await loadForgottenProjects(db));
  }

  async #send(due: Filling): Promise<void> {
    while (this.#storing && due === this.#filling) await this.#storing;
    if (due !== this.#filling || isEmpty(due.batch)) return;
    this.#filling = newBatch();
    this.#lastSentAt = performance.now();
    const result = this.#storeBatch(due.batch);
    due.settle(result);
    const done = (): void => {
      this.#storing = undefined;
    };
    this.#storing = result.then(done, done);
  }

  async #storeBatch(batch: Batch): Promise<Added> {
    const began = performance.now();
    try {
      const added = await this.#store.write((db) => append(db, { ...batch, screened: this.excluded.size > 0 }));
      for (const [key, checkpoint] of batch.checkpoints) this.checkpoints.set(key, checkpoint);
      this.meter.add('store_commits', 1);
      this.meter.add('store_commit_seconds', (performance.now() - began) / 1000);
      for (const count of added.values()) this.meter.add('store_new_events', count);
      this.onStored();
      return added;
    } catch (error) {
      const following = this.#filling;
      this.failure = { error };
      this.meter.add('store_failed_commits', 1);
      this.#filling = newBatch();
      for (const { key } of [...batch.excluded, ...following.batch.excluded]) this.excluded.delete(key);
      following.settle(Promise.reject(error));
      throw error;
    }
  }
}
