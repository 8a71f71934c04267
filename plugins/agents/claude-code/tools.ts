// What Claude Code's tools do and how they answer. Every channel reports the same names and arguments.
import { type FactOf, type FailureReason, missingFileHashes } from '../../../core/agents.js';
import {
  type Fields,
  fields,
  list,
  parseCommand,
  resolvePath,
  subagentOf,
  text,
  todoChangeOf,
} from '../../../core/index.js';

export const SKILL_TOOL = 'Skill';

const SHELL_TOOLS = new Set(['Bash', 'PowerShell']);
const FILE_TOOLS = new Map([
  ['Read', 'reads'],
  ['NotebookRead', 'reads'],
  ['Write', 'writes'],
  ['Edit', 'writes'],
  ['MultiEdit', 'writes'],
  ['NotebookEdit', 'writes'],
]);

/** Built-in commands that expand to a prompt. Claude Code logs them like skills, and a user's skill may have the same name. */
const BUILT_IN_COMMANDS = new Set([
  'init',
  'init-verifiers',
  'review',
  'security-review',
  'pr-comments',
  'statusline',
  'insights',
  'team-onboarding',
]);

type Named = Pick<FactOf<'skill.activated'>, 'skill' | 'provider'>;

/** A skill's name as a fact has it. `source` is where Claude Code says that the skill is from, if it does. */
export function skillNamed(skill: string | undefined, source?: string): Named {
  if (source !== undefined) return { skill, provider: source === 'plugin' ? source : 'other' };
  return BUILT_IN_COMMANDS.has(skill ?? '') ? { skill, provider: 'maybe_builtin' } : { skill };
}

export const isShellTool = (tool: string | undefined): boolean => SHELL_TOOLS.has(tool ?? '');

type Call = Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'opaque' | 'subagent' | 'question' | 'todo'>;

const dispatch = (input: Fields): Call => ({
  subagent: subagentOf({
    type: text(input.subagent_type),
    description: text(input.description),
    prompt: text(input.prompt),
  }),
});

/** `Task` is the earlier name of `Agent`. `ExitPlanMode` shows a plan and waits for the user to approve it. */
const PROCESS_TOOLS = new Map<unknown, (input: Fields) => Call>([
  ['Agent', dispatch],
  ['Task', dispatch],
  ['AskUserQuestion', () => ({ question: true })],
  ['ExitPlanMode', () => ({ question: true })],
  ['TodoWrite', (input) => ({ todo: todoChangeOf(input.todos) })],
  ['TaskCreate', () => ({ todo: 'updated' })],
  ['TaskUpdate', (input) => ({ todo: todoChangeOf([input]) })],
]);

export function describeCall(tool: string | undefined, input: Fields, cwd: string | undefined): Call {
  if (isShellTool(tool)) {
    const command = text(input.command);
    // Claude Code ends each PowerShell command with an exit that prefers `$LASTEXITCODE` to `$?`.
    const shell = tool === 'PowerShell' ? 'powershell-last-exit-code' : 'bash';
    return command === undefined ? { tool, opaque: true } : { tool, steps: parseCommand(command, cwd, shell) };
  }
  const effect = FILE_TOOLS.get(tool ?? '');
  if (effect === undefined) return { tool, ...PROCESS_TOOLS.get(tool)?.(input) };
  const file = text(input.file_path) ?? text(input.notebook_path);
  return file === undefined ? { tool, opaque: true } : { tool, steps: [{ [effect]: [resolvePath(file, cwd)] }] };
}

