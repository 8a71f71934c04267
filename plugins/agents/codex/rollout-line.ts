// One line of a rollout, and the state that is carried from line to line.
import { type Draft, type Fact, type Fields, type ReadContext, fields, instant, text } from '../../../core/index.js';

/** A call of the model's that awaits its output. */
export interface OpenCall {
  kind: 'command' | 'other' | 'script' | 'poll';
  /** The folder of the one SKILL.md that the call shows. */
  skill?: string;
  /** For a script, the calls read from its text. For a poll, the call that started the process. */
  calls?: string[];
  /** The call tests, lints or builds, so its output is searched for summary lines. */
  checks?: boolean;
}

export interface RolloutState {
  session?: string;
  thread?: string;
  project?: string;
  cwd?: string;
  version?: string;
  model?: string;
  turn?: string;
  /** A subagent's file opens with a copy of its parent, which ends at this ordinal. */
  ownFrom?: number;
  /** Whether the calls inside a script get records of their own. */
  itemized?: boolean;
  /** Whether usage comes once for each response. If not, this is the running total last counted. */
  usageRecords?: boolean;
  totalTokens?: number;
  open: Record<string, OpenCall>;
  /** Processes that outlived their call, by id. */
  running: Record<string, string>;
  /** The ids of the running processes that test, lint or build. */
  runningChecks?: string[];
  /** The last message asks the user something, and no call has come since. */
  asked?: boolean;
}

export interface Line {
  payload: Fields;
  state: RolloutState;
  context: ReadContext<RolloutState>;
  /** `name` tells the fact from others of its type in the turn. Replays keep turn ids, so they give the same keys. */
  emit(this: void, name: string, fact: Fact, more?: Partial<Draft>): void;
}

export function lineOf(record: Fields, context: ReadContext<RolloutState>): Line {
  const { state } = context;
  const payload = fields(record.payload);
  const emit: Line['emit'] = (name, fact, more) => {
    const turn = text(payload.turn_id) ?? state.turn;
    // Before turns had ids, only its place tells a record from an equal one.
    const scope = turn ?? (more?.call_id === undefined ? `${state.thread ?? state.session}@${context.position}` : '');
    context.emit({
      key: `${scope}/${name}`,
      fact,
      session_id: state.session ?? '',
      thread_id: state.thread,
      turn_id: turn,
      project: state.project,
      agent_version: state.version,
      time: instant(record.timestamp),
      ...more,
    });
  };
  return { payload, state, context, emit };
}
