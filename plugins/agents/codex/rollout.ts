// The format of Codex's session files, which Codex calls rollouts.
import { isFields, PROCESS_FACTS, STAGES } from '../../../core/agents.js';
import {
  type Fields,
  type Format,
  endsOnQuestion,
  fields,
  integer,
  list,
  Rejection,
  text,
} from '../../../core/index.js';
import { readModelCall, readModelCallOutput, readRanCall } from './rollout-calls.js';
import { type Line, type RolloutState, lineOf } from './rollout-line.js';
import { readMessage } from './rollout-skills.js';
import { folderFrom, outputText } from './tools.js';

/** Known kinds of record, and of payload, that say nothing about skills. */
const IGNORED = `world_state compacted inter_agent_communication_metadata reasoning agent_message agent_reasoning
  agent_reasoning_raw_content additional_tools tool_search_call tool_search_output image_generation_call image_generation_end
  ghost_snapshot compaction thread_settings_applied context_compacted sub_agent_activity thread_goal_updated thread_name_updated
  thread_rolled_back entered_review_mode exited_review_mode collab_waiting_end collab_close_end collab_agent_interaction_end
  guardian_assessment view_image_tool_call dynamic_tool_call_request dynamic_tool_call_response undo_completed error`.split(
  /\s+/,
);
const IGNORED_KINDS = new Set<unknown>(IGNORED);
const KIND =
  /^\{"timestamp":"[^"]*",(?:"ordinal":\d+,)?"type":"(?:(?:response_item|event_msg)","payload":\{"type":")?(\w+)"/;
