// Claude Code's OpenTelemetry log events. Its spans repeat them without the id of the turn.
import { isAbsolute, timeOfLog } from '../../../core/agents.js';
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
import {
  SKILL_TOOL,
  describeCall,
  isShellTool,
  isTaskNotification,
  isUserDecision,
  readNotification,
  requestedSkill,
  skillNamed,
} from './tools.js';

interface Log {
  attributes: Fields;
  /** A request or a call is logged when it ends. This is when it began. */
  began: number | undefined;
  /** Names a record that has no id. `event.sequence` alone starts again on resume. */
  moment: string;
  thread: string | undefined;
  hashPrompt(this: void, prompt: string): string;
  emit(this: void, name: string, fact: Fact, more?: Partial<Draft>): void;
}

/** Known events that say nothing about skills. */
const IGNORED =
  /^(hook_|plugin_|mcp_|api_|auth|assistant_response|compaction|permission_mode|internal_error|feedback_|at_mention|tool$)/;

/** What stands for a name unless OTEL_LOG_TOOL_DETAILS is set. */
const HIDDEN_NAMES = new Set(['custom_skill', 'third-party']);

const shownName = (value: unknown): string | undefined =>
  HIDDEN_NAMES.has(text(value) ?? '') ? undefined : text(value);

function readPrompt({ attributes, moment, thread, hashPrompt, emit }: Log): void {
  const prompt = attributes.prompt === '<REDACTED>' ? undefined : text(attributes.prompt);
  const automatic = prompt !== undefined && isTaskNotification(prompt);
  const request = automatic ? { automatic } : { prompt_hash: prompt && hashPrompt(prompt) };
  if (thread === undefined) emit(text(attributes['prompt.id']) ?? moment, { type: 'turn.started', ...request });
  const ended = automatic ? readNotification(prompt) : undefined;
  if (ended) {
    const call_id = ended.callId;
    emit(`${call_id}/notified`, { type: 'tool.completed', ...ended.result }, { call_id, turn_id: undefined });
  }
}

function readResponse({ attributes, began, moment, emit }: Log): void {
  const response_id = text(attributes.request_id);
  const stamp = shownName(attributes['skill.name']);
  const cached = integer(attributes.cache_read_tokens) ?? 0;
  const fact: Fact = {
    type: 'model.responded',
    response_id,
    model: text(attributes.model),
    input_tokens: (integer(attributes.input_tokens) ?? 0) + (integer(attributes.cache_creation_tokens) ?? 0) + cached,
    cached_tokens: cached,
    output_tokens: integer(attributes.output_tokens),
    ...skillNamed(stamp),
  };
  // Calls begin while the response still streams, so its end would come after them.
  emit(response_id ?? moment, fact, { time: began });
}

function readActivation({ attributes, moment, emit }: Log): void {
  const [asked, source] = [shownName(attributes['skill.name']), text(attributes['skill.source'])];
  if (source === 'builtin') return;
  const plugin = source === 'plugin' ? shownName(attributes['plugin.name']) : undefined;
  const skill = asked && plugin && !asked.includes(':') ? `${plugin}:${asked}` : asked;
  const mode = attributes.invocation_trigger === 'user-slash' ? 'user' : 'tool';
  emit(moment, { type: 'skill.activated', ...skillNamed(skill, source), mode });
}

/** `tool_input` cuts long values short. `tool_parameters` has a command whole. */
function argumentsOf(attributes: Fields): Fields {
  const [input, parameters] = [embedded(attributes.tool_input), embedded(attributes.tool_parameters)];
  return {
    ...input,
    command: parameters.full_command ?? input.command,
    skill: shownName(parameters.skill_name) ?? input.skill,
  };
}

function callOf(tool: string | undefined, input: Fields): ReturnType<typeof describeCall> & { cwd_assumed?: true } {
  const file = text(input.file_path);
  const cwd_assumed = isShellTool(tool) || (file !== undefined && !isAbsolute(file)) || undefined;
  const call = { ...describeCall(tool, input, undefined), cwd_assumed };
  // Without the arguments, a role or a to-do change would be a guess, and would outvote a channel that has them.
  const shown = [input.description, input.prompt, input.todos, input.subject, input.taskId].some(Boolean);
  return shown ? call : { ...call, subagent: undefined, todo: undefined };
}

/** What runs in the background succeeds at launch. Subagents do so unless told otherwise. */
function mayStillRun(tool: string | undefined, input: Fields): boolean {
  if (tool === 'Agent' || tool === 'Task') return input.run_in_background !== false;
  return isShellTool(tool) && (input.command === undefined || input.run_in_background === true);
}

