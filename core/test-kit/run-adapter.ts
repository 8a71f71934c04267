// Runs a format over sample records, for the contract tests.
import type { Event } from '../model/event.js';
import { stableId } from '../model/ids.js';
import type { Format } from '../plugin/adapter.js';
import { AdapterReader } from '../plugin/adapter-reader.js';
import type { Arrival } from '../plugin/receiver.js';
import { RecordProcessor } from '../privacy/record-processor.js';
import { Redaction } from '../privacy/redaction.js';
import { stored } from './assertions.js';

/** An adapter and the allow-list. With no redactor, the adapter alone answers for what comes out. */
export class AdapterTrial extends RecordProcessor {
  readonly adapter: AdapterReader;

  constructor(format: Format<unknown>, state: unknown, redaction = new Redaction([], '')) {
    super(format, redaction);
    this.adapter = new AdapterReader(format, state, (prompt) => stableId(prompt));
  }

  push(record: unknown, arrival: Arrival): string | undefined {
    return this.admit(this.adapter.read(record, arrival.position), arrival);
  }
}

export interface AdapterOutcome {
  events: Event[];
  rejected: string | undefined;
  unknown: string[];
  /** After the record, as a checkpoint would hold it. */
  state: unknown;
}

/** Reads records in order, from a state that it takes over. */
export function readAll(
  format: Format<unknown>,
  state: unknown,
  records: readonly unknown[],
  first = 0,
): AdapterOutcome[] {
  const trial = new AdapterTrial(format, state);
  return records.map((record, at) => {
    trial.tally.unknown = {};
    const rejected = trial.push(record, { position: first + at, time: 0, time_source: 'received' });
    const unknown = Object.keys(trial.tally.unknown);
    return { events: trial.take().events, rejected, unknown, state: stored(state) };
  });
}
