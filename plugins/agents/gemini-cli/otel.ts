// Gemini CLI's OpenTelemetry log events. They name no call or turn, so those ids are provisional. Its spans repeat them.
import { type CallResult, provisionalId, timeOfLog } from '../../../core/agents.js';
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
import { AGENT } from './folder.js';
import { SHELL_TOOL, SKILL_TOOL, describeCall, loadFailure } from './tools.js';

interface Log {
  attributes: Fields;
  /** A request or a call is logged when it ends. This is when it began. */
  began: number | undefined;
  id: string;
  hashPrompt(this: void, prompt: string): string;
  emit(this: void, fact: Fact, more?: Partial<Draft>): void;
}

function readPrompt({ attributes, id, hashPrompt, emit }: Log): void {
  const prompt = text(attributes.prompt);
  emit({ type: 'turn.started', prompt_hash: prompt && hashPrompt(prompt) }, { turn_id: id });
}

/** Small models also route requests and write summaries. Their tokens are not the conversation's. */
function readResponse({ attributes, emit }: Log): void {
  if (text(attributes.role)?.startsWith('utility')) return;
  const count = (kind: string): number => integer(attributes[`${kind}_token_count`]) ?? 0;
  emit({
    type: 'model.responded',
    model: text(attributes.model),
    input_tokens: count('input') + count('tool'),
    cached_tokens: count('cached_content'),
    output_tokens: count('output') + count('thoughts'),
  });
}

const NOT_RUN = /^(tool_not_registered|invalid_tool_params|policy_violation)$/;

/** A command's `metadata` has its exit code unless that is 0, but is left out altogether along with its arguments. */
function resultOf(
  { success, decision, error_type, metadata }: Fields,
  tool: string | undefined,
  input: Fields,
): CallResult {
  if (decision === 'reject') return { status: 'denied', refused: true };
  if (NOT_RUN.test(text(error_type) ?? '')) return { status: 'denied' };
  const succeeded = String(success) === 'true';
  // A call that the user cuts short is no success, and has no error either.
  if (!succeeded) return { status: text(error_type) && tool !== SHELL_TOOL ? 'failed' : 'unknown' };
  if (tool !== SHELL_TOOL) return { status: 'ok' };
  const { exitCode, pid } = embedded(metadata);
  const exit_code = integer(exitCode);
  if (exit_code) return { status: 'failed', exit_code };
  // A command that a signal ended looks the same as one that exited 0, so no code is stated.
  return { status: input.command === undefined || pid !== undefined ? 'unknown' : 'ok' };
}

function readCall({ attributes, began, id: call_id, emit }: Log): void {
  const [tool, input] = [text(attributes.function_name), embedded(attributes.function_args)];
  const result = resultOf(attributes, tool, input);
  if (tool !== SKILL_TOOL) {
    const call = describeCall(tool, input, undefined);
    const hidden = attributes.function_args === undefined;
    const shown = hidden ? { tool, question: call.question, opaque: true } : call;
    emit({ type: 'tool.started', ...shown }, { call_id, time: began });
    return emit({ type: 'tool.completed', ...result }, { call_id });
  }
  const skill = text(input.name);
  emit({ type: 'skill.requested', skill }, { call_id, time: began });
  if (result.status === 'ok') return emit({ type: 'skill.activated', skill, mode: 'tool' }, { call_id });
  const reason = result.refused ? 'denied' : loadFailure(text(attributes.error) ?? '');
  if (result.status !== 'unknown') emit({ type: 'skill.failed', skill, mode: 'tool', reason }, { call_id });
}

function readSubagentEnd({ attributes, emit }: Log): void {
  emit({ type: 'turn.ended', status: attributes.terminate_reason === 'GOAL' ? 'completed' : 'interrupted' });
}

const READERS = new Map<unknown, (log: Log) => void>([
  ['gemini_cli.user_prompt', readPrompt],
  ['gemini_cli.api_response', readResponse],
  ['gemini_cli.tool_call', readCall],
  ['gemini_cli.agent.start', ({ emit }) => emit({ type: 'thread.started' })],
  ['gemini_cli.agent.finish', readSubagentEnd],
]);

export const geminiOtel: Format<null> = {
  name: 'gemini-cli-otel',
  version: 1,
  agent: AGENT,
  channel: 'otel',
  capabilities: {
    stages: ['request', 'activation', 'resources', 'execution', 'artifacts'],
    exit_codes: true,
    turn_ends: false,
    // The other facts depend on `logPrompts`.
    process: { shows: ['question_tools'], since: 1 },
    blind_spots: [
      'Skill names, paths, commands and exit codes are sent only along with prompts.',
      'No command has its working directory, and one that a signal ended looks like a success.',
      "The skills on offer, a skill's text, and the end of a turn are not reported.",
    ],
  },
  begin: () => null,
  recognises: (record) => record.scope === 'gemini-cli' || fields(record.resource)['service.name'] === 'gemini-cli',

  read(record, context) {
    const attributes = fields(record.attributes);
    const reader = record.signal === 'log' ? READERS.get(attributes['event.name']) : undefined;
    if (!reader) return;
    const session_id = text(attributes['session.id']);
    if (session_id === undefined) throw new Rejection('it has no session.id');
    // `prompt_id` is `AGENT#N` in a subagent, and `SESSION########N` or the session's id on the main thread.
    const thread_id = text(attributes.agent_id) ?? /^([^#]+)#\d+$/.exec(text(attributes.prompt_id) ?? '')?.[1];
    const [time, duration] = [timeOfLog(record), integer(attributes.duration_ms) ?? 0];
    const marks = [time, duration, thread_id, text(attributes.function_name), integer(attributes.content_length)];
    const id = provisionalId(session_id, marks.join());
    const emit: Log['emit'] = (fact, more) => context.emit({ key: id, fact, session_id, thread_id, time, ...more });
    reader({ attributes, began: time && time - duration, id, hashPrompt: context.hashPrompt, emit });
  },
};
