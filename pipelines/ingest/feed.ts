// The way in for every record: receiver -> adapter -> redactors -> store. Receivers push, and each line below is a stage.
import type { Format } from '../../core/plugin/adapter.js';
import { AdapterReader } from '../../core/plugin/adapter-reader.js';
import type { Arrival, Feed, Tally } from '../../core/plugin/receiver.js';
import { type ReadProgress, RecordProcessor, type Redacted } from '../../core/privacy/record-processor.js';
import type { Redaction } from '../../core/privacy/redaction.js';
import type { Json } from '../../core/util/json.js';

/** Takes what a feed has redacted: the store's writer, a worker's port to it, or the hook queue. */
export interface Sink {
  readonly sourceId?: string;
  write(redacted: Redacted, progress: ReadProgress, cursor: Json | undefined): Promise<void> | void;
  commit?(): Promise<number>;
}

export interface FeedOptions {
  format: Format<unknown>;
  uri: string;
  redaction: Redaction;
  hashPrompt: (prompt: string) => string;
  /** The adapter's state to go on from. Without one, the source is read from its start. */
  saved?: { value: unknown };
}

export class SourceFeed implements Feed {
  readonly uri: string;
  readonly sourceId: string;
  readonly resumed: boolean;
  readonly #adapter: AdapterReader;
  readonly #redactors: RecordProcessor;
  readonly #store: Sink;

  constructor({ format, uri, redaction, hashPrompt, saved }: FeedOptions, store: Sink) {
    this.uri = uri;
    this.sourceId = store.sourceId ?? uri;
    this.resumed = saved !== undefined;
    this.#adapter = new AdapterReader(format, saved ? structuredClone(saved.value) : format.begin(uri), hashPrompt);
    this.#redactors = new RecordProcessor(format, redaction);
    this.#store = store;
  }

  push(record: unknown, arrival: Arrival): string | undefined {
    return this.adapt(record, arrival)();
  }

  adapt(record: unknown, arrival: Arrival): () => string | undefined {
    const output = this.#adapter.read(record, arrival.position);
    return () => this.#redactors.admit(output, arrival);
  }

  async advance(cursor?: Json): Promise<void> {
    const state = cursor === undefined ? undefined : this.#redactors.storable(this.#adapter.state);
    await this.#store.write(this.#redactors.take(), this.#redactors.progress(state), cursor);
  }

  async commit(): Promise<number> {
    return (await this.#store.commit?.()) ?? 0;
  }

  get tally(): Tally {
    return this.#redactors.tally;
  }

  restore(redacted: unknown): string | undefined {
    return this.#redactors.restore(redacted);
  }

  skips(lineStart: string): boolean {
    return this.#adapter.skips(lineStart);
  }

  count(outcome: 'skipped' | 'blank' | 'rejected'): void {
    this.#redactors.count(outcome);
  }
}
