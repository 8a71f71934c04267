// What pi's tools do and how they answer.
import {
  type CallResult,
  type FactOf,
  commandResult,
  fingerprintOf,
  folderOf,
  hasPurpose,
  isSkillFile,
  skillTextFacts,
} from '../../../core/agents.js';
import {
  type Fields,
  fields,
  integer,
  list,
  parseCommand,
  resolvePath,
  subagentOf,
  text,
} from '../../../core/index.js';

type Call = Pick<FactOf<'tool.started'>, 'tool' | 'steps' | 'subagent' | 'question' | 'todo'>;

const FILE_TOOLS = new Map([
  ['read', 'reads'],
  ['write', 'writes'],
  ['edit', 'writes'],
]);

const isShellTool = (tool: string | undefined): tool is 'bash' | 'powershell' =>
  tool === 'bash' || tool === 'powershell';

function dispatch(input: Fields): Call {
  const job = fields(list(input.tasks)[0] ?? list(input.chain)[0] ?? input);
  return { subagent: subagentOf({ type: text(job.agent), prompt: text(job.task) }) };
}

/** pi has no such tools built in. These are the tools of the example extensions that it ships. */
const PROCESS_TOOLS = new Map<unknown, (input: Fields) => Call>([
  ['subagent', dispatch],
  ['question', () => ({ question: true })],
  ['questionnaire', () => ({ question: true })],
  ['todo', ({ action }) => (action === 'list' ? {} : { todo: action === 'toggle' ? 'completed' : 'updated' })],
]);

/** Each command gets a shell of its own, so no `cd` carries over. */
export function describeCall(tool: string | undefined, input: Fields, cwd: string | undefined): Call {
  const [command, effect, file] = [text(input.command), FILE_TOOLS.get(tool ?? ''), text(input.path)];
  if (isShellTool(tool) && command) return { tool, steps: parseCommand(command, cwd, tool) };
  // pi drops the `@` by which a user mentions a file.
  if (effect && file) return { tool, steps: [{ [effect]: [resolvePath(file.replace(/^@/, ''), cwd)] }] };
  return { tool, ...PROCESS_TOOLS.get(tool)?.(input) };
}

/** What is needed of a call to read its result. */
export interface OpenCall {
  shell?: boolean;
  checks?: boolean;
  /** The skill's folder, if the output is one SKILL.md and nothing else. */
  shows?: string;
}

export function openCall({ tool, steps = [] }: Call): OpenCall {
  const [file, ...others] = steps.length === 1 ? (steps[0]?.reads ?? []) : [];
  const shows = file !== undefined && others.length === 0 && isSkillFile(file) ? folderOf(file) : undefined;
  return { shell: isShellTool(tool), checks: hasPurpose(steps), shows };
}

const NOT_RUN =
  /^(Tool \S+ not found|Validation failed for tool|Tool call "\S+" was not executed|Tool execution was blocked)/;
const MORE_LINES = /\n\n\[(?:Showing lines|\d+ more lines)[^\n]*\]$/;

function shownSkill(output: string, dir: string | undefined): CallResult | object {
  if (dir === undefined) return {};
  const shown = output.replace(MORE_LINES, '').trimStart();
  return shown.startsWith('---') ? skillTextFacts(shown, dir) : { fingerprint: fingerprintOf(shown) };
}

/** A command that is no error has exited 0, whatever it printed. Otherwise pi adds a last line that says how it ended. */
export function resultOf({ shell, checks = false, shows }: OpenCall, isError: boolean, output: string): CallResult {
  if (!isError) return { status: 'ok', ...(shell && commandResult(0, output, checks)), ...shownSkill(output, shows) };
  const lastLine = output.slice(output.lastIndexOf('\n') + 1);
  if (/^(Command|Operation) aborted$/.test(lastLine)) return { status: 'unknown' };
  if (!shell) return { status: NOT_RUN.test(output) ? 'denied' : 'failed' };
  const code = integer(/^Command exited with code (-?\d+)$/.exec(lastLine)?.[1]);
  if (code !== undefined) return commandResult(code, output, checks);
  // Any other error, such as an extension's refusal, comes before the command runs.
  return { status: /^Command (timed out|terminated)/.test(lastLine) ? 'failed' : 'denied' };
}
