// The format of Copilot CLI's session files. Its own `turnId` counts requests to the model, so a turn goes by its prompt.
import { availableSkills, closingQuestion, PROCESS_FACTS, STAGES } from '../../../core/agents.js';
import { type Fields, type Format, fields, instant, integer, list, Rejection, text } from '../../../core/index.js';
import { AGENT } from './folder.js';
import { openCallOf, readCallEnd, readCallStart, readLoad, readNotification, readPermission } from './session-calls.js';
import type { Row, SessionState } from './session-row.js';

/** Known families of row that say nothing more about skills. The `hook` and `model` rows repeat whole messages. */
const IGNORED =
  /^(assistant|external_tool|hook|human_response|mcp|model|permission|session|skill\.context_delivered|subagent|tool\.user_requested|tool_search)([._]|$)/;

function readFolder({ data, state }: Row): void {
  state.cwd = text(fields(data.context).cwd) ?? text(data.cwd) ?? state.cwd;
}

function readStart(row: Row): void {
  const { data, state } = row;
  readFolder(row);
  const [session, version, startedAt] = [text(data.sessionId), text(data.copilotVersion), instant(data.startTime)];
  Object.assign(state, { session, version, startedAt, project: state.cwd });
}

/** Each process numbers its shells from 0. */
function readResume(row: Row): void {
  readFolder(row);
  Object.assign(row.state, { calls: {}, running: {}, loading: [], typed: undefined });
}

function readForkNotice({ data, emit }: Row): void {
  const notice = data.infoType === 'fork' ? text(data.message) : undefined;
  const forked_from = /^Forked from .*?\(([0-9a-f-]{36})\)/s.exec(notice ?? '')?.[1];
  if (forked_from) emit({ type: 'session.started', forked_from }, { turn_id: undefined });
}

function readPrompt({ id, time, data, state, thread, hashPrompt, emit }: Row): void {
  const [prompt = '', source = 'user'] = [text(data.content), text(data.source)];
  const { typed } = state;
  if (thread === undefined) state.answered = false;
  const continues = data.delivery === 'steering' || data.isAutopilotContinuation === true || source.startsWith('skill');
  if (thread !== undefined || (continues && !typed)) return;
  Object.assign(state, { turn: typed?.turn ?? id, turnAt: typed?.time ?? time, typed: undefined, loading: [] });
  const command = typed && /^\/(\S{1,128})/.exec(prompt)?.[1];
  const isAutomatic = /^(system|agent|schedule|autopilot)/.test(source);
  emit({ type: 'turn.started', ...(isAutomatic ? { automatic: true } : { prompt_hash: hashPrompt(prompt), command }) });
}

/** The system prompt is written after the turn's prompt, and so after a typed skill's load, but was made before both. */
function readSystemPrompt({ id, time, data, state, thread, emit }: Row): void {
  const offer = availableSkills(text(data.content) ?? '');
  if (!offer || thread !== undefined) return;
  // A fork is offered the skills of the list that it copied, so that event is its own.
  const before = Math.max((state.turnAt ?? time ?? 0) - 1, state.startedAt ?? 0);
  emit(offer, { key: `${state.session}/${id}`, time: before, turn_id: undefined, replayed: false });
}

function emitUsage({ emit }: Row, usage: Fields): void {
  const [input_tokens, output_tokens] = [integer(usage.inputTokens), integer(usage.outputTokens)];
  if (input_tokens === undefined && output_tokens === undefined) return;
  const [response_id, model, cached_tokens] = [
    text(usage.apiCallId),
    text(usage.model),
    integer(usage.cacheReadTokens),
  ];
  emit({ type: 'model.responded', response_id, model, input_tokens, cached_tokens, output_tokens });
}

function readUsage(row: Row): void {
  row.state.usageRows = true;
  emitUsage(row, fields(row.data.usage));
}

