// Copilot CLI's OpenTelemetry spans. Calls have the session file's ids. Turns and subagents have provisional ones.
import { type CallResult, provisionalId, UNKNOWN_FOLDER } from '../../../core/agents.js';
import {
  type Draft,
  type Fact,
  type Fields,
  type Format,
  fields,
  integer,
  list,
  Rejection,
  text,
} from '../../../core/index.js';
import { AGENT } from './folder.js';
import { type Call, SKILL_TOOL, describeCall, failureOf, isShellTool, requestedSkill } from './tools.js';

interface Span {
  record: Fields;
  attributes: Fields;
  began: number | undefined;
  /** Dates the fact at the span's end, unless `more` has a time. */
  emit(this: void, fact: Fact, more?: Partial<Draft>): void;
}

const millisecondsOf = (nanoseconds: unknown): number | undefined => integer(text(nanoseconds)?.slice(0, -6));

const threadOf = (span: unknown): string => provisionalId(text(span) ?? '');

/** Without content capture, a call shows only which file of a skill it reads or runs. */
function callOf(attributes: Fields, tool: string | undefined): Call & { opaque?: true; cwd_assumed?: true } {
  const given = attributes['gen_ai.tool.call.arguments'];
  if (given !== undefined) return { ...describeCall(tool, given, undefined), cwd_assumed: true };
  const [skill, resource] = [text(attributes['gen_ai.skill.name']), text(attributes['gen_ai.skill.resource.name'])];
  const file = `${UNKNOWN_FOLDER}/skills/${skill}/${resource}`;
  const step = isShellTool(tool) ? { script: file } : { reads: [file] };
  const steps = skill && resource && (tool === 'view' || isShellTool(tool)) ? [step] : undefined;
  return { tool, steps, question: describeCall(tool, {}, undefined).question, opaque: true, cwd_assumed: true };
}

function resultOf({ record, attributes }: Span, tool: string | undefined): CallResult {
  const error = attributes['error.type'];
  if (error === 'cancelled') return { status: 'unknown' };
  if (record.status === 'error') return failureOf(isShellTool(tool), error === 'denied' || error === 'rejected');
  const exit_code = integer(attributes['process.exit.code']);
  if (exit_code !== undefined) return { status: exit_code === 0 ? 'ok' : 'failed', exit_code };
  // A command or a subagent may still be running in the background.
  return { status: isShellTool(tool) || tool === 'task' ? 'unknown' : 'ok' };
}

/** `gen_ai.skill.name` is on each use of a skill's files too, so only the skill tool's span is a load. */
function readCall(span: Span): void {
  const { record, attributes, began, emit } = span;
  const tool = text(attributes['gen_ai.tool.name']);
  const call_id = text(attributes['gen_ai.tool.call.id']) ?? provisionalId(text(record.span_id) ?? '');
  const result = resultOf(span, tool);
  if (tool !== SKILL_TOOL) {
    emit({ type: 'tool.started', ...callOf(attributes, tool) }, { call_id, time: began });
    return emit({ type: 'tool.completed', ...result }, { call_id });
  }
  const skill = text(attributes['gen_ai.skill.name']) ?? requestedSkill(attributes['gen_ai.tool.call.arguments']);
  const reason = result.status === 'denied' ? 'denied' : 'error';
  emit({ type: 'skill.requested', skill }, { call_id, time: began });
  if (result.status === 'ok') emit({ type: 'skill.activated', skill, mode: 'tool' }, { call_id });
  else if (result.status !== 'unknown') emit({ type: 'skill.failed', skill, mode: 'tool', reason }, { call_id });
}

function readResponse({ attributes, began, emit }: Span): void {
  const [input_tokens, cached_tokens, output_tokens] = ['input', 'cache_read.input', 'output'].map((kind) =>
    integer(attributes[`gen_ai.usage.${kind}_tokens`]),
  );
  const [response_id, model] = [text(attributes['gen_ai.response.id']), text(attributes['gen_ai.response.model'])];
  if (output_tokens === undefined) return;
  emit({ type: 'model.responded', response_id, model, input_tokens, cached_tokens, output_tokens }, { time: began });
}

/** One span for each prompt and each subagent. One that a notification began has no prompt, and continues a turn. */
function readInvocation({ record, attributes, began, emit }: Span): void {
  const events = list(record.events).map(fields);
  const prompt = events.find(({ name }) => name === 'github.copilot.user.message');
  const isSubagent = record.parent_span_id !== undefined && 'gen_ai.agent.name' in attributes && !prompt;
  const thread_id = isSubagent ? threadOf(record.span_id) : undefined;
  const turn_id = prompt && provisionalId(text(record.span_id) ?? '');
  const start = { thread_id, turn_id, time: millisecondsOf(prompt?.time_ns) ?? began };
  if (prompt || isSubagent) emit({ type: prompt ? 'turn.started' : 'thread.started' }, start);
  for (const [at, { name, attributes: about }] of events.entries()) {
    const { 'gen_ai.skill.name': skill, 'github.copilot.skill.invocation_trigger': trigger } = fields(about);
    if (name !== 'github.copilot.skill.invoked' || trigger === 'agent-invoked') continue;
    const mode = trigger === 'user-invoked' ? 'user' : 'preload';
    emit({ type: 'skill.activated', skill: text(skill), mode }, { ...start, key: `${text(record.span_id)}/${at}` });
  }
  const cutOff = attributes['error.type'] === 'cancelled' ? 'interrupted' : 'failed';
  emit({ type: 'turn.ended', status: record.status === 'error' ? cutOff : 'completed' }, { thread_id, turn_id });
}

const READERS = new Map<unknown, (span: Span) => void>([
  ['execute_tool', readCall],
  ['chat', readResponse],
  ['invoke_agent', readInvocation],
]);

export const copilotOtel: Format<null> = {
  name: 'copilot-cli-otel',
  version: 1,
  agent: AGENT,
  channel: 'otel',
  capabilities: {
    stages: ['request', 'activation', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: true,
    turn_ends: true,
    // The other facts depend on content capture.
    process: { shows: ['question_tools'], since: 1 },
    blind_spots: [
      "Without content capture, a call shows only the skill's file that it reads or runs, with the whole line's exit code.",
      'No command has its working directory, and one that outlives its call has no exit code.',
      "The skills on offer, a skill's text, and a turn's last message are not read.",
    ],
  },
  begin: () => null,
  recognises: (record) =>
    record.scope === 'github.copilot' || fields(record.resource)['service.name'] === 'github-copilot',

  read(record, context) {
    const attributes = fields(record.attributes);
    const reader = record.signal === 'span' ? READERS.get(attributes['gen_ai.operation.name']) : undefined;
    if (!reader) return;
    const session_id = text(attributes['gen_ai.conversation.id']);
    if (session_id === undefined) throw new Rejection('it has no gen_ai.conversation.id');
    const inSubagent = 'gen_ai.agent.name' in attributes || attributes['github.copilot.initiator'] === 'sub-agent';
    const emit: Span['emit'] = (fact, more) =>
      context.emit({
        key: `${text(record.trace_id)}/${text(record.span_id)}`,
        fact,
        session_id,
        thread_id: inSubagent ? threadOf(record.parent_span_id) : undefined,
        agent_version: text(fields(record.resource)['service.version']),
        time: millisecondsOf(record.end_ns),
        ...more,
      });
    reader({ record, attributes, began: millisecondsOf(record.start_ns), emit });
  },
};
