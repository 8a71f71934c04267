// The format of Gemini CLI's hook payloads. They name no call, turn or subagent, so their ids are provisional.
import {
  type Hook,
  type HookReader,
  closingQuestion,
  endSession,
  hookFormat,
  PROCESS_FACTS,
  provisionalId,
  startSession,
} from '../../../core/agents.js';
import { type Fact, fields, text } from '../../../core/index.js';
import { AGENT } from './folder.js';
import { SKILL_TOOL, describeCall, loadFacts, resultOf, textsOf } from './tools.js';

/** The events to register. BeforeTool must never be one: a fault in its hook blocks the tool. */
export const GEMINI_HOOK_EVENTS = ['SessionStart', 'BeforeAgent', 'AfterTool', 'AfterAgent', 'SessionEnd'] as const;

function callFacts({ payload, cwd }: Hook): Fact[] {
  const [tool, input, response] = [text(payload.tool_name), fields(payload.tool_input), fields(payload.tool_response)];
  const error = response.error ? (text(fields(response.error).message) ?? '') : undefined;
  const answer = { output: textsOf(response.llmContent).join('\n'), error, display: response.returnDisplay };
  if (tool === SKILL_TOOL) return loadFacts(text(input.name), answer, 'tool');
  const call = describeCall(tool, input, cwd);
  return [{ type: 'tool.completed', ...call, ...resultOf(call, answer) }];
}

const READERS: Record<(typeof GEMINI_HOOK_EVENTS)[number], HookReader> = {
  SessionStart: startSession,
  BeforeAgent: ({ payload, arrival, hashPrompt, emit }) => {
    const prompt_hash = hashPrompt(text(payload.prompt) ?? '');
    emit(arrival, { type: 'turn.started', prompt_hash }, { turn_id: provisionalId(arrival) });
  },
  AfterTool: (hook) => {
    const facts = callFacts(hook);
    // Parallel calls can end in the same millisecond.
    const call_id = provisionalId(hook.arrival, JSON.stringify(facts[0] ?? null));
    for (const fact of facts) hook.emit(call_id, fact, { call_id });
  },
  AfterAgent: ({ payload, arrival, emit }) =>
    emit(arrival, { type: 'turn.ended', status: 'completed', ...closingQuestion(text(payload.prompt_response)) }),
  SessionEnd: endSession,
};

export const geminiHooks = hookFormat({
  agent: AGENT,
  version: 1,
  capabilities: {
    stages: ['request', 'activation', 'instructions', 'resources', 'execution', 'artifacts', 'outcome'],
    exit_codes: true,
    turn_ends: true,
    process: { shows: PROCESS_FACTS, since: 1 },
    blind_spots: [
      'An unknown skill, and a call that is refused, leave no event.',
      "A subagent's calls look like the main thread's.",
      'The skills on offer are not reported, and there are no token counts.',
    ],
  },
  readers: READERS,
  ignored: ['BeforeTool', 'BeforeModel', 'AfterModel', 'BeforeToolSelection', 'PreCompress', 'Notification'],
  marks: (payload) =>
    /^(Before|After)[A-Z]/.test(text(payload.hook_event_name) ?? '') ||
    /[/\\]chats[/\\]session-/.test(text(payload.transcript_path) ?? ''),
  place: () => ({ thread: undefined, turn: undefined }),
  timed: true,
});