function readResponse(row: Row): void {
  const { data, state, thread, emit } = row;
  if (!state.usageRows) emitUsage(row, data);
  const answers = list(data.toolRequests).length === 0 && data.phase !== 'commentary';
  if (thread === undefined) state.answered = answers;
  if (!answers) return;
  // A subagent's last message goes to its parent, so it asks the user nothing.
  emit({ type: 'turn.ended', status: 'completed', ...(thread === undefined && closingQuestion(text(data.content))) });
}

function readSubagentStart(row: Row): void {
  const { data, state, thread, emit } = row;
  const call = openCallOf(row);
  if (call) call.child = thread;
  if (thread) emit({ type: 'thread.started', parent_thread_id: text(data.parentId), parent_turn_id: state.turn });
}

function readSubagentFailure({ thread, emit }: Row): void {
  if (thread) emit({ type: 'turn.ended', status: 'failed' });
}

/** In autopilot, the model ends its work with a call and not with an answer. */
function readTaskEnd({ data, emit }: Row): void {
  if (data.success !== false) emit({ type: 'turn.ended', status: 'completed' });
}

/** An error between two turns, as of a compaction, is not the earlier turn's. */
const cutOff =
  (status: 'failed' | 'interrupted') =>
  ({ state, thread, emit }: Row): void => {
    if (thread !== undefined || !state.answered) emit({ type: 'turn.ended', status });
  };

const READERS = new Map<unknown, (row: Row) => void>([
  ['session.start', readStart],
  ['session.resume', readResume],
  ['session.context_changed', readFolder],
  ['session.info', readForkNotice],
  ['session.shutdown', ({ emit }) => emit({ type: 'session.ended' }, { turn_id: undefined })],
  ['session.usage_record', readUsage],
  ['session.compaction_complete', (row) => emitUsage(row, fields(row.data.compactionTokensUsed))],
  ['session.error', cutOff('failed')],
  ['session.task_complete', readTaskEnd],
  ['abort', cutOff('interrupted')],
  ['user.message', readPrompt],
  ['system.message', readSystemPrompt],
  ['system.notification', readNotification],
  ['assistant.message', readResponse],
  ['tool.execution_start', readCallStart],
  ['tool.execution_complete', readCallEnd],
  ['permission.completed', readPermission],
  ['skill.invoked', readLoad],
  ['skill.invoked_ref', readLoad],
  ['subagent.started', readSubagentStart],
  ['subagent.failed', readSubagentFailure],
]);

const isIgnored = (type: unknown): boolean => !READERS.has(type) && IGNORED.test(text(type) ?? '');

export const copilotSession: Format<SessionState> = {
  name: AGENT,
  version: 1,
  agent: AGENT,
  channel: 'transcript',
  capabilities: {
    stages: STAGES,
    exit_codes: true,
    turn_ends: true,
    process: { shows: PROCESS_FACTS, since: 1 },
    blind_spots: ['An unknown skill and one that is hidden from the model fail with the same error.'],
  },
  begin: () => ({ calls: {}, running: {}, loading: [], texts: {} }),
  recognises: (record) => record.type === 'session.start' && typeof fields(record.data).sessionId === 'string',
  skips: (lineStart) => isIgnored(/^\{"type":"([\w.]+)"/.exec(lineStart)?.[1]),

  read(record, context) {
    const { state, hashPrompt } = context;
    const reader = READERS.get(record.type);
    if (!reader) return isIgnored(record.type) ? undefined : context.unknown(record.type);
    if (state.session === undefined && record.type !== 'session.start')
      throw new Rejection('it comes before any session.start row');
    const [data, time, thread] = [fields(record.data), instant(record.timestamp), text(record.agentId)];
    const id = text(record.id) ?? `${state.session}/${context.position}`;
    const emit: Row['emit'] = (fact, more) =>
      context.emit({
        key: id,
        fact,
        session_id: state.session as string,
        thread_id: thread,
        turn_id: thread === undefined ? state.turn : undefined,
        project: state.project,
        agent_version: state.version,
        time,
        replayed: time !== undefined && time < (state.startedAt ?? 0),
        ...more,
      });
    reader({ id, time, data, state, thread, hashPrompt, emit });
  },
};
