// Tool calls, as Claude Code's hooks report them.
import { type Hook, callIdOf, hasPurpose, summaryField } from '../../../core/agents.js';
import { type Fields, fields, list, text } from '../../../core/index.js';
import {
  SKILL_TOOL,
  describeCall,
  failureOf,
  isRefusal,
  isShellTool,
  isUserRefusal,
  loadFailure,
  requestedSkill,
  skillNamed,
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
  emit(call_id, { type: 'skill.requested', ...skillNamed(requestedSkill(input)) }, { call_id });
}

function readLoad({ payload, emit }: Hook, call_id: string, details: Fields): void {
  const skill = text(details.commandName) ?? requestedSkill(fields(payload.tool_input));
  emit(call_id, { type: 'skill.activated', ...skillNamed(skill), mode: 'tool' }, { call_id });
  const fork = details.status === 'forked' ? text(details.agentId) : undefined;
  if (!fork) return;
  const inFork = { thread_id: fork, turn_id: undefined };
  emit(call_id, { type: 'instruction.loaded', skill, forked: true }, inFork);
  const caller = text(payload.agent_id);
  if (caller) emit(call_id, { type: 'thread.started', parent_thread_id: caller }, inFork);
}

export function readCallSuccess(hook: Hook): void {
  const { payload, cwd, emit } = hook;
  const [call_id, tool, details] = [callIdOf(payload), text(payload.tool_name), fields(payload.tool_response)];
  if (tool === SKILL_TOOL) return readLoad(hook, call_id, details);
  const output = [details.stdout, details.stderr].flatMap((stream) => text(stream) ?? []).join('\n');
  const result = successOf(output, details, isShellTool(tool));
  const call = endedCall(payload, cwd);
  const summaries = hasPurpose(call.steps) && summaryField(output, result.status !== 'unknown');
  emit(
    call_id,
    { type: 'tool.completed', ...call, ...result, ...summaries, child_thread_id: text(details.agentId) },
    { call_id },
  );
}

function readFailedLoad({ emit }: Hook, call: Fields, message: string): void {
  const [call_id, skill] = [callIdOf(call), requestedSkill(fields(call.tool_input))];
  emit(
    call_id,
    { type: 'skill.failed', ...skillNamed(skill), mode: 'tool', reason: loadFailure(message, false) },
    { call_id },
  );
}

export function readCallFailure(hook: Hook): void {
  const { payload, cwd, emit } = hook;
  const [call_id, tool, message] = [callIdOf(payload), text(payload.tool_name), text(payload.error) ?? ''];
  if (tool === SKILL_TOOL) return readFailedLoad(hook, payload, message);
  const result = payload.is_interrupt === true ? { status: 'unknown' as const } : failureOf(message, isShellTool(tool));
  const call = endedCall(payload, cwd);
  const summaries = hasPurpose(call.steps) && summaryField(message, result.status !== 'unknown');
  emit(call_id, { type: 'tool.completed', ...call, ...result, ...summaries }, { call_id });
}

/** A refused or invalid call ends only in this hook, with no error flag, so the ending is derived from the text. */
export function readBatch(hook: Hook): void {
  let refusedBefore = false;
  for (const call of list(hook.payload.tool_calls).map(fields)) {
    const [call_id, tool, [message = '']] = [text(call.tool_use_id), text(call.tool_name), textsOf(call.tool_response)];
    if (call_id === undefined || !(message.startsWith('<tool_use_error>') || isRefusal(message))) continue;
    if (tool === SKILL_TOOL) readFailedLoad(hook, call, message);
    else {
      const refused: boolean = isUserRefusal(message, refusedBefore);
      refusedBefore ||= refused;
      const result = {
        ...endedCall(call, hook.cwd),
        ...failureOf(message, isShellTool(tool)),
        ...(refused && { refused }),
      };
      hook.emit(`${call_id}/batch`, { type: 'tool.completed', ...result }, { call_id, grade: 'derived' });
    }
  }
}
