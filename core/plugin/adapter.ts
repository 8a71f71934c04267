// The contract of an adapter, which turns an agent's records into events.
import type { Draft } from '../model/event.js';
import type { Fields, Json } from '../util/json.js';
import type { Channel, ProcessFact, Stage } from '../model/vocabulary.js';
import type { Agent } from './agent.js';
import type { Importer } from './importer.js';

/** How much of a line `skips` is shown. */
export const LINE_START_BYTES = 256;

/** What a format can show. A run never fails for something that none of its channels can show. */
export interface Capabilities {
  stages: readonly Stage[];
  exit_codes: boolean;
  /** Whether the format marks the end of a turn. Without that, no run is called incomplete. */
  turn_ends: boolean;
  /** The process facts that the format shows. Events made by a `version` below `since` have none of them. */
  process?: { shows: readonly ProcessFact[]; since: number };
  /** What the format cannot show, one short sentence each. */
  blind_spots: readonly string[];
  /** Written from the vendor's documents, not from a recording. */
  unverified?: boolean;
}

export interface ReadContext<State> {
  /**
   * Carried from one record of a source to the next. The state is saved with the checkpoint,
   * so it may hold ids, names and paths, but no prose.
   */
  state: State;
  /** The record's place in its source. */
  position: number;
  emit(this: void, draft: Draft): void;
  /** Takes a forwarded session. Its events keep their ids, channels and grades, and are checked and redacted again. */
  relay(this: void, session: unknown): void;
  /** Counts a record of a kind that the adapter does not know. */
  unknown(this: void, kind: unknown): void;
  /** A keyed hash that tells equal tasks apart without keeping their words. */
  hashPrompt(this: void, prompt: string): string;
}

/** Turns the records of one channel of one agent into events, deterministically. */
export interface Format<State = Json> {
  /** A unique name: the `adapter` of each event, and the name to give to `sri import --profile`. */
  name: string;
  /** Raise the version whenever the output changes: sources that still exist are then read again. */
  version: number;
  agent: string;
  channel: Channel;
  capabilities: Capabilities;
  /** The records mirror another store's events. A copy that differs replaces the one before, as it did there. */
  mirrors?: boolean;
  /** Each source is a file that holds one JSON list, and a record's `position` is its index. "Show source" needs this. */
  json_lists?: boolean;
  /** The state at the start of a source. */
  begin(uri: string): State;
  /** If `read` throws, the record is counted as rejected and the rest is read. */
  read(record: Fields, context: ReadContext<State>): void;
  /** Whether a record is clearly of this format. sri uses this to pick the format of a file or a telemetry record. */
  recognises(record: Fields): boolean;
  /** Whether a line that starts like this would neither give an event nor change the state, and need not be parsed. */
  skips?(lineStart: string, state: Readonly<State>): boolean;
  /**
   * Strings that the format never reads, and that are cut from long lines before parsing. Each is given as the JSON that
   * leads up to its opening quote, and the JSON that follows from its closing quote. Only the first entry that a line
   * matches counts. An entry's further pairs are earlier strings of the line, which are unread only beside the first.
   */
  unread?: readonly (readonly [before: string, after: string, ...earlier: string[]])[];
}

export interface Adapter {
  formats: readonly Format<unknown>[];
  /** Absent for formats that are not tied to one agent. */
  agent?: Agent;
  importers?: readonly Importer[];
}

/** A format whose records are drafts already, for what sri itself observes. */
export const draftFormat = (identity: Pick<Format, 'name' | 'agent' | 'channel'>): Format<null> => ({
  ...identity,
  version: 1,
  capabilities: { stages: [], exit_codes: false, turn_ends: false, blind_spots: [] },
  begin: () => null,
  recognises: () => false,
  read: (record, { emit }) => emit(record as unknown as Draft),
});
