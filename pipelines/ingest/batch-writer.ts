// Gathers what all sources hand over into batches, and stores one while the next one fills.
import { EventEmitter } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import type { Reader } from '../../core/store/db/connection.js';
import type { StoredSource } from '../../core/store/read/events.js';
import type { Store } from '../../core/store/store.js';
import { type Claim, claimKey } from '../../core/store/team/senders.js';
import { type Added, type Batch, append, emptyBatch, sizeOf } from '../../core/store/write/append.js';
import { type StoredCheckpoint, loadCheckpoints } from '../../core/store/write/checkpoints.js';
import { messageOf } from '../../core/util/errors.js';
import type { PipelineMetrics } from '../runtime/metrics.js';
import { CommitDelay } from './commit-delay.js';
import { RecentEvents } from './recent-events.js';
import { type Filtered, type Origin, SessionFilter } from './session-filter.js';

/** Much of what a batch costs does not depend on its size, but a live event waits for the batch that is being stored. */
const BATCH_EVENTS = { alone: 12_288, besideLive: 8192 };
const BUSY_BATCH_EVENTS = 32_768;
/** Half of the requests that the service holds at once, so that gathering never fills it. */
const MAX_WAITING = 64;

interface OpenBatch {
  batch: Batch;
  stored: Promise<Added>;
  /** How many callers of `flush` wait for it. */
  waiting: number;
  resolve(result: Promise<Added>): void;
}

interface SourceUpdate extends Origin {
  source: StoredSource;
  supersedes: string | undefined;
  checkpoint: StoredCheckpoint | undefined;
}

function newBatch(): OpenBatch {
  let resolve: OpenBatch['resolve'] = () => undefined;
  const stored = new Promise<Added>((given) => (resolve = given));
  // Those who need the result ask for it. A failure is also kept in `BatchWriter.failure`.
  stored.catch(() => undefined);
  return { batch: emptyBatch(), stored, waiting: 0, resolve };
}

const isEmpty = (batch: Batch): boolean => sizeOf(batch) === 0;

export class BatchWriter extends EventEmitter<{ stored: [sources: readonly StoredSource[]] }> {
  readonly filter = new SessionFilter();
  readonly recent = new RecentEvents();
  readonly delay = new CommitDelay();
  /** The latest failed write. A source that was opened before it has lost events, and must not checkpoint past them. */
  failure: { error: unknown } | undefined;
  /** The message of that failure, until a write succeeds. */
  lastError: string | undefined;
  takesLiveEvents = false;
  readonly #store: Store;
  readonly #metrics: PipelineMetrics;
  readonly #durable = new Map<string, StoredCheckpoint>();
  readonly #pending = new Map<string, StoredCheckpoint>();
  #filling = newBatch();
  #storing: Promise<void> | undefined;
  #lastSentAt = -Infinity;

  private constructor(store: Store, metrics: PipelineMetrics) {
    super();
    this.#store = store;
    this.#metrics = metrics;
  }

