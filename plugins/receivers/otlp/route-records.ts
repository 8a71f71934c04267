// Hands each record of one source to the first telemetry format that knows it, or else to the generic one.
import type { Format } from '../../../core/plugin/adapter.js';
import type { Arrival, Feed, Intake } from '../../../core/plugin/receiver.js';
import { EXPORT_FORMAT, EXPORT_MARK, type TelemetryRecord } from '../../../core/plugin/telemetry.js';

export class RecordRouter {
  readonly #intake: Intake;
  readonly #uri: string;
  readonly #formats: Format<unknown>[];
  readonly #generic: Format<unknown> | undefined;
  readonly #feeds = new Map<Format<unknown>, Feed>();

  constructor(intake: Intake, uri: string, generic: Format<unknown>) {
    const formats = intake.adapters.flatMap((adapter) => adapter.formats);
    this.#intake = intake;
    this.#uri = uri;
    this.#formats = formats.filter((format) => format.channel === 'otel');
    this.#generic = formats.some(({ name }) => name === generic.name) ? generic : undefined;
  }

  /** Returns the reason if the record is rejected. One that no adapter of the pipeline reads is dropped. */
  push(record: TelemetryRecord | undefined, arrival: Arrival): string | undefined {
    // sri's own export has the agent's name as its service. Read as the agent's telemetry or as a foreign trace, it
    // would be lost, or be a new run to be exported again without end.
    const format =
      record?.attributes[EXPORT_MARK] === undefined
        ? ((record && this.#formats.find((each) => each.recognises(record))) ?? this.#generic)
        : this.#formats.find(({ name }) => name === EXPORT_FORMAT);
    return format && this.#feed(format).push(record, arrival);
  }

  /** The generic format's feed, for an import that has records of other kinds too. */
  get generic(): Feed {
    return this.#feed(this.#generic as Format<unknown>);
  }

  #feed(format: Format<unknown>): Feed {
    const feed = this.#feeds.get(format) ?? this.#intake.open(format, this.#uri, 'reread');
    this.#feeds.set(format, feed);
    return feed;
  }

  async advance(): Promise<void> {
    for (const feed of this.#feeds.values()) await feed.advance();
  }

  async commit(): Promise<void> {
    await this.advance();
    for (const feed of this.#feeds.values()) await feed.commit();
  }
}
