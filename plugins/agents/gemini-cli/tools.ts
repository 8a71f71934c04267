// What Gemini CLI's tools do and how they answer. Every channel reports the same names and arguments.
import {
  type CallResult,
  type FactOf,
  type FailureReason,
  commandResult,
  hasPurpose,
  isAbsolute,
  isWindowsPath,
  skillTextFacts,
  texts,
} from '../../../core/agents.js';
import {
  type Fact,
  type Fields,
  fields,
  integer,
  list,
  parseCommand,
  resolvePath,
  subagentOf,
  text,
  todoChangeOf,
} from '../../../core/index.js';

export const SKILL_TOOL = 'activate_skill';
export const SHELL_TOOL = 'run_shell_command';
/** A subagent ends its work by calling this. */
export const FINISH_TOOL = 'complete_task';

export type Call = Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'subagent' | 'question' | 'todo' | 'cwd_assumed'>;

const FILE_TOOLS = new Map([
  ['read_file', 'reads'],
  ['write_file', 'writes'],
  ['replace', 'writes'],
]);

/** `exit_plan_mode` shows a plan and waits for the user to approve it. */
const PROCESS_TOOLS = new Map<unknown, (input: Fields) => Call>([
  ['invoke_agent', (input) => ({ subagent: subagentOf({ type: text(input.agent_name), prompt: text(input.prompt) }) })],
  ['ask_user', () => ({ question: true })],
  ['exit_plan_mode', () => ({ question: true })],
  ['write_todos', (input) => ({ todo: todoChangeOf(input.todos) })],
  ['tracker_create_task', () => ({ todo: 'updated' })],
  ['tracker_update_task', ({ status }) => ({ todo: status === 'closed' ? 'completed' : todoChangeOf([{ status }]) })],
]);

function stepsOf(tool: string | undefined, input: Fields, cwd: string | undefined): Call['steps'] {
  const [command, folder, file] = [input.command, input.dir_path, input.file_path].map(text);
  // Each command gets a shell of its own, so no `cd` carries over.
  if (tool === SHELL_TOOL && command)
    return parseCommand(command, folder ? resolvePath(folder, cwd) : cwd, isWindowsPath(cwd) ? 'powershell' : 'bash');
  if (tool === 'read_many_files') return [{ reads: texts(input.include).map((each) => resolvePath(each, cwd)) }];
  const effect = FILE_TOOLS.get(tool ?? '');
  return effect && file ? [{ [effect]: [resolvePath(file, cwd)] }] : undefined;
}

export function describeCall(tool: string | undefined, input: Fields, cwd: string | undefined): Call {
  const steps = stepsOf(tool, input, cwd);
  if (steps) return { tool, steps, cwd_assumed: cwd === undefined || undefined };
  return { tool, ...PROCESS_TOOLS.get(tool)?.(input) };
}

/** The texts of a message or of a tool's result, which is a string, a part, or a list of either. */
export const textsOf = (content: unknown): string[] =>
  [content].flat().flatMap((part) => text(part) ?? (fields(part).thought ? [] : (text(fields(part).text) ?? [])));

/** How a call ended, as the model and the user were told. */
export interface Answer {
  output: string;
  error: string | undefined;
  /** In the terminal UI, a command's display is lines of styled pieces. */
  display: unknown;
}

const NOT_RUN = /^(Tool "[^"]*" not found|Tool execution (for ".*" )?(denied|blocked|requires)|params(\/\S*)? must )/;
const USER_REFUSAL = /^\[Operation Cancelled\].*User denied/;
const CANCELLED = /^\[Operation Cancelled\]/;

export function loadFailure(error: string): FailureReason {
  if (/^params\/name must be equal|Skill ".*" not found/.test(error)) return 'unknown_skill';
  if (error.startsWith('params')) return 'malformed';
  return USER_REFUSAL.test(error) || NOT_RUN.test(error) ? 'denied' : 'error';
}

const BODY = /^<activated_skill name="([^\n]*)">\s*<instructions>\n {0,4}/;
const BODY_END = '\n  </instructions>\n';

/** The skill's folder is named only in text: in the display, and atop the tree of its files. */
export function loadFacts(
  asked: string | undefined,
  { output, error, display }: Answer,
  mode: 'tool' | 'user',
): Fact[] {
  if (error !== undefined && CANCELLED.test(error) && !USER_REFUSAL.test(error)) return [];
  if (error !== undefined) return [{ type: 'skill.failed', skill: asked, mode, reason: loadFailure(error) }];
  const [head, skill = asked] = BODY.exec(output) ?? [];
  const end = output.lastIndexOf(BODY_END);
  const named =
    /Resources loaded from `(.+)`:/.exec(text(display) ?? '')?.[1] ??
    /^((?:\/|[A-Za-z]:).*)[/\\]$/m.exec(output.slice(Math.max(end, 0)))?.[1];
  const dir = [resolvePath(named ?? '')].find(isAbsolute);
  const textFacts = head !== undefined && end > 0 && skillTextFacts(output.slice(head.length, end), dir);
  return [
    { type: 'skill.activated', skill, mode, dir },
    { type: 'instruction.loaded', skill, dir, ...textFacts },
  ];
}

/** The lines that Gemini CLI adds below a command's output. It leaves out `Exit Code` for 0. */
const CLOSING =
  /(?:\n(Exit Code: (-?\d+)))?(\nSignal: \w+)?(?:\nBackground PIDs: .*)?(\nProcess Group PGID: \d+)?(?:\n<\/untrusted_context>)?$/;

const shownText = (display: unknown): string =>
  text(display) ??
  list(display)
    .map((line) => textsOf(line).join('').trimEnd())
    .join('\n');

function shellResult({ output, display }: Answer, checks: boolean): CallResult {
  if (/^(<untrusted_context>\n)?Command was automatically cancelled/.test(output)) return { status: 'failed' };
  const tail = output.slice(-500);
  const [closing = '', line, code, signal, group] = CLOSING.exec(tail) ?? [];
  const printed = tail.slice(0, tail.length - closing.length);
  if (signal) return { status: 'failed' };
  // The display holds the output alone, which tells a command that itself prints such a line last.
  const isPrinted = line && shownText(display).trimEnd().endsWith(line) && !printed.trimEnd().endsWith(line);
  const exit_code = (isPrinted ? undefined : integer(code)) ?? (group ? 0 : undefined);
  return commandResult(exit_code, output.replace(/^(<untrusted_context>\n)?Output: /, ''), checks);
}

/** Gemini CLI calls a command a success whatever its exit code, and a subagent's call a success however it ended. */
export function resultOf({ tool, steps, subagent }: Call, answer: Answer): CallResult {
  const { output, error } = answer;
  if (error !== undefined) {
    if (USER_REFUSAL.test(error)) return { status: 'denied', refused: true };
    if (CANCELLED.test(error)) return { status: 'unknown' };
    // The shell tool gives an error only if the command did not start.
    return { status: NOT_RUN.test(error) || tool === SHELL_TOOL ? 'denied' : 'failed' };
  }
  if (tool === SHELL_TOOL) return shellResult(answer, hasPurpose(steps));
  return { status: subagent && /^Termination Reason: (?!GOAL)/m.test(output.slice(0, 300)) ? 'failed' : 'ok' };
}
