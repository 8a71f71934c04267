// Tool calls in a rollout: as the model made them, and as Codex ran them. Direct tools appear both ways, under one id.
import { baseName, hasPurpose, summaryField } from '../../../core/agents.js';
import { type Fields, embedded, fields, integer, resolvePath, subagentOf, text } from '../../../core/index.js';
import { patchTargets, scriptedCalls } from './code-mode.js';
import type { Line } from './rollout-line.js';
import {
  type ModelOutput,
  type Result,
  commandSteps,
  denial,
  describeCall,
  exitResult,
  folderFrom,
  isShellTool,
  isUnparsed,
  outputFacts,
  outputText,
  readModelOutput,
  skillShownBy,
  writeSteps,
} from './tools.js';

function readScript({ state, emit }: Line, callId: string, script: string): void {
  const paths = patchTargets(script, state.cwd);
  if (paths.length > 0) emit(callId, { type: 'edit.attempted', paths });
  if (state.itemized && !/update_plan|request_user_input/.test(script)) return;
  // Plans and questions get no item of their own, even where commands do.
  const scripted = scriptedCalls(script, state.cwd).filter((call) => !state.itemized || call.todo || call.question);
  const calls = scripted.map((call, at) => {
    const call_id = `${callId}/${at}`;
    emit(call_id, { type: 'tool.started', ...call }, { call_id, grade: 'derived' });
    return call_id;
  });
  state.open[callId] = { kind: 'script', calls, checks: scripted.some((call) => hasPurpose(call.steps)) };
}

export function readModelCall(line: Line): void {
  const { payload, state, emit } = line;
  const call_id = text(payload.call_id) ?? text(payload.id);
  const name = payload.type === 'local_shell_call' ? 'local_shell' : text(payload.name);
  const input = payload.arguments ?? payload.input ?? payload.action;
  if (call_id === undefined) return;
  state.asked = undefined;
  if (name === 'exec' && typeof input === 'string') return readScript(line, call_id, input);
  if (name === 'write_stdin') {
    const process = String(embedded(input).session_id);
    const started = state.running[process];
    if (typeof started === 'string')
      state.open[call_id] = { kind: 'poll', calls: [started], checks: state.runningChecks?.includes(process) };
    return;
  }
  const namespace = text(payload.namespace);
  const tool = namespace?.startsWith('mcp__') ? `${namespace.replace(/_+$/, '')}__${name}` : name;
  const call = describeCall(tool, input, state.cwd);
  const runs = isShellTool(tool) || tool === 'apply_patch';
  state.open[call_id] = {
    kind: runs ? 'command' : 'other',
    skill: skillShownBy(call.steps),
    checks: hasPurpose(call.steps),
  };
  emit(call_id, { type: 'tool.started', ...call }, { call_id });
}

