// What Codex's tools do and how they answer. The model's calls, the hooks and the telemetry name them alike.
import {
  type FactOf,
  fingerprintOf,
  folderOf,
  skillTextFacts,
  isSkillFile,
  isWindowsPath,
  missingFileHashes,
  parseArgv,
  patchPaths,
  summaryField,
  texts,
} from '../../../core/agents.js';
import {
  type Fields,
  type Step,
  embedded,
  fields,
  integer,
  list,
  parseCommand,
  resolvePath,
  subagentOf,
  text,
  todoChangeOf,
} from '../../../core/index.js';

const SHELL_TOOLS = new Set(['exec_command', 'shell', 'shell_command', 'local_shell', 'container.exec', 'Bash']);

export const isShellTool = (tool: string | undefined): boolean => SHELL_TOOLS.has(tool ?? '');

/** Nearly every command has the directory of the one before. */
let lastUrl: [url: string, folder: string] = ['', ''];

/** Newer versions write directories as `file://` URLs. */
export function folderFrom(value: unknown, cwd?: string): string | undefined {
  const folder = text(value);
  if (!folder?.startsWith('file://')) return folder === undefined ? cwd : resolvePath(folder, cwd);
  if (folder !== lastUrl[0])
    lastUrl = [folder, decodeURIComponent(new URL(folder).pathname).replace(/^\/(?=[A-Za-z]:)/, '')];
  return lastUrl[1];
}

/** A call may name its shell. On Windows the default is PowerShell. */
function shellOf(named: string | undefined, cwd: string | undefined): 'bash' | 'powershell' | undefined {
  if (named !== undefined) return /(?:pwsh|powershell|cmd)(?:\.exe)?$/i.test(named) ? 'powershell' : 'bash';
  return isWindowsPath(cwd) ? 'powershell' : undefined;
}

export const commandSteps = (command: unknown, cwd: string | undefined, shell?: string): Step[] =>
  typeof command === 'string' ? parseCommand(command, cwd, shellOf(shell, cwd)) : parseArgv(texts(command), cwd);

export const writeSteps = (writes: string[]): Step[] => (writes.length > 0 ? [{ writes }] : []);

type Call = Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'opaque' | 'subagent' | 'question' | 'todo'>;

function processFacts(tool: string | undefined, args: Fields): Call {
  if (tool === 'update_plan') return { todo: todoChangeOf(args.plan) };
  if (tool === 'request_user_input' || tool === 'request_user_input_async') return { question: true };
  // A script calls it with its namespace before its name.
  if (!tool?.endsWith('spawn_agent') || tool.startsWith('mcp__')) return {};
  return {
    subagent: subagentOf({
      type: text(args.agent_type),
      description: text(args.task_name),
      prompt: text(args.message),
    }),
  };
}

/** `input` is the arguments as the model sent them: JSON, or a bare patch. */
export function describeCall(tool: string | undefined, input: unknown, cwd: string | undefined): Call {
  const args = embedded(input);
  if (isShellTool(tool)) {
    const command = args.cmd ?? args.command;
    return command === undefined
      ? { tool, opaque: true }
      : {
          tool,
          steps: commandSteps(command, folderFrom(args.workdir ?? args.working_directory, cwd), text(args.shell)),
        };
  }
  if (tool === 'apply_patch') {
    const patch = text(args.patch) ?? text(args.input) ?? text(args.command) ?? text(input) ?? '';
    return { tool, steps: writeSteps(patchPaths(patch, cwd)) };
  }
  const shown = tool === 'view_image' || tool === 'read_file' ? text(args.path ?? args.file_path) : undefined;
  return shown === undefined
    ? { tool, ...processFacts(tool, args) }
    : { tool, steps: [{ reads: [resolvePath(shown, cwd)] }] };
}

export type Result = Pick<
  FactOf<'tool.completed'>,
  'status' | 'exit_code' | 'unreadable' | 'fingerprint' | 'copy' | 'refused' | 'summaries'
