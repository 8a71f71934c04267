// The format of Gemini CLI's chat files. Their edits, which remove messages on `/compress` and `/rewind`, are not
// applied: the work in those messages was really done.
import { hash } from 'node:crypto';
import { PROCESS_FACTS, STAGES, stableId, texts } from '../../../core/agents.js';
import {
  type Fields,
  type Format,
  type ReadContext,
  fields,
  instant,
  list,
  Rejection,
  text,
} from '../../../core/index.js';
import { isFromModel, readModelMessage } from './chat-model.js';
import { type ChatState, type Emit, beginChat, emitterOf } from './chat-row.js';
import { AGENT } from './folder.js';
import { textsOf } from './tools.js';

type Context = ReadContext<ChatState>;

/** Text that Gemini CLI itself sends to the model as the user's. */
const INJECTED =
  /^(<session_context>|<hook_context>|System: |I ran the following shell command:|Here is (a summary of changes in )?the user's editor context|Please continue\.$)/;

const isHeader = (record: Fields): boolean =>
  typeof record.sessionId === 'string' && typeof record.projectHash === 'string';

function readHeader(record: Fields, context: Context): void {
  const { state } = context;
  const [id, time] = [record.sessionId as string, instant(record.startTime)];
  const parent = record.kind === 'subagent' ? state.parent : undefined;
  Object.assign(state, {
    session: parent ?? id,
    thread: parent && id,
    startedAt: time,
    projectHash: record.projectHash,
  });
  state.project ??= projectAmong(texts(record.directories), state);
  if (parent) emitterOf(context, parent)(id, { type: 'thread.started' }, time);
}

const projectAmong = (folders: readonly string[], { projectHash }: ChatState): string | undefined =>
  folders.find((folder) => hash('sha256', folder) === projectHash);

/** A file that was copied elsewhere has no marker beside it, but its first message lists the workspace's folders. */
function findProject(message: unknown, state: ChatState): void {
  const [opening = ''] = textsOf(fields(message).content);
  if (state.project !== undefined || !opening.startsWith('<session_context>')) return;
  const folders = [...opening.slice(0, 5000).matchAll(/^ +- (.+)$/gm)].map(([, folder = '']) => folder);
  state.project = projectAmong(folders, state);
}

function readUserMessage(id: string, record: Fields, { state, hashPrompt }: Context): void {
  findProject(record, state);
  const isResult = list(record.content).some((part) => 'functionResponse' in fields(part));
  const parts = textsOf(record.displayContent ?? record.content).filter((part) => !INJECTED.test(part));
  if (state.thread !== undefined || isResult || parts.length === 0) return;
  const prompt = parts.join('\n');
  // A slash command is sent as what it expands to, with what was typed beside it.
  const command = record.displayContent ? /^\/([\w:.-]{1,100})(?:\s|$)/.exec(prompt)?.[1] : undefined;
  state.prompt = { id, time: instant(record.timestamp), hash: hashPrompt(prompt), command };
}

/**
 * A compression writes its summary, and the prompts that it keeps, as new messages of the user's. Only a real prompt is
 * followed at once by a change of `lastUpdated`, or by the model's response.
 */
function confirmPrompt(next: Fields, state: ChatState, emit: Emit): void {
  const { prompt } = state;
  state.prompt = undefined;
  if (!prompt || !('lastUpdated' in fields(next.$set) || isFromModel(next))) return;
  if (!(state.typed && prompt.command)) state.turn = prompt.id;
  state.typed = undefined;
  emit(prompt.id, { type: 'turn.started', prompt_hash: prompt.hash, command: prompt.command }, prompt.time);
}

function readMessage(record: Fields, context: Context, emit: Emit): void {
  const [id, time] = [stableId(text(record.id) ?? context.position), instant(record.timestamp)];
  if (record.type === 'user') readUserMessage(id, record, context);
  else if (isFromModel(record)) readModelMessage(id, record, context.state, emit);
  else if (record.type === 'info' && record.content === 'Request cancelled.')
    emit(id, { type: 'turn.ended', status: 'interrupted' }, time);
  // Other errors, such as a mistyped command, are written between turns too.
  else if (record.type === 'error' && text(record.content)?.startsWith('[API Error'))
    emit(id, { type: 'turn.ended', status: 'failed' }, time);
  else if (!['gemini', 'info', 'error', 'warning'].includes(record.type as string)) context.unknown(record.type);
}

export const geminiChat: Format<ChatState> = {
  name: AGENT,
  version: 1,
  agent: AGENT,
  channel: 'transcript',
  capabilities: {
    stages: STAGES.filter((stage) => stage !== 'discovery'),
    exit_codes: true,
    turn_ends: true,
    process: { shows: PROCESS_FACTS, since: 1 },
    blind_spots: [
      'The skills on offer are not recorded.',
      'A command that runs in the background has no exit code.',
      "A model's error in a headless session leaves no record, so the turn seems to be open.",
    ],
  },
  begin: beginChat,
  recognises: isHeader,
  skips: (lineStart, state) => state.prompt === undefined && /^\{"\$(patch|set":\{"lastUpdated)"/.test(lineStart),

  read(record, context) {
    const { state } = context;
    if (isHeader(record)) return readHeader(record, context);
    if (state.session === undefined) throw new Rejection("it comes before the session's header");
    const emit = emitterOf(context, state.session);
    confirmPrompt(record, state, emit);
    // Earlier versions write the first message only as a change to the list of messages.
    if ('$set' in record) findProject(list(fields(record.$set).messages)[0], state);
    else if (!('$patch' in record || '$rewindTo' in record)) readMessage(record, context, emit);
  },
};
