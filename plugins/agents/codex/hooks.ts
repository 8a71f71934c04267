// The format of Codex's hook payloads.
import {
  type Hook,
  type HookReader,
  callIdOf,
  endSession,
  endTurn,
  hasPurpose,
  hookFormat,
  startSession,
  SUBAGENT_READERS,
  summaryField,
} from '../../../core/agents.js';
import { fields, integer, text } from '../../../core/index.js';
import {
  type Result,
  describeCall,
  isShellTool,
  outputFacts,
  outputText,
  readModelOutput,
  skillShownBy,
} from './tools.js';

/** The events to register. PostModelRequest has the tokens, and is the only sign of a turn that a model error ended. */
export const CODEX_HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostModelRequest',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'Interrupt',
  'SessionEnd',
] as const;

function callOf({ payload, cwd }: Hook): ReturnType<typeof describeCall> & { cwd_assumed?: true } {
  // Hooks call the shell `Bash`, and run a tool's namespace into its name.
  const tool = payload.tool_name === 'Bash' ? 'exec_command' : text(payload.tool_name)?.replace(/^collaboration/, '');
  // Hooks leave out a command's `workdir`.
  return { ...describeCall(tool, payload.tool_input, cwd), cwd_assumed: isShellTool(tool) || undefined };
}

function readCallStart(hook: Hook): void {
  const call_id = callIdOf(hook.payload);
  hook.emit(call_id, { type: 'tool.started', ...callOf(hook) }, { call_id });
}

/** A command's response is its bare output, the same for every exit code. A patch's has Codex's own header. */
function resultOf({ tool, steps }: ReturnType<typeof describeCall>, output: string): Result {
  if (tool === 'apply_patch') return readModelOutput(output).result;
  if (!isShellTool(tool)) return { status: 'unknown' };
  return {
    status: 'unknown',
    ...outputFacts(output, skillShownBy(steps)),
    ...(hasPurpose(steps) && summaryField(output)),
  };
}

function readCallEnd(hook: Hook): void {
  const [call_id, call] = [callIdOf(hook.payload), callOf(hook)];
  const result = resultOf(call, outputText(hook.payload.tool_response));
  hook.emit(call_id, { type: 'tool.completed', ...call, ...result }, { call_id });
}

function readModelRequest({ payload, arrival, emit }: Hook): void {
  const response_id = text(payload.response_id);
  const name = response_id ?? text(payload.request_id) ?? arrival;
  const usage = fields(payload.token_usage);
  if (payload.status === 'completed') {
    emit(name, {
      type: 'model.responded',
      response_id,
      model: text(payload.model),
      input_tokens: integer(usage.input_tokens),
      cached_tokens: integer(usage.cached_input_tokens),
      output_tokens: integer(usage.output_tokens),
    });
  } else if (payload.status === 'failed' && payload.kind === 'sampling') {
    // Codex may try again, so this is the turn's end only if nothing says otherwise.
    emit(`${name}/${integer(payload.attempt_number)}`, { type: 'turn.ended', status: 'failed' }, { grade: 'derived' });
  }
}

const READERS: Record<(typeof CODEX_HOOK_EVENTS)[number], HookReader> = {
  SessionStart: startSession,
  UserPromptSubmit: ({ payload, turn, arrival, hashPrompt, emit }) =>
    emit(turn ?? arrival, { type: 'turn.started', prompt_hash: hashPrompt(text(payload.prompt) ?? '') }),
  PreToolUse: readCallStart,
  PostToolUse: readCallEnd,
  PostModelRequest: readModelRequest,
  ...SUBAGENT_READERS,
  Stop: endTurn('completed'),
  Interrupt: endTurn('interrupted'),
  SessionEnd: endSession,
};

export const codexHooks = hookFormat({
  agent: 'codex',
  version: 2,
  capabilities: {
    stages: ['request', 'activation', 'instructions', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: false,
    turn_ends: true,
    // No recording shows whether hooks fire for the plan and question tools.
    process: { shows: ['subagents', 'closing_questions', 'command_purposes'], since: 2 },
    blind_spots: [
      'A command looks the same whether it failed or not.',
      'A skill that the user names with `$name` leaves no event.',
      "A command's working directory is not reported.",
      'The skills on offer are not reported.',
    ],
  },
  readers: READERS,
  ignored: ['PreModelRequest', 'PermissionRequest', 'PreCompact', 'PostCompact'],
  marks: (payload) =>
    ('turn_id' in payload && !('prompt_id' in payload)) ||
    /[/\\]rollout-[^/\\]*$/.test(text(payload.transcript_path) ?? ''),
  place(payload) {
    const thread = text(payload.agent_id) ?? text(payload.thread_id);
    return { thread: thread === payload.session_id ? undefined : thread, turn: text(payload.turn_id) };
  },
});
