// An in-memory store for the receiver contract test. Any write can be made to fail.
import type { Json } from '../util/json.js';
import type { Adapter, Format } from '../plugin/adapter.js';
import type { Continuity, Feed, Intake } from '../plugin/receiver.js';
import { AdapterTrial } from './run-adapter.js';
import { stored } from './assertions.js';

export interface Outage {
  /** The write that fails, counted from 0. All later ones fail too, until `restart`. */
  at: number;
  /** Whether what was handed over is stored at once, as when a batch is full, or only by a commit. */
  eager: boolean;
}

export class MemoryStore {
  /** The ids of the events, and the paths of the skills, that are durable. */
  readonly kept = new Set<string>();
  writes = 0;
  readonly #checkpoints = new Map<string, { cursor: Json; state: unknown }>();
  #pending: (() => void)[] = [];
  #outage: Outage | undefined;

  constructor(outage?: Outage) {
    this.#outage = outage;
  }

  /** As after a crash: what was not committed is gone. */
  restart(): void {
    this.#pending = [];
    this.#outage = undefined;
  }

  commit(): Promise<number> {
    return this.#write(() => undefined, true);
  }

  intake(adapters: readonly Adapter[]): Intake {
    return {
      adapters,
      checkpoint: (format, uri) => {
        const last = this.#checkpoints.get(`${format.name} ${uri}`);
        return last && { cursor: stored(last.cursor), outdated: false };
      },
      open: (format, uri, continuity) => this.#open(format, uri, continuity),
      projects: () => Promise.resolve([]),
      catalog: async (_, skills) => {
        await this.#write(() => skills.forEach(({ path }) => this.kept.add(path)), true);
      },
    };
  }

  async #write(change: () => void, commit: boolean): Promise<number> {
    // A real write takes time, so that a receiver that does not wait for it runs ahead.
    await new Promise(setImmediate);
    if (this.writes++ >= (this.#outage?.at ?? Infinity)) throw new Error('the store failed');
    const before = this.kept.size;
    this.#pending.push(change);
    if (commit || this.#outage?.eager) for (const apply of this.#pending.splice(0)) apply();
    return this.kept.size - before;
  }

  #open(format: Format<unknown>, uri: string, continuity: Continuity): Feed {
    const key = `${format.name} ${uri}`;
    const last = continuity === 'resume' ? this.#checkpoints.get(key) : undefined;
    const state = last ? stored(last.state) : format.begin(uri);
    const trial = new AdapterTrial(format, state);
    return {
      sourceId: key,
      uri,
      resumed: last !== undefined,
      tally: trial.tally,
      push: (record, arrival) => trial.push(record, arrival),
      restore: (adapted) => trial.restore(adapted),
      skips: (lineStart) => trial.adapter.skips(lineStart),
      count: (outcome) => trial.count(outcome),
      advance: async (cursor) => {
        const { events } = trial.take();
        const checkpoint = stored({ cursor, state });
        await this.#write(() => {
          for (const { id } of events) this.kept.add(id);
          if (cursor !== undefined) this.#checkpoints.set(key, checkpoint);
        }, false);
      },
      commit: () => this.commit(),
    };
  }
}
