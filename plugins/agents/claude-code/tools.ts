// What Claude Code's tools do and how they answer. Every channel reports the same names and arguments.
import type { FactOf, FailureReason } from '../../../core/model/facts.js';
import { type Fields, fields, list, text } from '../../../core/util/json.js';
import { resolvePath } from '../../../core/util/paths.js';
import { parseCommand } from '../../../core/shell/parse-command.js';
import { unreadableHints } from '../../../core/shell/missing-files.js';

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

/** Built-in commands that expand to a prompt. Claude Code stamps and logs them as it does skills, but they are none. */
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

export const isBuiltInCommand = (name: string | undefined): boolean => BUILT_IN_COMMANDS.has(name ?? '');

export const isShellTool = (tool: string | undefined): boolean => SHELL_TOOLS.has(tool ?? '');

export function describeCall(
  tool: string | undefined,
  input: Fields,
  cwd: string | undefined,
): Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'opaque'> {
  if (isShellTool(tool)) {
    const command = text(input.command);
    return command === undefined ? { tool, opaque: true } : { tool, steps: parseCommand(command, cwd) };
  }
  const effect = FILE_TOOLS.get(tool ?? '');
  if (effect === undefined) return { tool };
  const file = text(input.file_path) ?? text(input.notebook_path);
  return file === undefined ? { tool, opaque: true } : { tool, steps: [{ [effect]: [resolvePath(file, cwd)] }] };
}

/** Early versions named the argument `command`, and models sometimes send `name`, which is refused. */
export const requestedSkill = (input: Fields): string | undefined =>
  (text(input.skill) ?? text(input.command) ?? text(input.name))?.trim().replace(/^\//, '');

/** The text of a message or of a tool's result, block by block. */
export const textsOf = (content: unknown): string[] =>
  typeof content === 'string' ? [content] : list(content).flatMap((block) => text(fields(block).text) ?? []);

const REFUSAL =
  /^(Error: )?(The user doesn't want to|Claude requested permissions|Permission (to use|for this)|This (Bash )?command (requires|contains)|PreToolUse:\S+ hook|Hook PreToolUse)/;

export const isRefusal = (message: string): boolean => REFUSAL.test(message);

export function loadFailure(message: string, refused: boolean): FailureReason {
  const start = message.slice(0, 400);
  if (start.includes('Unknown skill')) return 'unknown_skill';
  if (start.includes('disable-model-invocation')) return 'barred';
  if (start.includes('InputValidationError')) return 'malformed';
  return refused || isRefusal(start) ? 'denied' : 'error';
}

type Result = Pick<FactOf<'tool.completed'>, 'status' | 'exit_code' | 'unreadable'>;

function unreadable(output: string): Pick<Result, 'unreadable'> {
  const hints = unreadableHints(output);
  return hints.length > 0 ? { unreadable: hints } : {};
}

/** Calls that never ran: malformed ones, and those dropped because a parallel one failed or the user broke in. */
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
