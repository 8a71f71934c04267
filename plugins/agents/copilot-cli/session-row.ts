// One row of a Copilot CLI session file, and what carries over from row to row.
import type { skillTextFacts } from '../../../core/agents.js';
import type { Draft, Fact, Fields } from '../../../core/index.js';

/** What is needed of a call to read its result, which does not name the tool. */
export interface OpenCall {
  id: string;
  kind: 'skill' | 'shell' | 'background' | 'other';
  skill?: string;
  checks?: boolean;
  refused?: boolean;
  child?: string;
  thread?: string;
}

export interface SessionState {
  session?: string;
  project?: string;
  cwd?: string;
  version?: string;
  /** Earlier rows are a fork's copies of its parent's. */
  startedAt?: number;
  turn?: string;
  /** A typed skill's load opens the turn, and its prompt is still to come. */
  typed?: { turn: string; time?: number };
  /** When the turn began. */
  turnAt?: number;
  /** The main thread's last message ended the turn. */
  answered?: boolean;
  /** The file has rows of usage, which earlier versions do not write. */
  usageRows?: boolean;
  calls: Record<string, OpenCall>;
  /** By shell: the commands that outlived their calls. */
  running: Record<string, OpenCall>;
  /** The skill calls whose text is still to come. */
  loading: OpenCall[];
  /** By the hash of the text: a second load of the same text only refers to the first. */
  texts: Record<string, ReturnType<typeof skillTextFacts>>;
}

export interface Row {
  id: string;
  time: number | undefined;
  data: Fields;
  state: SessionState;
  /** Undefined on the main thread. */
  thread: string | undefined;
  hashPrompt(this: void, prompt: string): string;
  emit(this: void, fact: Fact, more?: Partial<Draft>): void;
}
