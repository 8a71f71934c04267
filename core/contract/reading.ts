import type { Event } from '../model/event.js';
import { stableId } from '../model/ids.js';
import type { Format } from '../plugin/adapter.js';
import { Adaptation } from '../privacy/record-processor.js';
import { Redaction } from '../privacy/redaction.js';
import { stored } from '../test-kit/assertions.js';

/** With no redactor, so that the adapter alone answers for what comes out. */
export const adaptationOf = (format: Format<unknown>, state: unknown): Adaptation =>
  new Adaptation(format, state, new Redaction([], ''), (prompt) => stableId(prompt));

export interface Outcome {
  events: Event[];
  rejected: string | undefined;
  unknown: string[];
  /** After the record, as a checkpoint would hold it. */
  state: unknown;
}

/** Reads records in order, from a state that it takes over. */
export function readAll(format: Format<unknown>, state: unknown, records: readonly unknown[], first = 0): Outcome[] {
  const adaptation = adaptationOf(format, state);
  return records.map((record, at) => {
    adaptation.tally.unknown = {};
    const rejected = adaptation.push(record, { position: first + at, time: 0, time_source: 'received' });
    const unknown = Object.keys(adaptation.tally.unknown);
    return { events: adaptation.take().events, rejected, unknown, state: stored(state) };
  });
}