/** What the model said or thought, as an item. */
const SPEECH = /"payload":\{"type":"item_completed",[^{]*"item":\{"type":"(?:AgentMessage|Reasoning)"/;
const ANSWER = /"payload":\{"type":"message",(?:"id":"[^"]*",)?"role":"assistant"/;

function skips(lineStart: string, state: RolloutState): boolean {
  const kind = KIND.exec(lineStart)?.[1];
  if (IGNORED_KINDS.has(kind)) return true;
  if (kind === undefined || state.session === undefined) return false;
  if (kind === 'token_count') return state.usageRecords === true;
  // Where commands have items of their own, no call awaits the copy of their output that the model is shown.
  if (kind.endsWith('_call_output') && READERS.has(kind)) return Object.keys(state.open).length === 0;
  if (kind === 'item_completed') return SPEECH.test(lineStart);
  return kind === 'message' && state.itemized === true && ANSWER.test(lineStart);
}

function readSessionMeta({ payload, state, emit }: Line): void {
  // Forks and subagents repeat their parent's `session_meta` after their own.
  if (state.session !== undefined) return;
  const id = text(payload.id);
  const parent =
    text(payload.parent_thread_id) ??
    text(fields(fields(fields(payload.source).subagent).thread_spawn).parent_thread_id);
  const root = text(payload.session_id);
  state.session = (root === id ? undefined : root) ?? parent ?? id;
  if (state.session === undefined) return;
  state.thread = id === state.session ? undefined : id;
  state.cwd = state.project = folderFrom(payload.cwd);
  state.version = text(payload.cli_version);
  state.ownFrom = integer(payload.subagent_history_start_ordinal);
  state.itemized = payload.history_mode === 'paginated';
  if (state.thread === undefined)
    emit('', { type: 'session.started', forked_from: text(payload.forked_from_id) }, { key: id });
  else emit('', { type: 'thread.started', parent_thread_id: parent }, { key: id });
}

function readTurnContext({ payload, state }: Line): void {
  state.turn = text(payload.turn_id) ?? state.turn;
  state.cwd = folderFrom(payload.cwd) ?? state.cwd;
  state.model = text(payload.model) ?? state.model;
}

function startTurn({ payload, state, emit }: Line): void {
  state.turn = text(payload.turn_id);
  state.open = {};
  state.asked = undefined;
  if (state.turn !== undefined) emit('', { type: 'turn.started' });
}

function readPrompt({ context, emit }: Line, prompt: string): void {
  const prompt_hash = context.hashPrompt(prompt);
  emit(prompt_hash, { type: 'turn.started', prompt_hash });
}

function emitUsage({ payload, state, emit }: Line, name: string, usage: Fields): void {
  emit(name, {
    type: 'model.responded',
    response_id: text(payload.response_id),
    model: text(payload.model) ?? state.model,
    input_tokens: integer(usage.input_tokens),
    cached_tokens: integer(usage.cached_input_tokens),
    output_tokens: integer(usage.output_tokens),
  });
}

function readUsageRecord(line: Line): void {
  line.state.usageRecords = true;
  emitUsage(line, text(line.payload.response_id) ?? String(line.context.position), fields(line.payload.usage));
}

/** Older versions have only this event, which repeats, so only a change in the running total is a new response. */
function readTokenCount(line: Line): void {
  const info = fields(line.payload.info);
  const total = integer(fields(info.total_token_usage).total_tokens);
  if (line.state.usageRecords || total === undefined || total === line.state.totalTokens) return;
  line.state.totalTokens = total;
  emitUsage(line, String(total), fields(info.last_token_usage));
}

function readItem(line: Line): void {
  const item = fields(line.payload.item);
  if (item.type === 'UserMessage' || item.type === 'CommandExecution') line.state.itemized = true;
  if (item.type === 'UserMessage')
    readPrompt(
      line,
      list(item.content)
        .map((part) => text(fields(part).text) ?? '')
        .join(''),
    );
  else readRanCall(line, item);
}

/** Versions that write items always repeat the last message at the turn's end, so theirs need not be read here. */
function readAnswer({ payload, state }: Line): void {
  if (!state.itemized) state.asked = endsOnQuestion(outputText(payload.content)) || undefined;
}

function completeTurn({ payload, state, emit }: Line): void {
  // A turn that a model error ended is written as complete, with the error beside it.
  if (payload.error) return emit('complete', { type: 'turn.ended', status: 'failed' });
  const last = text(payload.last_agent_message);
  // A subagent's last message goes to its parent, so it asks the user nothing.
  const asks = state.thread === undefined && (last === undefined ? state.asked : endsOnQuestion(last));
  emit('complete', { type: 'turn.ended', status: 'completed', ...(asks && { question: true }) });
}

const READERS = new Map<unknown, (line: Line) => void>([
  ['session_meta', readSessionMeta],
  ['turn_context', readTurnContext],
  ['token_usage_record', readUsageRecord],
  ['task_started', startTurn],
  ['task_complete', completeTurn],
  ['turn_aborted', ({ emit }) => emit('aborted', { type: 'turn.ended', status: 'interrupted' })],
  ['user_message', (line) => readPrompt(line, text(line.payload.message) ?? '')],
  ['token_count', readTokenCount],
  ['item_completed', readItem],
  ['message', (line) => (line.payload.role === 'assistant' ? readAnswer(line) : readMessage(line))],
  ['function_call', readModelCall],
  ['custom_tool_call', readModelCall],
  ['local_shell_call', readModelCall],
  ['function_call_output', readModelCallOutput],
  ['custom_tool_call_output', readModelCallOutput],
  [
    'web_search_call',
    ({ context, emit }) =>
      emit(`search/${context.position}`, { type: 'tool.completed', tool: 'web_search', status: 'ok' }),
  ],
]);

export const codexRollout: Format<RolloutState> = {
  name: 'codex',
  version: 3,
  agent: 'codex',
  channel: 'transcript',
  capabilities: {
    stages: STAGES,
    exit_codes: true,
    turn_ends: true,
    process: { shows: PROCESS_FACTS, since: 2 },
    blind_spots: ['A `$name` that names no skill leaves no record.'],
  },
  begin: () => ({ open: {}, running: {} }),
  recognises: (record) =>
    isFields(record.payload) &&
    ['session_meta', 'turn_context', 'response_item', 'event_msg'].includes(record.type as string),
  skips,

  read(record, context) {
    const { state } = context;
    const line = lineOf(record, context);
    const wrapped = record.type === 'response_item' || record.type === 'event_msg';
    const kind = wrapped ? line.payload.type : record.type;
    const inherited = (integer(record.ordinal) ?? Infinity) < (state.ownFrom ?? 0);
    if (inherited || IGNORED_KINDS.has(kind)) return;
    const reader = READERS.get(kind);
    if (reader && state.session === undefined && kind !== 'session_meta')
      throw new Rejection('it comes before any session_meta record');
    if (reader) reader(line);
    else if (!readRanCall(line, line.payload)) context.unknown(kind);
  },
};
