// The format of Copilot CLI's hook payloads, for events that are spelled in PascalCase. They name no call or turn, so
// those ids are provisional.
import {
  type Hook,
  type HookReader,
  endSession,
  endTurn,
  hasPurpose,
  hookFormat,
  isWindowsPath,
  provisionalId,
  skillTextFacts,
  startSession,
} from '../../../core/agents.js';
import { type Fact, fields, resolvePath, text } from '../../../core/index.js';
import { AGENT } from './folder.js';
import { SKILL_TOOL, describeCall, failureOf, isShellTool, loadFailure, requestedSkill, shellResult } from './tools.js';

/** The events to register. PreToolUse must never be one: any fault in its hook denies the tool. */
export const COPILOT_HOOK_EVENTS = [
  'SessionStart',
  'UserPromptSubmit',
  'PostToolUse',
  'PostToolUseFailure',
  'Stop',
  'SessionEnd',
] as const;

/** These payloads give tools the names that they have in Claude Code. */
const OWN_NAMES = new Map([
  ['Bash', 'bash'],
  ['Read', 'view'],
  ['Write', 'create'],
  ['Edit', 'edit'],
  ['Grep', 'grep'],
  ['Glob', 'glob'],
  ['Agent', 'task'],
  ['WebFetch', 'web_fetch'],
  ['WebSearch', 'web_search'],
  ['AskUserQuestion', 'ask_user'],
  ['TodoWrite', 'update_todo'],
]);

function toolOf({ payload, cwd }: Hook): string | undefined {
  const given = text(payload.tool_name);
  if (given === 'Edit' && text(payload.tool_input)?.includes('*** Begin Patch')) return 'apply_patch';
  return given === 'Bash' && isWindowsPath(cwd) ? 'powershell' : (OWN_NAMES.get(given ?? '') ?? given);
}

function callFact(hook: Hook, failed: boolean): Fact {
  const { payload, cwd } = hook;
  const tool = toolOf(hook);
  if (tool === SKILL_TOOL) {
    const load = { skill: requestedSkill(payload.tool_input), mode: 'tool' } as const;
    const reason = loadFailure(text(payload.error) ?? '', false);
    return failed ? { type: 'skill.failed', ...load, reason } : { type: 'skill.activated', ...load };
  }
  const call = { type: 'tool.completed', ...describeCall(tool, payload.tool_input, cwd) } as const;
  if (failed) return { ...call, ...failureOf(isShellTool(tool), false) };
  const output = text(fields(payload.tool_result).text_result_for_llm) ?? '';
  if (isShellTool(tool)) return { ...call, ...shellResult(output, hasPurpose(call.steps)) };
  return { ...call, status: call.subagent && fields(payload.tool_input).mode === 'background' ? 'unknown' : 'ok' };
}

const readCall =
  (failed: boolean): HookReader =>
  (hook) => {
    const fact = callFact(hook, failed);
    // Parallel calls can end in the same millisecond.
    const call_id = provisionalId(hook.arrival, JSON.stringify(fact));
    hook.emit(call_id, fact, { call_id });
  };

const TYPED =
  /^The user explicitly invoked the "\/[^\n]*\n\n<skill-context name="([^"\n]+)">\n(?:Base directory for this skill: (.+)\n\n)?(?:Related files .*\n(?: {2}.*\n)+\n)?/;
const TYPED_END = /(?:\n\nARGUMENTS: ([^]*))?\n<\/skill-context>\s*$/;

/** A typed skill makes no call. The prompt is then the skill's text, with the user's words at its end. */
function readPrompt({ payload, thread, arrival, hashPrompt, emit }: Hook): void {
  const prompt = text(payload.prompt) ?? '';
  if (thread) return emit(thread, { type: 'thread.started' });
  // The notice that a background command has ended wakes the model, and the turn goes on.
  if (prompt.startsWith('<system_notification>')) return;
  const inTurn = { turn_id: provisionalId(arrival) };
  const [head, skill, folder] = TYPED.exec(prompt) ?? [];
  const end = head === undefined ? null : TYPED_END.exec(prompt);
  const typed = end ? `/${skill} ${end[1] ?? ''}` : prompt;
  emit(arrival, { type: 'turn.started', prompt_hash: hashPrompt(typed), command: skill }, inTurn);
  if (head === undefined || !end) return;
  const dir = folder && resolvePath(folder);
  const textFacts = skillTextFacts(prompt.slice(head.length, end.index), dir);
  emit(arrival, { type: 'skill.activated', skill, mode: 'user', dir }, inTurn);
  emit(arrival, { type: 'instruction.loaded', skill, dir, ...textFacts }, inTurn);
}

const READERS: Record<(typeof COPILOT_HOOK_EVENTS)[number], HookReader> = {
  SessionStart: startSession,
  UserPromptSubmit: readPrompt,
  PostToolUse: readCall(false),
  PostToolUseFailure: readCall(true),
  Stop: endTurn('completed'),
  // ErrorOccurred does not tell whether the turn went on. A headless session that an error ends says so here.
  SessionEnd: (hook) => {
    if (hook.payload.reason === 'error') endTurn('failed')(hook);
    endSession(hook);
  },
};

export const copilotHooks = hookFormat({
  agent: AGENT,
  version: 1,
  capabilities: {
    stages: ['request', 'activation', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: true,
    turn_ends: true,
    process: { shows: ['subagents', 'question_tools', 'todos', 'command_purposes'], since: 1 },
    blind_spots: [
      'The skills on offer, and the text and folder of a skill that the model loads, are not reported.',
      'A call that is refused leaves no event, and a command that outlives its call has no exit code.',
      "A turn's last message is not reported, and there are no token counts.",
    ],
  },
  readers: READERS,
  ignored: ['PreToolUse', 'PermissionRequest', 'SubagentStop', 'ErrorOccurred', 'PreCompact', 'Notification'],
  // Some events, such as SubagentStart, come in camelCase however they are spelled, and do not name themselves.
  ignores: (payload) => 'sessionId' in payload && !('hook_event_name' in payload),
  marks: (payload) => 'timestamp' in payload && /^$|[/\\]events\.jsonl$/.test(text(payload.transcript_path) ?? ''),
  // In a subagent, `session_id` is the subagent's. If its parent is a subagent too, the store moves it to their session.
  place: (payload) => ({ thread: text(payload.agent_id), turn: undefined, session: text(payload.parent_agent_id) }),
  timed: true,
});
