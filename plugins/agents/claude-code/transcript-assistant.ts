import { type Fields, fields, integer, list, text } from '../../../core/util/json.js';
import { SKILL_TOOL, describeCall, isBuiltInCommand, isShellTool, requestedSkill } from './tools.js';
import type { Row } from './transcript-row.js';

/** Every content block is a row that repeats the response's usage, so only a change in it is news. */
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
    skill: isBuiltInCommand(stamp) ? undefined : stamp,
  });
}

function readCall({ record, state, emit }: Row, block: Fields): void {
  const [call_id, tool, input] = [text(block.id), text(block.name), fields(block.input)];
  if (call_id === undefined) return;
  if (tool === SKILL_TOOL) {
    const skill = requestedSkill(input);
    if (isBuiltInCommand(skill)) return;
    // The argument is the model's own text, and the state is stored.
    state.skillCalls[call_id] = skill !== undefined && /^\S{1,128}$/.test(skill) ? skill : '';
    return emit({ type: 'skill.requested', skill: state.skillCalls[call_id] || undefined }, { call_id });
  }
  if (isShellTool(tool)) state.shellCalls.push(call_id);
  // The shell's directory persists from call to call. A stream does not say what it has become.
  const cwd = text(record.cwd);
  const call = describeCall(tool, input, cwd ?? state.project);
  emit(
    { type: 'tool.started', ...call, cwd_assumed: (cwd === undefined && isShellTool(tool)) || undefined },
    { call_id },
  );
}

export function readAssistantRow(row: Row): void {
  const { record, state, emit } = row;
  const message = fields(record.message);
  const origin = text(record.requestSessionId) ?? text(fields(record.forkedFrom).sessionId);
  if (origin !== undefined && origin !== state.session) state.parent = origin;
  if (record.isApiErrorMessage === true) return emit({ type: 'turn.ended', status: 'failed' });
  // Claude Code writes some answers itself, such as the one that closes an interrupted turn on resume.
  if (message.model === '<synthetic>') return;
  readUsage(row, message);
  const blocks = list(message.content).map(fields);
  for (const block of blocks) if (block.type === 'tool_use') readCall(row, block);

  const answers = typeof message.content === 'string' || blocks.at(-1)?.type === 'text';
  if (message.stop_reason === 'end_turn' || message.stop_reason === 'stop_sequence') {
    if (answers || blocks.length === 0) emit({ type: 'turn.ended', status: 'completed' });
  } else if (message.stop_reason == null && answers && !row.streamed) {
    // Older versions write no stop reason. An answer then ends the turn, unless a call follows it.
    emit({ type: 'turn.ended', status: 'completed' }, { grade: 'derived' });
  }
}
