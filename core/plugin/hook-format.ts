// Builds an agent's hook format from one reader for each event. Each payload is read alone, so no format keeps state.
import { closingQuestion } from '../facts/questions.js';
import { Rejection } from '../util/errors.js';
import type { Draft } from '../model/event.js';
import type { Fact } from '../model/facts.js';
import { type Fields, instant, text } from '../util/json.js';
import type { Format, ReadContext } from './adapter.js';

/** One payload, with the functions that its reader needs. */
export interface Hook {
  payload: Fields;
  cwd: string | undefined;
  /** Undefined on the main thread. */
  thread: string | undefined;
  turn: string | undefined;
  /** Stands in as the name of an event that has no id and can repeat. */
  arrival: string;
  hashPrompt(this: void, prompt: string): string;
  /** `name` tells the fact from others of its type in the session. */
  emit(this: void, name: string, fact: Fact, more?: Partial<Draft>): void;
}

/** Emits the facts of one kind of hook. */
export type HookReader = (hook: Hook) => void;

export interface HookRules extends Pick<Format, 'agent' | 'version' | 'capabilities'> {
  readers: Readonly<Record<string, HookReader>>;
  /** Known events that say nothing about skills. A log made by another hook may hold them. */
  ignored: readonly string[];
  /** Whether a payload is clearly this agent's. */
  marks(payload: Fields): boolean;
  /** Whether a payload gives no event whatever its name, as when another agent runs this agent's hooks. */
  ignores?(payload: Fields): boolean;
  /** The subagent, and the turn that its events carry. `session` is needed where `session_id` is the subagent's. */
  place(payload: Fields): Pick<Hook, 'thread' | 'turn'> & { session?: string };
  /** Whether the payloads have a `timestamp`, which then is the time of their events. */
  timed?: boolean;
}

/** The `tool_use_id` of a payload. Rejects a payload that has none. */
export function callIdOf(call: Fields): string {
  const id = text(call.tool_use_id);
  if (id === undefined) throw new Rejection('it has no tool_use_id');
  return id;
}

/** The reader for a hook that starts a session. */
export const startSession: HookReader = ({ emit }) => emit('', { type: 'session.started' }, { turn_id: undefined });

/** The reader for a hook that ends a session. A resumed session keeps its id, and ends again. */
export const endSession: HookReader = ({ emit, arrival }) =>
  emit(arrival, { type: 'session.ended' }, { turn_id: undefined });

/** Makes the reader for a hook that ends a turn. Another hook can refuse a stop, so a turn may stop several times. */
export const endTurn =
  (status: 'completed' | 'interrupted' | 'failed'): HookReader =>
  ({ payload, thread, emit, arrival }) => {
    // A subagent's last message goes to its parent, so it asks the user nothing.
    const answers = status === 'completed' && thread === undefined;
    emit(arrival, {
      type: 'turn.ended',
      status,
      ...(answers && closingQuestion(text(payload.last_assistant_message))),
    });
  };

/** The readers for `SubagentStart` and `SubagentStop`. */
export const SUBAGENT_READERS: Record<'SubagentStart' | 'SubagentStop', HookReader> = {
  SubagentStart: ({ thread, emit }) => {
    if (thread) emit(thread, { type: 'thread.started' });
  },
  SubagentStop: (hook) => {
    if (hook.thread) endTurn('completed')(hook);
  },
};

/** With no turn id, no time and no agent's own folder, a payload could be anyone's, and the profile that was asked for decides. */
const isUnmarked = (payload: Fields): boolean =>
  !('prompt_id' in payload || 'turn_id' in payload || 'timestamp' in payload) &&
  ('tool_name' in payload || 'prompt' in payload) &&
  !/[/\\]\.\w+[/\\](projects|sessions)[/\\]/.test(text(payload.transcript_path) ?? '');

/** Makes the format `AGENT-hooks` from one reader for each `hook_event_name`. */
export const hookFormat = (rules: HookRules): Format<null> => ({
  name: `${rules.agent}-hooks`,
  version: rules.version,
  agent: rules.agent,
  channel: 'hook',
  capabilities: rules.capabilities,
  begin: () => null,
  recognises: (payload) =>
    typeof payload.hook_event_name === 'string' &&
    !rules.ignores?.(payload) &&
    (rules.marks(payload) || (!rules.timed && isUnmarked(payload))),

  read(payload, context: ReadContext<null>) {
    if (rules.ignores?.(payload)) return;
    const [event, cwd] = [payload.hook_event_name, payload.cwd].map(text);
    if (event === undefined) throw new Rejection('it has no hook_event_name');
    if (!Object.hasOwn(rules.readers, event)) return rules.ignored.includes(event) ? undefined : context.unknown(event);
    const { thread, turn, session: session_id = text(payload.session_id) } = rules.place(payload);
    if (session_id === undefined) throw new Rejection('it has no session_id');
    const time = rules.timed ? instant(payload.timestamp) : undefined;
    const emit: Hook['emit'] = (name, fact, more) =>
      context.emit({
        key: `${session_id}/${name}`,
        fact,
        session_id,
        thread_id: thread,
        turn_id: turn,
        project: cwd,
        time,
        ...more,
      });
    const arrival = `${event}/${thread ?? ''}/${turn ?? ''}@${time ?? context.position}`;
    rules.readers[event]?.({ payload, cwd, thread, turn, arrival, hashPrompt: context.hashPrompt, emit });
  },
});
