// What Codex's tools do and how they answer. The model's calls, the hooks and the telemetry name them alike.
import type { FactOf, Step } from '../../../core/model/facts.js';
import { type Fields, embedded, fields, integer, list, text, texts } from '../../../core/util/json.js';
import { isSkillFile, resolvePath } from '../../../core/util/paths.js';
import { parseArgv, parseCommand } from '../../../core/shell/parse-command.js';
import { patchPaths } from '../../../core/shell/programs/patch.js';
import { unreadableHints } from '../../../core/shell/missing-files.js';
import { fingerprintOf } from '../../../core/skills/fingerprint.js';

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

export const commandSteps = (command: unknown, cwd: string | undefined): Step[] =>
  typeof command === 'string' ? parseCommand(command, cwd) : parseArgv(texts(command), cwd);

export const writeSteps = (writes: string[]): Step[] => (writes.length > 0 ? [{ writes }] : []);

/** `input` is the arguments as the model sent them: JSON, or a bare patch. */
export function describeCall(
  tool: string | undefined,
  input: unknown,
  cwd: string | undefined,
): Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'opaque'> {
  const args = embedded(input);
  if (isShellTool(tool)) {
    const command = args.cmd ?? args.command;
    return command === undefined
      ? { tool, opaque: true }
      : { tool, steps: commandSteps(command, folderFrom(args.workdir ?? args.working_directory, cwd)) };
  }
  if (tool === 'apply_patch') {
    const patch = text(args.patch) ?? text(args.input) ?? text(args.command) ?? text(input) ?? '';
    return { tool, steps: writeSteps(patchPaths(patch, cwd)) };
  }
  const shown = tool === 'view_image' || tool === 'read_file' ? text(args.path ?? args.file_path) : undefined;
  return shown === undefined ? { tool } : { tool, steps: [{ reads: [resolvePath(shown, cwd)] }] };
}

export type Result = Pick<FactOf<'tool.completed'>, 'status' | 'exit_code' | 'unreadable' | 'fingerprint'>;

/** Codex reports -1 for a command that it killed, which is no fault of the command. */
export function exitResult(code: number | undefined): Result {
  if (code === undefined || code < 0) return { status: 'unknown' };
  return { status: code === 0 ? 'ok' : 'failed', exit_code: code };
}

/** Whether a command's output is one SKILL.md and nothing else. */
export const showsOneSkill = (steps: readonly Step[] | undefined): boolean =>
  steps?.length === 1 && steps[0]?.reads?.length === 1 && steps[0].reads.every(isSkillFile);

/** What can be kept of a command's output: which files it could not read, and which version of a skill it showed. */
export function outputSigns(output: string, oneSkill: boolean): Pick<Result, 'unreadable' | 'fingerprint'> {
  const unreadable = unreadableHints(output);
  if (unreadable.length > 0) return { unreadable };
  return oneSkill && output.startsWith('---') ? { fingerprint: fingerprintOf(output) } : {};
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

/** Reads the text that the model is given for a command or a patch. Only its header is Codex's own. */
export function readModelOutput(output: string, oneSkill = false): ModelOutput {
  const wrapped: Fields = embedded(output);
  const code = integer(fields(wrapped.metadata).exit_code ?? wrapped.exit_code);
  if (code !== undefined)
    return { result: { ...exitResult(code), ...outputSigns(text(wrapped.output) ?? '', oneSkill) } };
  const cut = output.slice(0, 500).indexOf('Output:\n');
  const [header, body] = cut < 0 ? ['', output] : [output.slice(0, cut), output.slice(cut + 'Output:\n'.length)];
  const told = /^(?:Process exited with code|Exit code:) (-?\d+)$/m.exec(header)?.[1];
  if (told === undefined && cut < 0 && REFUSAL.test(output)) return { result: { status: 'denied' } };
  if (told === undefined && output.startsWith('apply_patch verification failed'))
    return { result: { status: 'failed' } };
  return {
    result: { ...exitResult(integer(told)), ...outputSigns(body, oneSkill) },
    runningAs: /^Process running with session ID (\d+)$/m.exec(header)?.[1],
  };
}