function readResult({ attributes, began, moment, emit }: Log): void {
  const [call_id, tool, input] = [text(attributes.tool_use_id), text(attributes.tool_name), argumentsOf(attributes)];
  const name = call_id ?? moment;
  const succeeded = String(attributes.success) === 'true';
  const start = { call_id: name, time: began };
  if (tool === SKILL_TOOL) {
    const named = skillNamed(requestedSkill(input));
    emit(name, { type: 'skill.requested', ...named }, start);
    const ending = succeeded
      ? ({ type: 'skill.activated', ...named, mode: 'tool' } as const)
      : ({ type: 'skill.failed', ...named, mode: 'tool', reason: 'error' } as const);
    return emit(name, ending, { call_id: name });
  }
  emit(name, { type: 'tool.started', ...callOf(tool, input) }, start);
  const status = succeeded ? (mayStillRun(tool, input) ? 'unknown' : 'ok') : 'failed';
  emit(name, { type: 'tool.completed', status }, { call_id: name });
}

/** A call that is refused has no result. */
function readDecision({ attributes, emit }: Log): void {
  const [call_id, tool, input] = [text(attributes.tool_use_id), text(attributes.tool_name), argumentsOf(attributes)];
  if (attributes.decision !== 'reject' || call_id === undefined) return;
  const refusal: Fact =
    tool === SKILL_TOOL
      ? { type: 'skill.failed', ...skillNamed(requestedSkill(input)), mode: 'tool', reason: 'denied' }
      : {
          type: 'tool.completed',
          ...callOf(tool, input),
          status: 'denied',
          refused: isUserDecision(attributes.source) || undefined,
        };
  emit(`${call_id}/refused`, refusal, { call_id });
}

function readSubagentEnd({ moment, thread, emit }: Log): void {
  if (thread) emit(moment, { type: 'turn.ended', status: 'completed' });
}

const READERS = new Map<unknown, (log: Log) => void>([
  ['user_prompt', readPrompt],
  ['api_request', readResponse],
  ['skill_activated', readActivation],
  ['tool_result', readResult],
  ['tool_decision', readDecision],
  ['subagent_completed', readSubagentEnd],
]);

export const claudeOtel: Format<null> = {
  name: 'claude-code-otel',
  version: 2,
  agent: 'claude-code',
  channel: 'otel',
  capabilities: {
    stages: ['request', 'activation', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: false,
    turn_ends: false,
    // The other facts depend on OTEL_LOG_TOOL_DETAILS.
    process: { shows: ['question_tools'], since: 2 },
    blind_spots: [
      'Paths and commands are sent only with OTEL_LOG_TOOL_DETAILS=1.',
      'A failed command has no exit code, and no command has its working directory.',
      'An unknown, barred or preloaded skill leaves no event.',
      'The skills on offer, and the end of a turn, are not reported.',
    ],
  },
  begin: () => null,
  recognises: (record) =>
    [record.scope, record.name].some((name) => /^(com\.anthropic\.)?claude_code(\.|$)/.test(text(name) ?? '')) ||
    (fields(record.resource)['service.name'] === 'claude-code' && record.signal === 'log'),

  read(record, context) {
    if (record.signal !== 'log') return;
    const attributes = fields(record.attributes);
    const event = (text(attributes['event.name']) ?? text(record.name))?.replace(/^claude_code\./, '');
    const reader = READERS.get(event);
    if (!reader) return IGNORED.test(event ?? '') ? undefined : context.unknown(event);
    const session_id = text(attributes['session.id']);
    if (session_id === undefined) throw new Rejection('it has no session.id: unset OTEL_METRICS_INCLUDE_SESSION_ID');
    const [thread, turn, time] = [text(attributes.agent_id), text(attributes['prompt.id']), timeOfLog(record)];
    const emit: Log['emit'] = (name, fact, more) =>
      context.emit({
        key: `${session_id}/${name}`,
        fact,
        session_id,
        thread_id: thread,
        turn_id: thread === undefined ? turn : undefined,
        agent_version: text(fields(record.resource)['service.version']),
        time,
        ...more,
      });
    const began = time && time - (integer(attributes.duration_ms) ?? 0);
    // No event marks a subagent's start. Of those that stand in for it, the earliest is kept.
    if (thread && event !== 'subagent_completed')
      emit(thread, { type: 'thread.started', parent_turn_id: turn }, { grade: 'derived', time: began });
    const moment = `${time}/${integer(attributes['event.sequence'])}/${thread ?? ''}`;
    reader({ attributes, began, moment, thread, hashPrompt: context.hashPrompt, emit });
  },
};