>;

/** Codex reports -1 for a command that it killed, which does not mean that the command failed. */
export function exitResult(code: number | undefined): Result {
  if (code === undefined || code < 0) return { status: 'unknown' };
  return { status: code === 0 ? 'ok' : 'failed', exit_code: code };
}

/** The skill's folder, if a command's output is one SKILL.md and nothing else. */
export function skillShownBy(steps: readonly Step[] | undefined): string | undefined {
  const [file, ...others] = steps?.length === 1 ? (steps[0]?.reads ?? []) : [];
  return file !== undefined && others.length === 0 && isSkillFile(file) ? folderOf(file) : undefined;
}

/** PowerShell runs no part of a line that it cannot parse, as Windows PowerShell cannot parse `&&`. */
export const isUnparsed = (output: string): boolean =>
  /^At line:\d+ char:\d+\r?\n[^]{0,4000}: ParserError:/.test(output);

/** Codex cuts the middle out of a long output, and says so there and at the top. */
const TRUNCATION =
  /^(?:Warning: truncated output.*\n|Total output lines: \d+\n|\n)+|(?<=\n).*…\d+ (?:tokens|chars) truncated….*/g;
const NUMBERED = /^ *\d+[\t:]/;

/** What can be kept of a command's output: which files it could not read, and which version of a skill it showed. */
export function outputFacts(
  output: string,
  skillDir: string | undefined,
): Pick<Result, 'unreadable' | 'fingerprint' | 'copy'> {
  const unreadable = missingFileHashes(output);
  if (unreadable.length > 0) return { unreadable };
  if (skillDir === undefined || NUMBERED.test(output)) return {};
  const shown = output.replace(TRUNCATION, '');
  return shown.startsWith('---') ? skillTextFacts(shown, skillDir) : { fingerprint: fingerprintOf(shown) };
}

export const outputText = (output: unknown): string =>
  text(output) ??
  (Array.isArray(output) ? list(output) : [output])
    .map((part) => text(fields(part).text ?? fields(part).content) ?? '')
    .join('\n');

export interface ModelOutput {
  result: Result;
  /** The process goes on, and a later `write_stdin` with this id gets its end. */
  runningAs?: string;
}

const REFUSAL = /^(exec command |patch |execution error: )?.{0,60}\b(rejected|blocked by)\b/i;

/** A hook or a policy rejects calls too, the latter as "rejected by user approval settings". */
export const denial = (output: string): Result =>
  /\brejected by user\b(?! approval)/.test(output.slice(0, 300))
    ? { status: 'denied', refused: true }
    : { status: 'denied' };

/** Reads the text that the model is given for a command or a patch. Only its header is Codex's own. `checks`: the command has a purpose. */
export function readModelOutput(output: string, skillDir?: string, checks = false): ModelOutput {
  const wrapped: Fields = embedded(output);
  const code = integer(fields(wrapped.metadata).exit_code ?? wrapped.exit_code);
  const resultOf = (exit: number | undefined, printed: string): Result => {
    if (exit === 1 && isUnparsed(printed)) return { status: 'denied' };
    const result = exitResult(exit);
    return {
      ...result,
      ...outputFacts(printed, skillDir),
      ...(checks && summaryField(printed, result.status !== 'unknown')),
    };
  };
  if (code !== undefined) return { result: resultOf(code, text(wrapped.output) ?? '') };
  const cut = output.slice(0, 500).indexOf('Output:\n');
  const [header, body] = cut < 0 ? ['', output] : [output.slice(0, cut), output.slice(cut + 'Output:\n'.length)];
  const told = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(header)?.[1];
  if (told === undefined && cut < 0 && REFUSAL.test(output)) return { result: denial(output) };
  if (told === undefined && output.startsWith('apply_patch verification failed'))
    return { result: { status: 'failed' } };
  return {
    result: resultOf(integer(told), body),
    runningAs: /^Process running with session ID (\d+)$/m.exec(header)?.[1],
  };
}
