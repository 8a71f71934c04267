// The format of Qoder's hooks, written from its documents and package. Qoder needs a login, so no run was recorded.
import {
  type FactOf,
  type Hook,
  type HookReader,
  callIdOf,
  endSession,
  endTurn,
  hasPurpose,
  hookFormat,
  missingFileHashes,
  startSession,
  SUBAGENT_READERS,
  summaryField,
} from '../../../core/agents.js';
import { fields, integer, text } from '../../../core/index.js';
// Qoder names its tools and their arguments as Claude Code does.
import { SKILL_TOOL, describeCall, failureOf, isShellTool, loadFailure, requestedSkill } from '../claude-code/tools.js';

/** The events to register. The IDE plugin shares the settings file, and fires five of them. */
export const QODER_HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PermissionDenied',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'StopFailure',
  'SessionEnd',
] as const;

const IGNORED =
  `InstructionsLoaded PermissionRequest Notification PreCompact PostCompact TaskCreated TaskCompleted WorktreeCreate
  WorktreeRemove FileChanged CwdChanged ConfigChange`.split(/\s+/);

type Result = Pick<FactOf<'tool.completed'>, 'status' | 'exit_code' | 'unreadable'>;

const skillOf = ({ payload }: Hook): string | undefined => requestedSkill(fields(payload.tool_input));

const callOf = ({ payload, cwd }: Hook): ReturnType<typeof describeCall> =>
  describeCall(text(payload.tool_name), fields(payload.tool_input), cwd);

function readCallStart(hook: Hook): void {
  const call_id = callIdOf(hook.payload);
  if (hook.payload.tool_name === SKILL_TOOL)
    hook.emit(call_id, { type: 'skill.requested', skill: skillOf(hook) }, { call_id });
  else hook.emit(call_id, { type: 'tool.started', ...callOf(hook) }, { call_id });
}

function endCall(hook: Hook, result: Result, output = ''): void {
  const [call_id, call] = [callIdOf(hook.payload), callOf(hook)];
  const cwd_assumed = isShellTool(call.tool) || undefined;
  const summaries = hasPurpose(call.steps) && summaryField(output, result.status !== 'unknown');
  hook.emit(call_id, { type: 'tool.completed', ...call, cwd_assumed, ...result, ...summaries }, { call_id });
}

function failLoad(hook: Hook, reason: FactOf<'skill.failed'>['reason']): void {
  const call_id = callIdOf(hook.payload);
  hook.emit(call_id, { type: 'skill.failed', skill: skillOf(hook), mode: 'tool', reason }, { call_id });
}

function readCallSuccess(hook: Hook): void {
  const { payload, emit } = hook;
  const [call_id, tool, details] = [callIdOf(payload), text(payload.tool_name), fields(payload.tool_response)];
  if (tool === SKILL_TOOL) {
    if (details.success === false) return failLoad(hook, 'error');
    const skill = text(details.commandName) ?? skillOf(hook);
    return emit(call_id, { type: 'skill.activated', skill, mode: 'tool' }, { call_id });
  }
  if (!isShellTool(tool)) return endCall(hook, { status: 'ok' });
  const exit_code = integer(details.exitCode);
  const output = `${text(details.stdout) ?? ''}\n${text(details.stderr) ?? ''}`;
  const hashes = missingFileHashes(output);
  // Exit 1 from commands such as grep counts as success. Without a code, the command may still be running.
  const status = exit_code === undefined ? 'unknown' : exit_code === 0 || exit_code === 1 ? 'ok' : 'failed';
  endCall(hook, { status, exit_code, unreadable: hashes.length > 0 ? hashes : undefined }, output);
}

function readCallFailure(hook: Hook): void {
  const { payload } = hook;
  const [tool, message] = [text(payload.tool_name), text(payload.error) ?? ''];
  if (tool === SKILL_TOOL) failLoad(hook, loadFailure(message, false));
  else
    endCall(
      hook,
      payload.is_interrupt === true ? { status: 'unknown' } : failureOf(message, isShellTool(tool)),
      message,
    );
}

const READERS: Record<(typeof QODER_HOOK_EVENTS)[number], HookReader> = {
  SessionStart: startSession,
  UserPromptSubmit: ({ payload, arrival, hashPrompt, emit }) =>
    emit(arrival, { type: 'turn.started', prompt_hash: hashPrompt(text(payload.prompt) ?? '') }),
  PreToolUse: readCallStart,
  PostToolUse: readCallSuccess,
  PostToolUseFailure: readCallFailure,
  PermissionDenied: (hook) =>
    hook.payload.tool_name === SKILL_TOOL ? failLoad(hook, 'denied') : endCall(hook, { status: 'denied' }),
  ...SUBAGENT_READERS,
  Stop: endTurn('completed'),
  StopFailure: endTurn('failed'),
  SessionEnd: endSession,
};

export const qoderHooks = hookFormat({
  agent: 'qoder',
  version: 2,
  capabilities: {
    stages: ['request', 'activation', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: true,
    turn_ends: true,
    // The names of its subagent, question and to-do tools are assumed, so their absence proves nothing.
    process: { shows: ['closing_questions', 'command_purposes'], since: 2 },
    unverified: true,
    blind_spots: [
      'A skill that is typed as a slash command leaves no event.',
      'The skills on offer, and the text and folder of a loaded skill, are not reported.',
      'A failed command may come without its exit code.',
      'There are no token counts.',
    ],
  },
  readers: READERS,
  ignored: IGNORED,
  marks: (payload) => /[/\\]\.qoder[/\\]/.test(text(payload.transcript_path) ?? ''),
  place: (payload) => ({ thread: text(payload.agent_id), turn: undefined }),
});
