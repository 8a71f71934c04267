// The format of Claude Code's hook payloads.
import {
  type Hook,
  type HookReader,
  endSession,
  endTurn,
  hookFormat,
  PROCESS_FACTS,
  startSession,
} from '../../../core/agents.js';
import { type Fields, text } from '../../../core/index.js';
import { readBatch, readCallFailure, readCallStart, readCallSuccess } from './hooks-calls.js';
import { isTaskNotification, readNotification, skillNamed } from './tools.js';

/** The events to register. WorktreeCreate must never be one: a hook on it replaces Claude Code's own action. */
export const CLAUDE_HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'UserPromptExpansion',
  'PreToolUse',
  'PostToolUse',
  'PostToolUseFailure',
  'PostToolBatch',
  'SubagentStart',
  'SubagentStop',
  'Stop',
  'StopFailure',
  'SessionEnd',
] as const;

const IGNORED =
  `PermissionRequest PermissionDenied PreSkillShellCommand MessageDisplay PreCompact PostCompact Notification Interrupt
  PreModelSwitch PostModelSwitch Setup TeammateIdle TaskCreated TaskCompleted Elicitation ElicitationResult ConfigChange
  WorktreeCreate WorktreeRemove InstructionsLoaded CwdChanged FileChanged DirectoryAdded`.split(/\s+/);

/** A prompt sent during a turn has that turn's id, and so the same key as the first prompt, which is the one kept. */
function readPrompt({ payload, thread, turn, arrival, hashPrompt, emit }: Hook): void {
  const prompt = text(payload.prompt) ?? '';
  const automatic = isTaskNotification(prompt);
  const request = automatic ? { automatic } : { prompt_hash: hashPrompt(prompt) };
  if (thread === undefined) emit(turn ?? arrival, { type: 'turn.started', ...request });
  const ended = automatic ? readNotification(prompt) : undefined;
  // The call belongs to the turn that launched it, not to this one.
  if (ended) {
    const call_id = ended.callId;
    emit(`${call_id}/notified`, { type: 'tool.completed', ...ended.result }, { call_id, turn_id: undefined });
  }
}

function readExpansion({ payload, turn, arrival, emit }: Hook): void {
  const skill = text(payload.command_name);
  const isSkill = payload.expansion_type === 'slash_command' && payload.command_source !== 'builtin';
  if (skill !== undefined && isSkill)
    emit(`${turn ?? arrival}/${skill}`, {
      type: 'skill.activated',
      ...skillNamed(skill, text(payload.command_source)),
      mode: 'user',
    });
}

const READERS: Record<(typeof CLAUDE_HOOK_EVENTS)[number], HookReader> = {
  SessionStart: startSession,
  UserPromptSubmit: readPrompt,
  UserPromptExpansion: readExpansion,
  PreToolUse: readCallStart,
  PostToolUse: readCallSuccess,
  PostToolUseFailure: readCallFailure,
  PostToolBatch: readBatch,
  SubagentStart: ({ payload, thread, emit }) => {
    if (thread) emit(thread, { type: 'thread.started', parent_turn_id: text(payload.prompt_id) });
  },
  // Compaction stops a subagent that has no type and never started.
  SubagentStop: (hook) => {
    if (hook.thread && hook.payload.agent_type !== '') endTurn('completed')(hook);
  },
  Stop: endTurn('completed'),
  StopFailure: endTurn('failed'),
  SessionEnd: endSession,
};

/**
 * Cursor can run the user's Claude Code hooks, and Copilot CLI runs a project's. Copilot's payloads have a time, and
 * name either no transcript or its own.
 */
const isForeign = (payload: Fields): boolean =>
  'cursor_version' in payload ||
  ('timestamp' in payload && /^$|[/\\]events\.jsonl$/.test(text(payload.transcript_path) ?? ''));

export const claudeHooks = hookFormat({
  agent: 'claude-code',
  version: 2,
  capabilities: {
    stages: ['request', 'activation', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: true,
    turn_ends: true,
    process: { shows: PROCESS_FACTS, since: 2 },
    blind_spots: [
      'The skills on offer, and the text and folder of a loaded skill, are not reported.',
      'A skill that a subagent preloads leaves no event.',
      'There are no token counts.',
    ],
  },
  readers: READERS,
  ignored: IGNORED,
  ignores: isForeign,
  marks: (payload) => 'prompt_id' in payload || /[/\\]\.claude[/\\]/.test(text(payload.transcript_path) ?? ''),
  place(payload) {
    const thread = text(payload.agent_id);
    // A background subagent's events take the id of whatever prompt is current, so its thread is its turn.
    return { thread, turn: thread === undefined ? text(payload.prompt_id) : undefined };
  },
});
