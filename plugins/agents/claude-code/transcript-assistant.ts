// Reads a transcript's `assistant` rows: token usage, tool calls and the end of a turn.
import { type FactOf, hasPurpose } from '../../../core/agents.js';
import { type Fields, endsOnQuestion, fields, integer, list, text } from '../../../core/index.js';
import { markArguments } from './skill-body.js';
import { SKILL_TOOL, describeCall, isShellTool, requestedSkill, skillNamed, textsOf } from './tools.js';
import type { Row } from './transcript-row.js';

/** Every content block is a row that repeats the response's usage, so only a change in the usage is emitted. */
function readUsage({ record, state, emit }: Row, message: Fields): void {
  const usage = fields(message.usage);
  const response_id = text(record.requestId) ?? text(message.id);
  const output_tokens = integer(usage.output_tokens);
  const stamp = text(record.attributionSkill);
  const seen = `${response_id}/${output_tokens}/${stamp}`;
  if (response_id !== undefined && seen === state.response) return;
  state.response = seen;
  const cached = integer(usage.cache_read_input_tokens) ?? 0;
  emit({
    type: 'model.responded',
    response_id,
    model: text(message.model),
    input_tokens: (integer(usage.input_tokens) ?? 0) + (integer(usage.cache_creation_input_tokens) ?? 0) + cached,
    cached_tokens: cached,
    output_tokens,
    ...skillNamed(stamp),
  });
}

function readCall({ record, state, context, emit }: Row, block: Fields): void {
  const [call_id, tool, input] = [text(block.id), text(block.name), fields(block.input)];
  if (call_id === undefined) return;
  if (tool === SKILL_TOOL) {
    const skill = requestedSkill(input);
    // The argument is the model's own text, and the state is stored.
    state.skillCalls[call_id] = skill !== undefined && /^\S{1,128}$/.test(skill) ? skill : '';
    const marks = markArguments(text(input.args), context.hashPrompt);
    if (marks) state.arguments = { ...state.arguments, [call_id]: marks };
    return emit({ type: 'skill.requested', ...skillNamed(state.skillCalls[call_id] || undefined) }, { call_id });
  }
  if (isShellTool(tool)) state.shellCalls.push(call_id);
  // The shell's directory persists from call to call. A stream does not say what it has become.
  const cwd = text(record.cwd);
  const call = describeCall(tool, input, cwd ?? state.project);
  if (hasPurpose(call.steps)) (state.checkCalls ??= []).push(call_id);
  emit(
    { type: 'tool.started', ...call, cwd_assumed: (cwd === undefined && isShellTool(tool)) || undefined },
    { call_id },
  );
}

/** A subagent's last message goes to its parent, so it asks the user nothing. */
export const completedTurn = ({ state, thread }: Row): FactOf<'turn.ended'> => ({
  type: 'turn.ended',
  status: 'completed',
  ...(state.asked && thread === undefined && { question: true }),
});

export function readAssistantRow(row: Row): void {
  const { record, state, emit } = row;
  const message = fields(record.message);
  state.typed = undefined;
  if (state.loading) state.loading.next = undefined;
  const origin = text(record.requestSessionId) ?? text(fields(record.forkedFrom).sessionId);
  if (origin !== undefined && origin !== state.session) state.parent = origin;
  if (record.isApiErrorMessage === true) return emit({ type: 'turn.ended', status: 'failed' });
  // Claude Code writes some answers itself, such as the one that closes an interrupted turn on resume.
  if (message.model === '<synthetic>') return;
  readUsage(row, message);
  const blocks = list(message.content).map(fields);
  for (const block of blocks) if (block.type === 'tool_use') readCall(row, block);

  const answers = typeof message.content === 'string' || blocks.at(-1)?.type === 'text';
  state.refused = undefined;
  if (row.thread === undefined && (answers || blocks.some((block) => block.type === 'tool_use')))
    state.asked = (answers && endsOnQuestion(textsOf(message.content).join('\n'))) || undefined;
  if (message.stop_reason === 'end_turn' || message.stop_reason === 'stop_sequence') {
    if (answers || blocks.length === 0) emit(completedTurn(row));
  } else if (message.stop_reason == null && answers && !row.streamed) {
    // Older versions write no stop reason. An answer then ends the turn, unless a call follows it.
    emit(completedTurn(row), { grade: 'derived' });
  }
}
