// Hands what was read from one source to the batch writer, with the source's identity and its next checkpoint.
import { randomUUID } from 'node:crypto';
import { stableId } from '../../core/model/ids.js';
import type { Continuity, Tally } from '../../core/plugin/receiver.js';
import { type ReadProgress, emptyTally, sumTallies } from '../../core/privacy/record-processor.js';
import type { StoredSource } from '../../core/store/read/events.js';
import type { Added } from '../../core/store/write/append.js';
import type { StoredCheckpoint } from '../../core/store/write/checkpoints.js';
import type { Json } from '../../core/util/json.js';
import type { PipelineMetrics } from '../runtime/metrics.js';
import type { BatchWriter } from './batch-writer.js';
import type { Sink } from './feed.js';
import { checkpointKey, rulesOf } from './resume-point.js';
import type { Origin, Unfiltered } from './session-filter.js';

export interface SourceOptions extends Origin {
  uri: string;
  continuity: Continuity;
  resumed: boolean;
}

export class SourceWriter implements Sink {
  readonly uri: string;
  /** Of this reading, as of its last write. */
  tally = emptyTally();
  readonly #options: SourceOptions;
  readonly #writer: BatchWriter;
  readonly #metrics: PipelineMetrics;
  readonly #source: StoredSource;
  readonly #checkpoint: Pick<StoredCheckpoint, 'key' | 'rules' | 'adapter' | 'source_id'>;
  readonly #earlierTally: Tally;
  readonly #failureAtStart: BatchWriter['failure'];
  readonly #batches = new Set<Promise<Added>>();
  /** The source that was read under other rules, whose events give way to these. */
  #supersedes: string | undefined;
  #droppedAny = false;
  #counted = { records: 0, rejected: 0, unknown: 0 };

  constructor(options: SourceOptions, writer: BatchWriter, metrics: PipelineMetrics) {
    const { format, uri, continuity, redaction, resumed } = options;
    const [key, rules] = [checkpointKey(format, uri), rulesOf(format, redaction)];
    const appends = continuity === 'append';
    const imported = typeof continuity === 'object' ? `${continuity.import_id}.${key}` : undefined;
    const last = imported ? undefined : appends ? writer.latestCheckpoint(key) : writer.checkpoint(key);
    const same = continuity === 'new' ? undefined : last;
    const current = same?.rules === rules ? same : undefined;
    const id = imported ?? current?.source_id ?? stableId(key, rules, last ? randomUUID() : null);
    this.uri = uri;
    this.#options = options;
    this.#writer = writer;
    this.#metrics = metrics;
    this.#earlierTally = (resumed || appends ? current?.tally : undefined) ?? emptyTally();
    // Pushed records cannot be read again, so their events stay.
    this.#supersedes = current || appends ? undefined : same?.source_id;
    this.#failureAtStart = writer.failure;
    this.#checkpoint = { key, source_id: id, adapter: format.name, rules };
    const { name: adapter, version: adapter_version, channel } = format;
    this.#source = { id, uri: redaction.text(uri), adapter, adapter_version, channel };
  }

  get sourceId(): string {
    return this.#source.id;
  }

  async write(redacted: Unfiltered, progress: ReadProgress, cursor: Json | undefined): Promise<void> {
    const writer = this.#writer;
    if (writer.failure !== this.#failureAtStart) throw writer.failure?.error;
    const filtered = writer.filter.apply(redacted, this.#options);
    this.#droppedAny ||= filtered.droppedAny;
    this.tally = progress.tally;
    this.#count(filtered.events.length, filtered.newlyExcluded, progress);
    const checkpoint = this.#checkpointAt(cursor, progress);
    const stored = writer.add(filtered, {
      ...this.#options,
      source: this.#source,
      supersedes: this.#supersedes,
      checkpoint,
    });
    this.#supersedes = undefined;
    if (stored) this.#batches.add(stored);
    await writer.flushIfFull();
  }

  async commit(): Promise<number> {
    await this.#writer.flush();
    const batches = [...this.#batches];
    this.#batches.clear();
    return (await Promise.all(batches)).reduce((sum, added) => sum + (added.get(this.sourceId) ?? 0), 0);
  }

  #checkpointAt(cursor: Json | undefined, { state, heldBack }: ReadProgress): StoredCheckpoint | undefined {
    const { continuity, format } = this.#options;
    // No reply tells a hook what was rejected, so hooks have a checkpoint for the sake of its tally.
    const keepsTally = continuity === 'append' && format.channel === 'hook';
    if (!keepsTally && (cursor === undefined || typeof continuity === 'object')) return undefined;
    const tally = sumTallies(this.#earlierTally, this.tally);
    if (cursor === undefined) return { ...this.#checkpoint, cursor: null, tally };
    return {
      ...this.#checkpoint,
      cursor,
      state: this.#droppedAny ? undefined : state,
      held_back: heldBack || undefined,
      tally,
    };
  }

  #count(events: number, excluded: number, { pushed, tally }: ReadProgress): void {
    const [metrics, { name }, before] = [this.#metrics, this.#options.format, this.#counted];
    metrics.add('redactor_passed_events', events, name);
    if (excluded > 0) metrics.add('redactor_excluded_sessions', excluded, name);
    if (pushed.records === before.records) return;
    const unknown = Object.values(tally.unknown).reduce((sum, count) => sum + count, 0);
    metrics.add('adapter_records', pushed.records - before.records, name);
    metrics.add('adapter_rejected_records', pushed.rejected - before.rejected, name);
    metrics.add('adapter_unknown_records', unknown - before.unknown, name);
    this.#counted = { ...pushed, unknown };
  }
}
