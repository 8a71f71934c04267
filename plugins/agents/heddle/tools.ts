// What Heddle's tools do and how they answer.
import { type FactOf, type FailureReason, hasPurpose, missingFileHashes, summaryField } from '../../../core/agents.js';
import { type Fields, fields, integer, parseCommand, resolvePath, text, todoChangeOf } from '../../../core/index.js';

export const SKILL_TOOL = 'read_agent_skill';
export const SHELL_TOOLS = ['run_shell_inspect', 'run_shell_mutate'];

const FILE_TOOLS = new Map<string, [argument: string, effect: 'reads' | 'writes' | 'uses']>([
  ['read_file', ['path', 'reads']],
  ['view_image', ['path', 'reads']],
  ['edit_file', ['path', 'writes']],
  ['move_file', ['to', 'writes']],
  ['delete_file', ['path', 'uses']],
]);

type Described = Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'opaque' | 'todo'>;

/** Every command starts in the workspace's root. Of a browser tool's input, nothing is read. */
export function describeCall(tool: string, input: Fields, root: string | undefined): Described {
  if (SHELL_TOOLS.includes(tool)) {
    const command = text(input.command);
    return command === undefined ? { tool } : { tool, steps: parseCommand(command, root) };
  }
  if (tool === 'update_plan') return { tool, todo: todoChangeOf(input.plan) };
  const [argument = '', effect] = FILE_TOOLS.get(tool) ?? [];
  const file = text(input[argument]);
  return effect && file ? { tool, steps: [{ [effect]: [resolvePath(file, root)] }] } : { tool };
}

const errorOf = (result: Fields): string => text(result.error) ?? '';

/** By the user, by the shell policy or by the browser policy. */
const isRefusal = (result: Fields): boolean =>
  /^(Approval denied|Command not allowed)/.test(errorOf(result)) ||
  /^(blocked|approval)/.test(text(fields(result.output).status) ?? '');

type Result = Pick<FactOf<'tool.completed'>, 'status' | 'exit_code' | 'unreadable' | 'steps' | 'refused' | 'summaries'>;

function shellResult(result: Fields): Result {
  const output = fields(result.output);
  const code = integer(output.exitCode);
  // A call that is turned away before it runs says nothing about the script that it named.
  if (code === undefined && result.ok !== true && !errorOf(result).startsWith('Shell command'))
    return { status: 'denied' };
  const hashes = missingFileHashes(text(output.stderr) ?? '');
  const unreadable = hashes.length > 0 ? hashes : undefined;
  if (result.ok === true) return { status: 'ok', exit_code: code, unreadable };
  // A command that was killed, at the time limit or by the user, is reported with the code 0.
  return {
    status: errorOf(result).includes('aborted') ? 'unknown' : 'failed',
    exit_code: code || undefined,
    unreadable,
  };
}

/** An approval is the user's to deny, unless the reason names a policy. */
const isUserRefusal = (result: Fields): boolean =>
  errorOf(result).startsWith('Approval denied') && !/polic|autonom|autopilot/i.test(errorOf(result));

export function resultOf({ tool = '', steps }: Described, result: Fields, root: string | undefined): Result {
  if (result.ok !== true && isRefusal(result))
    return { status: 'denied', ...(isUserRefusal(result) && { refused: true }) };
  if (SHELL_TOOLS.includes(tool)) {
    const [ended, { stdout, stderr }] = [shellResult(result), fields(result.output)];
    if (!hasPurpose(steps)) return ended;
    return { ...ended, ...summaryField(`${text(stdout) ?? ''}\n${text(stderr) ?? ''}`, ended.exit_code !== undefined) };
  }
  if (result.ok !== true) return { status: 'failed' };
  const screenshot = tool === 'browser_screenshot' ? text(fields(result.output).path) : undefined;
  return screenshot ? { status: 'ok', steps: [{ writes: [resolvePath(screenshot, root)] }] } : { status: 'ok' };
}

export function loadFailure(result: Fields): FailureReason {
  if (isRefusal(result)) return 'denied';
  if (errorOf(result).includes('is not active')) return 'not_active';
  return errorOf(result).startsWith('Invalid input') ? 'malformed' : 'error';
}

/** A resource may be asked for by its link's text, which is prose. The answer has its path. */
export const resourcePath = (input: Fields, result: Fields): string | undefined =>
  text(fields(fields(result.output).resource).path) ??
  /^(?:\.\/)?((?:scripts|references|assets)\/\S+)$/.exec(text(input.resource) ?? '')?.[1];
