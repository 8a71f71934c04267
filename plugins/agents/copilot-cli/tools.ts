// What Copilot CLI's tools do and how they answer.
import { type CallResult, type FactOf, type FailureReason, commandResult, patchPaths } from '../../../core/agents.js';
import { type Fields, embedded, integer, parseCommand, resolvePath, subagentOf, text } from '../../../core/index.js';

export const SKILL_TOOL = 'skill';

export type Call = Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'subagent' | 'question' | 'todo'>;

export const isShellTool = (tool: string | undefined): tool is 'bash' | 'powershell' =>
  tool === 'bash' || tool === 'powershell';

const FILE_TOOLS = new Map([
  ['view', 'reads'],
  ['create', 'writes'],
  ['edit', 'writes'],
]);

/** The to-do list is a table in the session's own database. */
function todoQuery(query: string): Call {
  if (!/\b(?:into|update)\s+todos\b/i.test(query)) return {};
  return { todo: /\bset\b[^;]{0,200}?\bstatus\s*=\s*['"]done['"]/i.test(query) ? 'completed' : 'updated' };
}

function dispatch(input: Fields): Call {
  const [type, description, prompt] = [input.agent_type, input.description, input.prompt].map(text);
  return { subagent: subagentOf({ type, description, prompt }) };
}

/** `exit_plan_mode` shows a plan and waits for the user to approve it. `update_todo` takes a Markdown checklist. */
const PROCESS_TOOLS = new Map<unknown, (input: Fields) => Call>([
  ['task', dispatch],
  ['ask_user', () => ({ question: true })],
  ['exit_plan_mode', () => ({ question: true })],
  ['sql', ({ query }) => todoQuery(text(query) ?? '')],
  ['update_todo', ({ todos }) => ({ todo: /\[x\]/i.test(text(todos) ?? '') ? 'completed' : 'updated' })],
]);

/** `given` is the arguments as the model sent them: JSON, or a bare patch. No `cd` outlasts its command. */
export function describeCall(tool: string | undefined, given: unknown, cwd: string | undefined): Call {
  const input = embedded(given);
  const [command, effect, file] = [text(input.command), FILE_TOOLS.get(tool ?? ''), text(input.path)];
  if (isShellTool(tool) && command) return { tool, steps: parseCommand(command, cwd, tool) };
  if (effect && file) return { tool, steps: [{ [effect]: [resolvePath(file, cwd)] }] };
  const patch = tool === 'apply_patch' ? (text(input.input) ?? text(given)) : undefined;
  return patch ? { tool, steps: [{ writes: patchPaths(patch, cwd) }] } : { tool, ...PROCESS_TOOLS.get(tool)?.(input) };
}

export const requestedSkill = (given: unknown): string | undefined => text(embedded(given).skill)?.trim();

/** An unknown skill and one that is hidden from the model fail alike. */
export function loadFailure(message: string, denied: boolean): FailureReason {
  if (denied) return 'denied';
  return message.startsWith('Skill not found') ? 'unknown_skill' : 'error';
}

/** The last line of a command's output is Copilot's own. It names the shell, and has the exit code once there is one. */
export function closingLine(output: string): { shell?: string; exit_code?: number } {
  const line = output.slice(output.trimEnd().lastIndexOf('\n') + 1);
  if (!line.startsWith('<')) return {};
  const shell = /\bshellId: ([\w-]{1,64})/.exec(line)?.[1];
  return { shell, exit_code: integer(/\b(?:completed|exited) with exit code (-?\d+)>\s*$/.exec(line)?.[1]) };
}

/** Copilot calls a command a success whatever its exit code. Earlier versions state the code only in the output. */
export const shellResult = (output: string, checks: boolean, stated?: number): CallResult =>
  commandResult(stated ?? closingLine(output).exit_code, output, checks);

/** The shell tool fails only if the command did not start, which says nothing about the script that it named. */
export const failureOf = (shell: boolean, denied: boolean): CallResult => ({
  status: denied || shell ? 'denied' : 'failed',
});
