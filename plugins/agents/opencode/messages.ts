// OpenCode's sessions, messages and parts. Its plugin events, its store and its exports all carry these same objects.
import { type Ending, baseName, skillTextFacts } from '../../../core/agents.js';
import { type Draft, type Fact, type Fields, type ReadContext, fields, integer, text } from '../../../core/index.js';
import { callIdOf, failureOf, returnOf, skillText, startOf, stopsTurn } from './tools.js';

export interface Session {
  id: string;
  /** A subagent has a session of its own. */
  parent?: string;
  /** The topmost session above it, where that is known. */
  root?: string;
  directory?: string;
  version?: string;
  created?: number;
}

export const sessionOf = (id: string, info: Fields): Session => ({
  id,
  parent: text(info.parentID),
  directory: text(info.directory),
  version: text(info.version),
  created: integer(fields(info.time).created),
});

/** Where a record belongs, and the way to report on it. */
export interface MessageLocation {
  session: Session;
  emit(this: void, fact: Fact, key: string, time: number | undefined, more?: Partial<Draft>): void;
  hashPrompt(this: void, prompt: string): string;
}

export function locationOf(session: Session, turn: string | undefined, context: ReadContext<unknown>): MessageLocation {
  const { id, parent, root, directory, version, created = 0 } = session;
  return {
    session,
    hashPrompt: context.hashPrompt,
    emit(fact, key, time, more) {
      // A fork copies its parent's messages under new ids, but with their old times.
      if (time !== undefined && time < created) return;
      context.emit({
        key,
        fact,
        time,
        session_id: root ?? parent ?? id,
        thread_id: parent && id,
        turn_id: turn,
        project: directory,
        agent_version: version,
        ...more,
      });
    },
  };
}

/** A subagent's start is told with its first request instead, as a part of that turn. */
export function readSessionStart({ session, emit }: MessageLocation): void {
  if (session.parent === undefined)
    emit({ type: 'session.started' }, session.id, session.created, { turn_id: undefined });
}

const createdAt = (message: Fields): number | undefined => integer(fields(message.time).created);

/** Compaction writes a user message in the middle of a turn, and again to carry that turn on. */
export const isCompaction = (parts: readonly Fields[]): boolean =>
  parts.some((part) => part.type === 'compaction' || fields(part.metadata).compaction_continue === true);

/** How a channel knows of slash commands: by the name that was typed, if any, or only by what the message holds. */
export type Typed = { command: string | undefined } | 'unseen';

/** A user's message opens a turn. A skill typed as a command makes no call: its text becomes the message. */
export function readRequest(
  place: MessageLocation,
  id: string,
  message: Fields,
  parts: readonly Fields[],
  typed: Typed,
): void {
  const { session, emit } = place;
  const time = createdAt(message);
  const own = parts.filter((part) => part.synthetic !== true);
  const words = own.flatMap((part) => text(part.text) ?? text(part.prompt) ?? []).join('\n');
  const command = typed === 'unseen' ? undefined : typed.command;
  // A subagent's request is written by the model, which may quote a skill.
  const mayInject = typed === 'unseen' ? session.parent === undefined : command !== undefined;
  const skill = mayInject ? skillText(words) : undefined;
  const task = skill ? `/${baseName(skill.dir)} ${skill.rest}` : words;

  if (session.parent)
    emit({ type: 'thread.started', parent_thread_id: session.parent }, session.id, time, { turn_id: id });
  const prompt_hash = task === '' ? undefined : place.hashPrompt(task);
  emit({ type: 'turn.started', prompt_hash, command, automatic: own.length === 0 || undefined }, id, time, {
    turn_id: id,
  });
  if (!skill) return;
  const more = { turn_id: id, call_id: id, grade: command ? 'observed' : 'derived' } as const;
  const named = { skill: command, dir: skill.dir };
  emit({ type: 'skill.activated', ...named, mode: 'user' }, id, time, more);
  emit({ type: 'instruction.loaded', ...named, ...skillTextFacts(skill.body, skill.dir) }, id, time, more);
}

const ENDINGS = new Map<unknown, Ending>([
  ['stop', 'completed'],
  ['other', 'completed'],
  ['length', 'interrupted'],
  ['content-filter', 'failed'],
  ['error', 'failed'],
]);

function endingOf(message: Fields): Ending | undefined {
  // A summary is the answer to a compaction, not to the user.
  if (message.summary === true) return undefined;
  const error = text(fields(message.error).name);
  if (error === undefined) return ENDINGS.get(message.finish);
  return error === 'MessageAbortedError' ? 'interrupted' : 'failed';
}

/** A message is one model response, rewritten until it is `completed`. `asks`: its last text ends on a question. */
export function readResponse({ session, emit }: MessageLocation, id: string, message: Fields, asks: boolean): void {
  const completed = integer(fields(message.time).completed);
  if (completed === undefined) return;
  const tokens = fields(message.tokens);
  const count = (value: unknown): number => integer(value) ?? 0;
  // `input` leaves out the cached tokens, and `output` those of reasoning.
  const cached_tokens = count(fields(tokens.cache).read);
  const input_tokens = count(tokens.input) + cached_tokens + count(fields(tokens.cache).write);
  const output_tokens = count(tokens.output) + count(tokens.reasoning);
  if (message.finish !== undefined || input_tokens + output_tokens > 0) {
    const usage = { input_tokens, cached_tokens, output_tokens };
    emit({ type: 'model.responded', response_id: id, model: text(message.modelID), ...usage }, id, createdAt(message));
  }
  const status = endingOf(message);
  // A subagent's last message goes to its parent, so it asks the user nothing.
  const question = asks && status === 'completed' && session.parent === undefined;
  if (status) emit({ type: 'turn.ended', status, ...(question && { question }) }, id, completed);
}

export const isRunning = (part: Fields): boolean =>
  part.type === 'tool' && ['pending', 'running'].includes(text(fields(part.state).status) ?? '');

/** A tool's part is written once while its arguments stream in, at least once while it runs, and once at its end. */
export function readToolPart({ session, emit }: MessageLocation, messageId: string, part: Fields): void {
  const [tool, call, state] = [text(part.tool), text(part.callID) ?? text(part.id), fields(part.state)];
  if (tool === undefined || call === undefined || state.status === 'pending') return;
  const call_id = callIdOf(messageId, call);
  const [input, times] = [fields(state.input), fields(state.time)];
  const [start, end] = [integer(times.start), integer(times.end)];
  emit(startOf(tool, input, session.directory), call_id, start, { call_id });
  if (state.status === 'completed')
    for (const fact of returnOf(tool, input, state, session.directory)) emit(fact, call_id, end, { call_id });
  if (state.status !== 'error') return;
  for (const fact of failureOf(tool, input, state)) emit(fact, call_id, end, { call_id });
  if (stopsTurn(text(state.error) ?? ''))
    emit({ type: 'turn.ended', status: 'completed' }, call_id, end, { grade: 'derived' });
}
