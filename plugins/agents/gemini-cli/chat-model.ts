// Reads a chat file's `gemini` messages: token usage, tool calls and the end of a turn.
import { closingQuestion, isFields, stableId } from '../../../core/agents.js';
import { type Fields, fields, instant, integer, list, text } from '../../../core/index.js';
import type { ChatState, Emit } from './chat-row.js';
import { type Answer, FINISH_TOOL, SKILL_TOOL, describeCall, loadFacts, resultOf, textsOf } from './tools.js';

/** The terminal UI makes the call for a skill that the user types, and puts the time in its id. */
const typedAt = (call: Fields): number | undefined =>
  integer(/^activate_skill-(\d{13})-/.exec(text(call.id) ?? '')?.[1]);

/** Undefined until the call has ended. */
function answerOf({ status, result, resultDisplay: display }: Fields): Answer | undefined {
  if (status !== 'success' && status !== 'error' && status !== 'cancelled') return undefined;
  const response = fields(list(result).map((part) => fields(fields(part).functionResponse).response)[0]);
  const unexplained = { success: undefined, error: '', cancelled: '[Operation Cancelled]' }[status];
  return { output: text(response.output) ?? '', error: text(response.error) ?? unexplained, display };
}

/** `began` is the time of the message. A call's own time is that of its latest change. */
function readCall(call: Fields, began: number | undefined, state: ChatState, emit: Emit): void {
  const { id: message, calls } = state.message as NonNullable<ChatState['message']>;
  const call_id = stableId(message, text(call.id) ?? '');
  const [tool, input, answer, seen] = [text(call.name), fields(call.args), answerOf(call), calls[call_id]];
  if (seen === 'ended' || (seen && !answer)) return;
  calls[call_id] = answer ? 'ended' : 'started';
  const [typed, ended] = [typedAt(call), instant(call.timestamp)];
  // The load is added to the last message of the turn before, and the prompt comes after it.
  if (typed !== undefined) Object.assign(state, { turn: call_id, typed: true });
  if (tool === SKILL_TOOL) {
    const skill = text(input.name);
    if (!seen && typed === undefined) emit(call_id, { type: 'skill.requested', skill }, began, { call_id });
    for (const fact of answer ? loadFacts(skill, answer, typed === undefined ? 'tool' : 'user') : [])
      emit(call_id, fact, fact.type === 'instruction.loaded' ? ended : (typed ?? ended), { call_id });
    return;
  }
  const described = describeCall(tool, input, state.project);
  if (!seen) emit(call_id, { type: 'tool.started', ...described }, began, { call_id });
  if (!answer) return;
  const result = resultOf(described, answer);
  emit(call_id, { type: 'tool.completed', ...result, child_thread_id: text(call.agentId) }, ended, { call_id });
  if (tool === FINISH_TOOL && result.status === 'ok') emit(call_id, { type: 'turn.ended', status: 'completed' }, ended);
}

/** Messages that Gemini CLI makes up, or writes again after a compression, have neither tokens, a model nor calls. */
export const isFromModel = (record: Fields): boolean =>
  record.type === 'gemini' && (isFields(record.tokens) || 'model' in record || list(record.toolCalls).length > 0);

export function readModelMessage(id: string, record: Fields, state: ChatState, emit: Emit): void {
  const [time, tokens, calls] = [instant(record.timestamp), fields(record.tokens), list(record.toolCalls).map(fields)];
  const isNew = state.message?.id !== id;
  const message = (state.message = state.message && !isNew ? state.message : { id, calls: {} });
  if (isFields(record.tokens) && !message.counted) {
    message.counted = true;
    const sum = (...names: string[]): number => names.reduce((total, name) => total + (integer(tokens[name]) ?? 0), 0);
    const usage = {
      input_tokens: sum('input', 'tool'),
      cached_tokens: sum('cached'),
      output_tokens: sum('output', 'thoughts'),
    };
    emit(id, { type: 'model.responded', response_id: id, model: text(record.model), ...usage }, time);
  }
  // Nothing marks the end of a turn. An answer is the end, unless calls are added to it or follow it.
  const answer = textsOf(record.content).join('');
  if (isNew && answer.trim() && state.thread === undefined && calls.every((call) => typedAt(call) !== undefined))
    emit(id, { type: 'turn.ended', status: 'completed', ...closingQuestion(answer) }, time, { grade: 'derived' });
  for (const call of calls) readCall(call, time, state, emit);
}