  static async create(store: Store, metrics: PipelineMetrics): Promise<BatchWriter> {
    const writer = new BatchWriter(store, metrics);
    await store.read((db) => writer.#load(db));
    return writer;
  }

  checkpoint(key: string): StoredCheckpoint | undefined {
    return this.#durable.get(key);
  }

  /** Unlike `checkpoint`, this one may still be lost. */
  latestCheckpoint(key: string): StoredCheckpoint | undefined {
    return this.#pending.get(key) ?? this.checkpoint(key);
  }

  /** Adds to the open batch, and returns the promise of its commit. Returns nothing if there was nothing to store. */
  add(
    { events, contexts = [], excluded, named }: Filtered,
    { source, format, sender, supersedes, checkpoint }: SourceUpdate,
  ): Promise<Added> | undefined {
    const { batch, stored } = this.#filling;
    const sizeBefore = sizeOf(batch);
    batch.events.add({ source_id: source.id, sender, mirrored: format.mirrors }, events);
    batch.sources.set(source.id, source);
    for (const session of excluded) batch.excluded.push(session);
    for (const context of contexts) batch.contexts.push({ ...context, sender });
    if (supersedes) batch.superseded.push(supersedes);
    if (checkpoint) for (const each of [batch.checkpoints, this.#pending]) each.set(checkpoint.key, checkpoint);
    if (sender !== undefined) {
      this.delay.noteSender(sender);
      let last: Claim | undefined;
      for (const { agent, session_id } of named) {
        if (last?.session_id === session_id && last.agent === agent) continue;
        last = { agent, session_id, sender };
        batch.claims.set(claimKey(last), last);
      }
    }
    return checkpoint || sizeOf(batch) > sizeBefore ? stored : undefined;
  }

  /** Catches up with a change that did not come through here, and then stores what was handed over before. */
  async refresh(): Promise<void> {
    // As a write, so that no batch is committed while it reads.
    await this.#store.write((db) => this.#load(db));
    await this.flush();
  }

  /** Starts to store a full batch. It waits only while the one before is still being stored. */
  async flushIfFull(): Promise<void> {
    const limit =
      this.delay.gatherMs > 0 ? BUSY_BATCH_EVENTS : BATCH_EVENTS[this.takesLiveEvents ? 'besideLive' : 'alone'];
    if (this.#filling.batch.events.length >= limit) await this.#send(this.#filling);
  }

  /** Waits until all that was handed over has been stored, or has failed. Callers that arrive together share one commit. */
  async flush(): Promise<void> {
    const due = this.#filling;
    const wait = this.#lastSentAt + this.delay.gatherMs - performance.now();
    if (wait > 0 && !isEmpty(due.batch) && ++due.waiting < MAX_WAITING)
      await Promise.race([sleep(wait), due.stored.catch(() => undefined)]);
    await this.#send(due);
    if (!isEmpty(due.batch)) await due.stored.catch(() => undefined);
  }

  async #load(db: Reader): Promise<void> {
    const checkpoints = await loadCheckpoints(db);
    this.recent.clear();
    this.#durable.clear();
    for (const checkpoint of checkpoints) this.#durable.set(checkpoint.key, checkpoint);
    await this.filter.load(db);
  }

  async #send(due: OpenBatch): Promise<void> {
    while (this.#storing && due === this.#filling) await this.#storing;
    if (due !== this.#filling || isEmpty(due.batch)) return;
    this.#filling = newBatch();
    this.#lastSentAt = performance.now();
    const result = this.#storeBatch(due.batch);
    due.resolve(result);
    const done = (): void => {
      this.#storing = undefined;
    };
    this.#storing = result.then(done, done);
  }

  async #storeBatch(batch: Batch): Promise<Added> {
    const began = performance.now();
    try {
      const added = await this.#store.write((db) => append(db, { ...batch, dropForgotten: this.filter.dropsSessions }));
      for (const [key, checkpoint] of batch.checkpoints) {
        this.#durable.set(key, checkpoint);
        if (this.#pending.get(key) === checkpoint) this.#pending.delete(key);
      }
      this.recent.add(batch.events.whollyNew(added));
      this.#metrics.add('store_commits', 1);
      this.#metrics.add('store_commit_seconds', (performance.now() - began) / 1000);
      for (const count of added.values()) this.#metrics.add('store_new_events', count);
      this.lastError = undefined;
      this.emit('stored', [...batch.sources.values()]);
      return added;
    } catch (error) {
      const following = this.#filling;
      this.failure = { error };
      this.lastError = messageOf(error);
      this.#metrics.add('store_failed_commits', 1);
      this.#filling = newBatch();
      this.#pending.clear();
      this.filter.undo([...batch.excluded, ...following.batch.excluded]);
      following.resolve(Promise.reject(error));
      throw error;
    }
  }
}
