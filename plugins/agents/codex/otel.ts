// Codex's OpenTelemetry log events. Its spans are internal. Each thread is a conversation of its own here,
// and the store moves a subagent's events under its session.
import { hasPurpose, isAbsolute, timeOfLog } from '../../../core/agents.js';
import {
  type Draft,
  type Fact,
  type Fields,
  type Format,
  embedded,
  fields,
  integer,
  Rejection,
  text,
} from '../../../core/index.js';
import { type Result, describeCall, isShellTool, readModelOutput, skillShownBy } from './tools.js';

interface Log {
  attributes: Fields;
  time: number | undefined;
  hashPrompt(this: void, prompt: string): string;
  emit(this: void, name: string, fact: Fact, more?: Partial<Draft>): void;
}

/** Known events that say nothing about skills. */
const IGNORED = /^codex\.(api_request|websocket_|startup_|turn_ttft|guardian_|auth_|sandbox_|network_|mcp_)/;

function readPrompt({ attributes, time, hashPrompt, emit }: Log): void {
  const prompt = attributes.prompt === '[REDACTED]' ? undefined : text(attributes.prompt);
  emit(String(time), { type: 'turn.started', prompt_hash: prompt && hashPrompt(prompt) });
}

/** `response.completed` is logged twice, once with the counts. */
function readStreamEvent({ attributes, time, emit }: Log): void {
  const input_tokens = integer(attributes.input_token_count);
  if (input_tokens === undefined) return;
  emit(`${time}/${input_tokens}`, {
    type: 'model.responded',
    model: text(attributes.model),
    input_tokens,
    cached_tokens: integer(attributes.cached_token_count),
    output_tokens: integer(attributes.output_token_count),
  });
}

/** `implicit` is Codex's guess from a command. The guess is also made when SKILL.md is read in order to be edited. */
function readInvocation({ attributes, time, emit }: Log): void {
  const [skill, turn_id] = [text(attributes['skill.name']), text(attributes['turn.id'])];
  if (skill === undefined) return;
  const fact: Fact =
    attributes['skill.invocation_type'] === 'explicit'
      ? { type: 'skill.activated', skill, mode: 'user' }
      : { type: 'skill.suspected', skill };
  emit(`${turn_id ?? time}/${skill}`, fact, { turn_id });
}

/** `success` is true whatever a command's exit code. The code is in the header of the output. */
function resultOf(attributes: Fields, { tool, steps }: ReturnType<typeof describeCall>): Result {
  const failed = String(attributes.success) === 'false';
  if (!isShellTool(tool) && tool !== 'apply_patch') return { status: failed ? 'failed' : 'unknown' };
  const whole = String(attributes.output_truncated) !== 'true';
  const { result } = readModelOutput(
    text(attributes.output) ?? '',
    whole ? skillShownBy(steps) : undefined,
    whole && hasPurpose(steps),
  );
  return failed && tool === 'apply_patch' && result.status === 'unknown' ? { status: 'failed' } : result;
}

function readResult({ attributes, time, emit }: Log): void {
  const [call_id, name, namespace] = [attributes.call_id, attributes.tool_name, attributes.tool_namespace].map(text);
  // The calls inside a script have results of their own. A poll does not name the call that it polls.
  if (call_id === undefined || name === 'exec' || name === 'write_stdin') return;
  const tool = namespace?.startsWith('mcp__') ? `${namespace.replace(/_+$/, '')}__${name}` : name;
  const call = describeCall(tool, attributes.arguments, undefined);
  const placed = isAbsolute(text(embedded(attributes.arguments).workdir) ?? '');
  const began = time && time - (integer(attributes.duration_ms) ?? 0);
  emit(call_id, { type: 'tool.started', ...call, cwd_assumed: !placed || undefined }, { call_id, time: began });
  emit(call_id, { type: 'tool.completed', ...resultOf(attributes, call) }, { call_id });
}

function readDecision({ attributes, emit }: Log): void {
  const call_id = text(attributes.call_id);
  const refused = text(attributes.source)?.toLowerCase() === 'user' || undefined;
  if (call_id !== undefined && (attributes.decision === 'denied' || attributes.decision === 'abort'))
    emit(`${call_id}/refused`, { type: 'tool.completed', status: 'denied', refused }, { call_id });
}

function readCommunication({ attributes, emit }: Log): void {
  const [parent_thread_id, thread_id] = [attributes.sender_thread_id, attributes.receiver_thread_id].map(text);
  if (thread_id !== undefined) emit(thread_id, { type: 'thread.started', parent_thread_id }, { thread_id });
}

const READERS = new Map<unknown, (log: Log) => void>([
  ['codex.conversation_starts', ({ emit }) => emit('', { type: 'session.started' })],
  ['codex.user_prompt', readPrompt],
  ['codex.sse_event', readStreamEvent],
  ['codex.skill_invocation', readInvocation],
  ['codex.tool_result', readResult],
  ['codex.tool_decision', readDecision],
  ['codex.agent_communication', readCommunication],
]);

export const codexOtel: Format<null> = {
  name: 'codex-otel',
  version: 2,
  agent: 'codex',
  channel: 'otel',
  capabilities: {
    stages: ['request', 'activation', 'instructions', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: true,
    turn_ends: false,
    process: { shows: ['subagents', 'question_tools', 'todos', 'command_purposes'], since: 2 },
    blind_spots: [
      'A command that outlives its call has no exit code.',
      'The project folder, the skills on offer and the end of a turn are not reported.',
    ],
  },
  begin: () => null,
  recognises: (record) =>
    /^codex([_-](exec|cli_rs|tui|vscode|app[_-]server|mcp[_-]server|desktop|sdk\w*)| desktop)$/i.test(
      text(fields(record.resource)['service.name']) ?? '',
    ) || (text(fields(record.attributes)['event.name']) ?? '').startsWith('codex.'),

  read(record, context) {
    const attributes = fields(record.attributes);
    const event = text(attributes['event.name']);
    if (record.signal !== 'log' || event === undefined) return;
    if (event === 'codex.agent_communication' && attributes.kind !== 'spawn') return;
    const reader = READERS.get(event);
    if (!reader) return IGNORED.test(event) ? undefined : context.unknown(event);
    const session_id = text(attributes['conversation.id']) ?? text(attributes.sender_thread_id);
    if (session_id === undefined) throw new Rejection('it has no conversation.id');
    const time = timeOfLog(record);
    const agent_version = text(fields(record.resource)['service.version']);
    const emit: Log['emit'] = (name, fact, more) =>
      context.emit({ key: `${session_id}/${name}`, fact, session_id, agent_version, time, ...more });
    reader({ attributes, time, hashPrompt: context.hashPrompt, emit });
  },
};