/** A script prints what it likes. An exit code in its output can be put down to a call only when there is no other. */
function scriptResult(output: string, calls: number, checks: boolean): Result {
  const printed = output.replaceAll('\\n', '\n').replaceAll('"output":"', '\n');
  const facts = outputFacts(printed, undefined);
  if (calls > 1) return { status: 'unknown', ...facts };
  if (output.startsWith('Script failed'))
    return /\brejected\b/.test(output.slice(0, 300)) ? denial(output) : { status: 'unknown' };
  const result = exitResult(integer(/^\{"chunk_id":[^{]*?"exit_code":(-?\d+)/m.exec(output)?.[1]));
  return {
    ...result,
    ...facts,
    ...(checks && summaryField(printed.replaceAll('\\t', '\t'), result.status !== 'unknown')),
  };
}

export function readModelCallOutput({ payload, state, emit }: Line): void {
  const id = text(payload.call_id);
  if (id === undefined || !Object.hasOwn(state.open, id)) return;
  const { kind, skill, calls = [id], checks = false } = state.open[id] ?? {};
  delete state.open[id];
  const output = outputText(payload.output);
  const read: ModelOutput =
    kind === 'other'
      ? { result: { status: 'unknown' } }
      : kind === 'script'
        ? { result: scriptResult(output, calls.length, checks) }
        : readModelOutput(output, skill, checks);
  if (kind === 'poll' && read.result.status === 'unknown' && !read.result.summaries) return;
  if (kind !== 'poll' && read.runningAs !== undefined) {
    state.running[read.runningAs] = id;
    if (checks) (state.runningChecks ??= []).push(read.runningAs);
  }
  for (const call_id of calls) emit(`${id}/output/${call_id}`, { type: 'tool.completed', ...read.result }, { call_id });
}

const STATUSES = new Map<unknown, Result['status']>([
  ['completed', 'ok'],
  ['failed', 'failed'],
  ['declined', 'denied'],
]);

const statusOf = (item: Fields): Result['status'] =>
  STATUSES.get(item.status) ?? (typeof item.success === 'boolean' ? (item.success ? 'ok' : 'failed') : 'unknown');

type Ran = { call: ReturnType<typeof describeCall>; result: Result & { child_thread_id?: string } };

function command(item: Fields, cwd: string | undefined): Ran | undefined {
  // A poll of a running process is written as a command too, and a user's own `!command` is not the agent's work.
  if (item.source === 'unified_exec_interaction' || item.source === 'user_shell') return undefined;
  const steps = commandSteps(item.command, folderFrom(item.cwd, cwd));
  const output = text(item.aggregated_output) ?? '';
  const ended = exitResult(integer(item.exit_code));
  const facts = {
    ...outputFacts(output, skillShownBy(steps)),
    ...(hasPurpose(steps) && summaryField(output, ended.status !== 'unknown')),
  };
  const neverRan = item.status === 'declined' || (ended.exit_code === 1 && isUnparsed(output));
  const result = neverRan ? { status: 'denied' as const } : { ...ended, ...facts };
  return { call: { tool: 'exec_command', steps }, result };
}

function patch(item: Fields, cwd: string | undefined): Ran {
  const changes = Object.entries(fields(item.changes)).filter(([, change]) => fields(change).type !== 'delete');
  const writes = changes.map(([file, change]) => resolvePath(text(fields(change).move_path) ?? file, cwd));
  return { call: { tool: 'apply_patch', steps: writeSteps(writes) }, result: { status: statusOf(item) } };
}

function mcpCall(item: Fields): Ran {
  const { server, tool } = item.invocation === undefined ? item : fields(item.invocation);
  const result = fields(item.result);
  const failed = result.Err !== undefined || fields(result.Ok ?? result).isError === true || item.status === 'failed';
  return { call: { tool: `mcp__${text(server)}__${text(tool)}` }, result: { status: failed ? 'failed' : 'ok' } };
}

/** Starting a subagent succeeds at once, and says nothing of how the subagent ends. */
function spawn(item: Fields): Ran | undefined {
  const child_thread_id = text(item.agent_thread_id ?? item.new_thread_id);
  if (child_thread_id === undefined || (item.kind ?? 'started') !== 'started') return undefined;
  const description = baseName(text(item.agent_path) ?? '');
  const subagent = subagentOf({ type: text(item.new_agent_role), description, prompt: text(item.prompt) });
  return { call: { tool: 'spawn_agent', subagent }, result: { status: 'unknown', child_thread_id } };
}

const named = (tool: string) => (): Ran => ({ call: { tool }, result: { status: 'ok' } });

/** By the type of the item, or of the event that older versions wrote in its place. */
const RAN = new Map<unknown, (item: Fields, cwd: string | undefined) => Ran | undefined>([
  ['CommandExecution', command],
  ['exec_command_end', command],
  ['FileChange', patch],
  ['patch_apply_end', patch],
  ['McpToolCall', mcpCall],
  ['mcp_tool_call_end', mcpCall],
  ['SubAgentActivity', spawn],
  ['collab_agent_spawn_end', spawn],
  ['WebSearch', named('web_search')],
  ['web_search_end', named('web_search')],
]);

/** Returns whether the record is of a kind that reports a call. */
export function readRanCall({ payload, state, emit }: Line, item: Fields): boolean {
  const read = RAN.get(item.type);
  const call_id = text(item.call_id) ?? text(item.id);
  const ran = call_id === undefined ? undefined : read?.(item, state.cwd);
  if (ran) {
    // The model's own call says more of a subagent than this record does.
    if (Object.hasOwn(state.open, call_id ?? '')) delete ran.call.subagent;
    // The record is written when the call ends, which for a long command can be after its turn has.
    const began = integer(payload.started_at_ms);
    emit(`${call_id}/ran`, { type: 'tool.started', ...ran.call }, { call_id, ...(began ? { time: began } : {}) });
    emit(`${call_id}/ran`, { type: 'tool.completed', ...ran.result }, { call_id });
  }
  return read !== undefined;
}