/** Early versions named the argument `command`, and models sometimes send `name`, which is refused. */
export const requestedSkill = (input: Fields): string | undefined =>
  (text(input.skill) ?? text(input.command) ?? text(input.name))?.trim().replace(/^\//, '');

/** The text of a message or of a tool's result, block by block. */
export const textsOf = (content: unknown): string[] =>
  typeof content === 'string'
    ? [content]
    : list(content)
        .map((block) => text(fields(block).text))
        .filter((each) => each !== undefined);

const REFUSAL =
  /^(Error: )?(The user doesn't want to|Claude requested permissions|Permission (to use|for this)|This (Bash )?command (requires|contains)|PreToolUse:\S+ hook|Hook PreToolUse)/;

export const isRefusal = (message: string): boolean => REFUSAL.test(message);

/** A refusal cancels the calls that wait behind it, with the same text. Only the user's own words show a second one. */
export const isUserRefusal = (message: string, refusedBefore: boolean): boolean =>
  /^(Error: )?The user doesn't want to proceed/.test(message) && (!refusedBefore || message.includes('the user said:'));

/** Of the sources of a decision to reject a call, these are the user. The others are settings and hooks. */
export const isUserDecision = (source: unknown): boolean => source === 'user_reject' || source === 'user_abort';

/** A command that a skill runs as it loads, written !`like this`, was refused or failed. */
export const isInlineFailure = (message: string): boolean =>
  /\b(Shell|Bash) command [\w ]{1,40} for pattern "/.test(message.slice(0, 200));

export function loadFailure(message: string, refused: boolean): FailureReason {
  const start = message.slice(0, 400);
  if (isInlineFailure(start)) return start.includes('permission check failed for') ? 'denied' : 'error';
  if (start.includes('Unknown skill')) return 'unknown_skill';
  if (start.includes('disable-model-invocation')) return 'barred';
  if (start.includes('InputValidationError')) return 'malformed';
  return refused || isRefusal(start) ? 'denied' : 'error';
}

type Result = Pick<FactOf<'tool.completed'>, 'status' | 'exit_code' | 'unreadable'>;

function unreadable(output: string): Pick<Result, 'unreadable'> {
  const hashes = missingFileHashes(output);
  return hashes.length > 0 ? { unreadable: hashes } : {};
}

/** Calls that never ran: malformed ones, and those dropped because a parallel one failed or the user interrupted. */
const NOT_RUN = /^(<tool_use_error>(InputValidationError|Sibling tool call|Cancelled)|\[Request interrupted by user)/;
/** The code of a command that the user cut short is the signal's. */
const CUT_SHORT = /^(Error: )?Exit code \d+\s+\[Request interrupted by user/;

export function failureOf(message: string, shell: boolean): Result {
  if (NOT_RUN.test(message)) return { status: 'denied' };
  if (CUT_SHORT.test(message)) return { status: 'unknown' };
  // A call that is turned away before it runs says nothing about the script that it named.
  if (isRefusal(message) || (shell && message.startsWith('<tool_use_error>'))) return { status: 'denied' };
  const code = /^(?:Error: )?Exit code (\d+)/.exec(message)?.[1];
  return {
    status: 'failed',
    exit_code: code === undefined ? undefined : Number(code),
    ...(shell && unreadable(message)),
  };
}

/** `details` is the structured result, which subagents' files leave out. */
export function successOf(output: string, details: Fields, shell: boolean): Result {
  const launched =
    details.backgroundTaskId !== undefined ||
    details.status === 'async_launched' ||
    /^(Command running in background|Command was manually backgrounded|Async agent launched)/.test(output);
  if (launched || details.interrupted === true) return { status: 'unknown' };
  if (!shell) return { status: 'ok' };
  // Claude Code counts some non-zero codes as success, such as grep's 1, and then gives no number.
  return {
    status: 'ok',
    exit_code: details.returnCodeInterpretation === undefined ? 0 : undefined,
    ...unreadable(output),
  };
}

/** Without the structured result, as in a subagent's own file, only the text names the subagent that a call started. */
export const childThreadOf = (output: string, details: Fields): string | undefined =>
  text(details.agentId) ?? (output.includes('agentId: ') ? /^agentId: ([\w-]{1,64}) \(/m.exec(output)?.[1] : undefined);

export const isTaskNotification = (prompt: string): boolean => prompt.startsWith('<task-notification>');

/** A background command or subagent reports its end in a notification, which is no request by the user. */
export function readNotification(notification: string): { callId: string; result: Result } | undefined {
  const tag = (name: string): string | undefined => new RegExp(`<${name}>([^<]*)</${name}>`).exec(notification)?.[1];
  const [callId, state] = [tag('tool-use-id'), tag('status')];
  if (callId === undefined || (state !== 'completed' && state !== 'failed')) return undefined;
  const code = /exit code (\d+)\)?\s*$/.exec(tag('summary') ?? '')?.[1];
  return {
    callId,
    result: { status: state === 'failed' ? 'failed' : 'ok', exit_code: code === undefined ? undefined : Number(code) },
  };
}
