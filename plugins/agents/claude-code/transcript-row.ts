// One row of a transcript or of `claude -p --output-format stream-json`, which spells the same fields in snake_case.
import { type Draft, type Fact, type Fields, type ReadContext, instant, text } from '../../../core/index.js';
import type { ArgumentMarks } from './skill-body.js';

export interface TranscriptState {
  session?: string;
  project?: string;
  version?: string;
  turn?: string;
  /** A local command such as /model gives the turn back to the one that it interrupted. */
  turnBefore?: string;
  thread?: string;
  /** Within the copy of its parent that a fork begins with. */
  replaying?: boolean;
  parent?: string;
  /** The load whose text is still to come. `next`: the next injected row is that text, even if it names no folder. */
  loading?: { skill?: string; call?: string; next?: boolean };
  /** The slash command that opened the turn, until the model answers. */
  typed?: string;
  /** A worktree that a row without a time named. The next row reports it. */
  worktree?: { path: string; repository: string };
  /** The arguments of the loads whose text is still to come, by call. */
  arguments?: Record<string, ArgumentMarks>;
  /** Calls that await their result: Skill calls with the name asked for, and shell calls. */
  skillCalls: Record<string, string>;
  shellCalls: string[];
  /** Those shell calls that test, lint or build. Only their output is searched for summary lines. */
  checkCalls?: string[];
  /** The main thread's last message asks the user something, and no call has come since. */
  asked?: boolean;
  /** The user has refused a call of the latest response. */
  refused?: boolean;
  /** The response last counted, with its output tokens. */
  response?: string;
  /** The latest time in a stream so far. */
  clock?: number;
}

export interface Row {
  record: Fields;
  state: TranscriptState;
  context: ReadContext<TranscriptState>;
  /** Undefined on the main thread. */
  thread: string | undefined;
  streamed: boolean;
  emit(this: void, fact: Fact, more?: Partial<Draft>): void;
}

function threadOf(record: Fields): string | undefined {
  const named = text(record.agentId) ?? text(record.agent_id) ?? text(record.parent_tool_use_id);
  return named ?? (record.isSidechain === true ? 'sidechain' : undefined);
}

/** A skill's text is dated before the result that it follows. A stream has no turn ids, so its order must hold. */
function timeOf(record: Fields, state: TranscriptState, streamed: boolean): number | undefined {
  const time = instant(record.timestamp ?? record.written_at);
  if (time === undefined || !streamed) return time;
  state.clock = Math.max(time, state.clock ?? time);
  return state.clock;
}

/** Undefined while no row has named the session. */
export function rowOf(record: Fields, context: ReadContext<TranscriptState>): Row | undefined {
  const { state } = context;
  const streamed = record.sessionId === undefined && record.session_id !== undefined;
  state.session = text(record.sessionId) ?? text(record.session_id) ?? state.session;
  state.project ??= text(record.cwd);
  state.version = text(record.version) ?? text(record.claude_code_version) ?? state.version;
  const { session } = state;
  if (session === undefined) return undefined;
  const thread = threadOf(record);
  // Forks and compaction write a row again with other side fields, but with the same uuid.
  const rowKey = text(record.uuid) ?? `${session}/${thread}/${context.position}`;
  const emit: Row['emit'] = (fact, more) =>
    context.emit({
      key: more?.call_id === undefined ? rowKey : `${rowKey}/${more.call_id}`,
      fact,
      session_id: session,
      thread_id: thread,
      // A background subagent's rows take the id of whatever prompt is current, so its thread is its turn.
      turn_id: thread === undefined ? state.turn : undefined,
      project: state.project,
      agent_version: state.version,
      time: timeOf(record, state, streamed),
      // A stream repeats the transcript with less detail.
      replayed: streamed || state.replaying === true || record.forkedFrom !== undefined,
      ...more,
    });
  return { record, state, context, thread, streamed, emit };
}
