import { randomUUID } from 'node:crypto';
import { stableId } from '../core/model/ids.js';
import type { Json } from '../core/util/json.js';
import type { Format } from '../core/plugin/adapter.js';
import type { Arrival, Continuity, Feed, Tally } from '../core/plugin/receiver.js';
import { Adaptation, type Standing, emptyTally, sumTallies } from '../core/privacy/record-processor.js';
import type { Redaction } from '../core/privacy/redaction.js';
import { type Added, sizeOf } from '../core/store/write/append.js';
import type { Source } from '../core/store/read/events.js';
import type { Packed } from '../core/store/write/packing.js';
import { type PackedAdapted, Screen, type ScreenOptions } from './screen.js';
import type { Writer } from './writer.js';

export interface FeedOptions extends ScreenOptions {
  uri: string;
  continuity: Continuity;
  hashPrompt: (prompt: string) => string;
}

/** What an `Adaptation` on another thread has put out since its last portion, and how far it has come. */
export type Portion = PackedAdapted & Standing;

export const checkpointKey = (format: Format<unknown>, uri: string): string => stableId(format.name, uri);

export const rulesOf = (format: Format<unknown>, redaction: Redaction): string =>
  `${format.version}/${redaction.digest}`;

/** One reading of one source: adapter, allow-list and redactors, then the writer. */
export class SourceFeed implements Feed {
  readonly resumed: boolean;
  readonly #options: FeedOptions;
  readonly #source: Source;
  readonly #adaptation: Adaptation;
  readonly #screen: Screen;
  readonly #earlier: Tally;
  readonly #failureAtStart: Writer['failure'];
  readonly #batches = new Set<Promise<Added>>();
  #supersedes: string | undefined;
  #metered = { records: 0, rejected: 0, unknown: 0 };

  constructor(options: FeedOptions) {
    const { format, uri, continuity, redaction, writer } = options;
    const key = checkpointKey(format, uri);
    const rules = rulesOf(format, redaction);
    const imported = typeof continuity === 'object' ? `${continuity.import_id}.${key}` : undefined;
    const last = imported ? undefined : writer.checkpoints.get(key);
    const same = continuity === 'new' ? undefined : last;
    const current = same?.rules === rules ? same : undefined;
    const saved = continuity === 'resume' ? current?.state : undefined;
    this.resumed = saved !== undefined;
    this.#options = options;
    this.#screen = new Screen(options);
    this.#earlier = (saved && current?.tally) ?? emptyTally();
    this.#supersedes = current ? undefined : same?.source_id;
    this.#failureAtStart = writer.failure;
    this.#adaptation = new Adaptation(
      format,
      saved ? structuredClone(saved.value) : format.begin(uri),
      redaction,
      options.hashPrompt,
    );
    this.#source = {
      id: imported ?? current?.source_id ?? stableId(key, rules, last ? randomUUID() : null),
      uri: redaction.text(uri),
      adapter: format.name,
      adapter_version: format.version,
      channel: format.channel,
    };
  }

  get sourceId(): string {
    return this.#source.id;
  }

  get uri(): string {
    return this.#options.uri;
  }

  get tally(): Tally {
    return this.#adaptation.tally;
  }

  push(record: unknown, arrival: Arrival): string | undefined {
    return this.#adaptation.push(record, arrival);
  }

  restore(adapted: unknown): string | undefined {
    return this.#adaptation.restore(adapted);
  }

  skips(lineStart: string): boolean {
    return this.#adaptation.skips(lineStart);
  }

  count(outcome: 'skipped' | 'blank' | 'rejected'): void {
    this.#adaptation.count(outcome);
  }

  advance(cursor?: Json): Promise<void> {
    const standing = this.#adaptation.standing(cursor !== undefined);
    return this.#handOver(cursor, standing, () => this.#screen.pass(this.#adaptation.take()));
  }

  /** As `advance`, for a source whose records are pushed on another thread. */
  adopt(portion: Portion, cursor: Json | undefined): Promise<void> {
    Object.assign(this.tally, portion.tally);
    return this.#handOver(cursor, portion, () => this.#screen.passPacked(portion));
  }

  async commit(): Promise<number> {
    const { writer } = this.#options;
    await writer.flush();
    // An open batch that stayed empty has nothing to wait for.
    const batches = [...this.#batches].filter((stored) => stored !== writer.open.stored);
    this.#batches.clear();
    return (await Promise.all(batches)).reduce((sum, added) => sum + (added.get(this.#source.id) ?? 0), 0);
  }

  async #handOver(cursor: Json | undefined, standing: Standing, take: () => Packed): Promise<void> {
    const { format, uri, redaction, writer, sender, continuity } = this.#options;
    if (writer.failure !== this.#failureAtStart) throw writer.failure?.error;
    const { batch, stored } = writer.open;
    const sizeBefore = sizeOf(batch);
    const events = take();
    this.#meter(events.length, standing);
    batch.events.add({ source_id: this.#source.id, sender, mirrored: format.mirrors }, events);
    batch.sources.set(this.#source.id, this.#source);
    if (this.#supersedes) batch.superseded.push(this.#supersedes);
    this.#supersedes = undefined;
    if (cursor !== undefined && typeof continuity === 'string') {
      const key = checkpointKey(format, uri);
      batch.checkpoints.set(key, {
        key,
        source_id: this.#source.id,
        adapter: format.name,
        rules: rulesOf(format, redaction),
        cursor,
        state: this.#screen.hasBarred ? undefined : standing.state,
        held_back: standing.heldBack || undefined,
        tally: sumTallies(this.#earlier, this.tally),
      });
    }
    if (sizeOf(batch) > sizeBefore || this.#screen.hasBarred || cursor !== undefined) this.#batches.add(stored);
    await writer.keepUp();
  }

  #meter(events: number, { pushed, tally }: Standing): void {
    const { format, writer } = this.#options;
    const before = this.#metered;
    writer.meter.add('redactor_passed_events', events, format.name);
    if (pushed.records === before.records) return;
    const unknown = Object.values(tally.unknown).reduce((sum, count) => sum + count, 0);
    writer.meter.add('adapter_records', pushed.records - before.records, format.name);
    writer.meter.add('adapter_rejected_records', pushed.rejected - before.rejected, format.name);
    writer.meter.add('adapter_unknown_records', unknown - before.unknown, format.name);
    this.#metered = { ...pushed, unknown };
  }
}
