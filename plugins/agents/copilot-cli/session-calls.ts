// Reads the rows of a session file that are about tool calls and the skills that they load.
import { hash } from 'node:crypto';
import { folderOf, hasPurpose, isSkillFile, skillTextFacts, stableId } from '../../../core/agents.js';
import { fields, integer, resolvePath, text } from '../../../core/index.js';
import type { OpenCall, Row } from './session-row.js';
import {
  SKILL_TOOL,
  closingLine,
  describeCall,
  failureOf,
  isShellTool,
  loadFailure,
  requestedSkill,
  shellResult,
} from './tools.js';

/** Ids and names come from the model, so they are hashed before they serve as keys of the state. */
const keyOf = (id: unknown): string => stableId(text(id) ?? '');

export const openCallOf = ({ data, state }: Row): OpenCall | undefined => state.calls[keyOf(data.toolCallId)];

export function readCallStart({ data, state, thread, emit }: Row): void {
  const [id, tool] = [text(data.toolCallId), text(data.toolName)];
  if (id === undefined) return;
  if (tool === SKILL_TOOL) {
    // The argument is the model's own text, and the state is stored.
    const skill = /^\S{1,128}$/.exec(requestedSkill(data.arguments) ?? '')?.[0];
    state.calls[keyOf(id)] = { id, kind: 'skill', skill, thread };
    return emit({ type: 'skill.requested', skill }, { call_id: id });
  }
  const call = describeCall(tool, data.arguments, state.cwd);
  const inBackground = call.subagent && fields(data.arguments).mode === 'background';
  const kind = isShellTool(tool) ? 'shell' : inBackground ? 'background' : 'other';
  state.calls[keyOf(id)] = { id, kind, checks: hasPurpose(call.steps), thread };
  emit({ type: 'tool.started', ...call }, { call_id: id });
}

export function readPermission(row: Row): void {
  const call = openCallOf(row);
  if (call && fields(row.data.result).kind === 'denied-interactively-by-user') call.refused = true;
}

/** The call belongs to the turn and thread that launched it, not to those that hear of its end. */
function endRunningCommand({ id, state, emit }: Row, shell: unknown, code: number | undefined, output = ''): void {
  const call = state.running[keyOf(shell)];
  if (!call || code === undefined) return;
  delete state.running[keyOf(shell)];
  const more = { key: `${id}/ended`, call_id: call.id, thread_id: call.thread, turn_id: undefined };
  emit({ type: 'tool.completed', ...shellResult(output, call.checks ?? false, code) }, more);
}

export function readNotification(row: Row): void {
  const { type, shellId, exitCode } = fields(row.data.kind);
  if (type === 'shell_completed') endRunningCommand(row, shellId, integer(exitCode));
}

export function readCallEnd(row: Row): void {
  const { data, state, emit } = row;
  const call = openCallOf(row);
  if (!call) return;
  delete state.calls[keyOf(data.toolCallId)];
  const { id: call_id, kind, skill, refused } = call;
  const [error, output] = [fields(data.error), text(fields(data.result).content) ?? ''];
  if (data.success !== true) {
    const denied = refused === true || error.code === 'denied' || error.code === 'rejected';
    const reason = loadFailure(text(error.message) ?? '', denied);
    if (kind === 'skill') return emit({ type: 'skill.failed', skill, mode: 'tool', reason }, { call_id });
    const result = failureOf(kind === 'shell', denied);
    return emit({ type: 'tool.completed', ...result, refused, child_thread_id: call.child }, { call_id });
  }
  if (kind === 'skill') {
    state.loading.push(call);
    return emit({ type: 'skill.activated', skill, mode: 'tool' }, { call_id });
  }
  const { shell, exit_code } = closingLine(output);
  if (kind === 'shell') {
    const result = shellResult(output, call.checks ?? false, integer(fields(data.shellExecution).exitCode));
    if (result.status === 'unknown' && shell) state.running[keyOf(shell)] = call;
    return emit({ type: 'tool.completed', ...result }, { call_id });
  }
  const status = kind === 'background' ? 'unknown' : 'ok';
  emit({ type: 'tool.completed', status, child_thread_id: call.child }, { call_id });
  // `read_bash` shows the end of a command that an earlier call began.
  endRunningCommand(row, shell, exit_code, output);
}

function textFactsOf({ data, state }: Row, dir: string | undefined): Row['state']['texts'][string] | undefined {
  const content = text(data.content);
  if (content === undefined) return state.texts[keyOf(data.contentId)];
  const facts = skillTextFacts(content, dir);
  // The state needs a copy of its own, since facts are redacted in place.
  state.texts[keyOf(`sha256:${hash('sha256', content)}`)] = structuredClone(facts);
  return facts;
}

/** The row names no call. It follows the end of the skill call, or comes before the prompt in which the user typed it. */
export function readLoad(row: Row): void {
  const { id, time, data, state, thread, emit } = row;
  const [skill, file] = [text(data.name), resolvePath(text(data.path) ?? '')];
  const dir = isSkillFile(file) ? folderOf(file) : undefined;
  const loaded = { type: 'instruction.loaded', skill, dir, ...textFactsOf(row, dir) } as const;
  const waiting = data.trigger === 'user-invoked' ? [] : state.loading.filter((call) => call.thread === thread);
  const call = waiting.find((each) => each.skill === skill) ?? waiting[0];
  state.loading = state.loading.filter((each) => each !== call);
  if (call) return emit(loaded, { call_id: call.id });
  const mode = data.trigger === 'user-invoked' ? 'user' : data.trigger === 'context-load' ? 'preload' : 'unknown';
  if (mode !== 'unknown' && thread === undefined) state.typed ??= { turn: id, time };
  const more = thread === undefined ? { turn_id: state.typed?.turn ?? state.turn } : {};
  emit({ type: 'skill.activated', skill, mode, dir }, more);
  emit(loaded, more);
}
