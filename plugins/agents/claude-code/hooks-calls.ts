// Tool calls, as Claude Code's hooks report them.
import { type Fields, fields, list, text } from '../../../core/util/json.js';
import { type Hook, callIdOf } from '../../../core/plugin/hook-format.js';
import {
  SKILL_TOOL,
  describeCall,
  failureOf,
  isBuiltInCommand,
  isRefusal,
  isShellTool,
  loadFailure,
  requestedSkill,
  successOf,
  textsOf,
} from './tools.js';

/** Only PreToolUse has the directory that a command began in. The later events have the one that it left. */
function endedCall(call: Fields, cwd: string | undefined): ReturnType<typeof describeCall> & { cwd_assumed?: true } {
  const tool = text(call.tool_name);
  return { ...describeCall(tool, fields(call.tool_input), cwd), cwd_assumed: isShellTool(tool) || undefined };
}

export function readCallStart({ payload, cwd, emit }: Hook): void {
  const [call_id, tool, input] = [callIdOf(payload), text(payload.tool_name), fields(payload.tool_input)];
  if (tool !== SKILL_TOOL)
    return emit(call_id, { type: 'tool.started', ...describeCall(tool, input, cwd) }, { call_id });
  const skill = requestedSkill(input);
  if (!isBuiltInCommand(skill)) emit(call_id, { type: 'skill.requested', skill }, { call_id });
}

function readLoad({ payload, emit }: Hook, call_id: string, details: Fields): void {
  const skill = text(details.commandName) ?? requestedSkill(fields(payload.tool_input));
  if (isBuiltInCommand(skill)) return;
  emit(call_id, { type: 'skill.activated', skill, mode: 'tool' }, { call_id });
  const fork = details.status === 'forked' ? text(details.agentId) : undefined;
  if (fork) emit(call_id, { type: 'instruction.loaded', skill, forked: true }, { thread_id: fork, turn_id: undefined });
}

export function readCallSuccess(hook: Hook): void {
  const { payload, cwd, emit } = hook;
  const [call_id, tool, details] = [callIdOf(payload), text(payload.tool_name), fields(payload.tool_response)];
  if (tool === SKILL_TOOL) return readLoad(hook, call_id, details);
  const output = [details.stdout, details.stderr].flatMap((stream) => text(stream) ?? []).join('\n');
  const result = successOf(output, details, isShellTool(tool));
  emit(
    call_id,
    { type: 'tool.completed', ...endedCall(payload, cwd), ...result, child_thread_id: text(details.agentId) },
    { call_id },
  );
}

function readFailedLoad({ emit }: Hook, call: Fields, message: string): void {
  const [call_id, skill] = [callIdOf(call), requestedSkill(fields(call.tool_input))];
  if (isBuiltInCommand(skill)) return;
  emit(call_id, { type: 'skill.failed', skill, mode: 'tool', reason: loadFailure(message, false) }, { call_id });
}

export function readCallFailure(hook: Hook): void {
  const { payload, cwd, emit } = hook;
  const [call_id, tool, message] = [callIdOf(payload), text(payload.tool_name), text(payload.error) ?? ''];
  if (tool === SKILL_TOOL) return readFailedLoad(hook, payload, message);
  const result = payload.is_interrupt === true ? { status: 'unknown' as const } : failureOf(message, isShellTool(tool));
  emit(call_id, { type: 'tool.completed', ...endedCall(payload, cwd), ...result }, { call_id });
}

/** A call that was refused or invalid ends only here. It has no error flag, so its ending is derived from its text. */
export function readBatch(hook: Hook): void {
  for (const call of list(hook.payload.tool_calls).map(fields)) {
    const [call_id, tool, [message = '']] = [text(call.tool_use_id), text(call.tool_name), textsOf(call.tool_response)];
    if (call_id === undefined || !(message.startsWith('<tool_use_error>') || isRefusal(message))) continue;
    if (tool === SKILL_TOOL) readFailedLoad(hook, call, message);
    else {
      const result = { ...endedCall(call, hook.cwd), ...failureOf(message, isShellTool(tool)) };
      hook.emit(`${call_id}/batch`, { type: 'tool.completed', ...result }, { call_id, grade: 'derived' });
    }
  }
}
