// The contract of an engine, which turns a session's events into runs.
import type { Event } from '../model/event.js';
import type { EngineRun } from '../model/run-defaults.js';
import type { Relationship, Run, Session } from '../model/run.js';
import type { SkillHistory } from '../model/skill.js';
import type { Checkout } from '../util/checkouts.js';
import type { Capabilities } from './adapter.js';
import type { AgentTraits } from './agent.js';

export interface EngineInput {
  /** The events of one session and its subagents: at least one, in any order, perhaps with duplicates. */
  events: readonly Event[];
  skills: SkillHistory;
  traits: AgentTraits;
  /** The git checkouts that have been seen, also those that are gone. */
  checkouts?: readonly Checkout[];
  /** By the name of the adapter's format. */
  capabilities: ReadonlyMap<string, Capabilities>;
}

/** Lets an engine resume a long session where it stopped. */
export interface Bookmark {
  /** The ids of the events that the engine must be given again. */
  needs: string[];
  /** The engine's own state, which is stored as JSON, so it may hold ids, names and paths, but no prose. */
  state: unknown;
}

export interface Reconstruction<Made extends EngineRun = Run> {
  session: Session;
  runs: Made[];
  relationships: Relationship[];
  bookmark?: Bookmark;
}

/** The result of `resume`. Its runs replace those with the same ids, and all that started at `since` or later. */
export interface Resumption<Made extends EngineRun = Run> extends Omit<Reconstruction<Made>, 'bookmark'> {
  since: string;
}

/** What any engine may give: its runs need not have the fields that have defaults. */
export type EngineResult = Reconstruction<EngineRun>;

export interface Engine {
  /** Raise the version whenever the output changes: stored sessions are then reconstructed again. */
  version: number;
  /** Must be pure. The order of the events, and duplicates among them, may change no result and no id. */
  reconstruct(input: EngineInput): EngineResult;
  /**
   * Gets the events that the bookmark needs, and all that were added since the bookmark was made. Must return
   * what `reconstruct` would, or undefined to have `reconstruct` called.
   */
  resume?(input: EngineInput, state: unknown): Resumption<EngineRun> | undefined;
}
