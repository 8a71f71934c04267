// What OpenCode's tools do and how they answer. Every channel reports the same names, arguments and results.
import {
  type FactOf,
  type FailureReason,
  skillTextFacts,
  hasPurpose,
  isAbsolute,
  missingFileHashes,
  patchPaths,
  summaryField,
} from '../../../core/agents.js';
import {
  type Fact,
  type Fields,
  fields,
  integer,
  parseCommand,
  resolvePath,
  subagentOf,
  text,
  todoChangeOf,
} from '../../../core/index.js';

export const SKILL_TOOL = 'skill';
export const SHELL_TOOL = 'bash';
export const TASK_TOOL = 'task';

/** `plan_exit` asks the user to approve a plan. */
export const isQuestionTool = (tool: string): boolean => tool === 'question' || tool === 'plan_exit';

const FILE_TOOLS = new Map([
  ['read', 'reads'],
  ['write', 'writes'],
  ['edit', 'writes'],
  ['multiedit', 'writes'],
]);

/** Some providers number their calls afresh in each response, so a call's own id is unique only within its message. */
export const callIdOf = (message: string, call: string): string => `${message}/${call}`;

function describeCall(tool: string, input: Fields, cwd?: string): Omit<FactOf<'tool.started'>, 'type'> {
  if (tool === SHELL_TOOL) {
    const [command, workdir] = [text(input.command), text(input.workdir)];
    if (command === undefined) return { tool };
    // Each command gets a shell of its own, so no `cd` carries over.
    return { tool, steps: parseCommand(command, workdir === undefined ? cwd : resolvePath(workdir, cwd)) };
  }
  if (tool === TASK_TOOL) {
    const [type, description, prompt] = [input.subagent_type, input.description, input.prompt].map(text);
    return { tool, subagent: subagentOf({ type, description, prompt }) };
  }
  if (isQuestionTool(tool)) return { tool, question: true };
  if (tool === 'todowrite') return { tool, todo: todoChangeOf(input.todos) };
  const patch = text(input.patchText);
  if (tool === 'apply_patch' && patch) return { tool, steps: [{ writes: patchPaths(patch, cwd) }] };
  const [effect, file] = [FILE_TOOLS.get(tool), text(input.filePath)];
  return effect && file ? { tool, steps: [{ [effect]: [resolvePath(file, cwd)] }] } : { tool };
}

const requestedSkill = (input: Fields): string | undefined => text(input.name)?.trim();

export function startOf(tool: string, input: Fields, cwd: string | undefined): Fact {
  if (tool === SKILL_TOOL) return { type: 'skill.requested', skill: requestedSkill(input) };
  return { type: 'tool.started', ...describeCall(tool, input, cwd), cwd_assumed: cwd === undefined || undefined };
}

const FOOTER = /\nBase directory for this skill: (.+)\nRelative paths in this skill .*/g;

/** A skill's text as OpenCode hands it to the model: the body, a footer that names its folder, and whatever follows. */
export function skillText(whole: string): { body: string; dir: string; rest: string } | undefined {
  const footer = [...whole.matchAll(FOOTER)].at(-1);
  if (!footer) return undefined;
  const rest = whole.slice(footer.index + footer[0].length).trim();
  return { body: whole.slice(0, footer.index), dir: resolvePath(footer[1] ?? ''), rest };
}

function loadOf(input: Fields, output: string, metadata: Fields): Fact[] {
  const skill = text(metadata.name) ?? requestedSkill(input);
  // A built-in skill's folder is given as ".".
  const dir = [resolvePath(text(metadata.dir) ?? '')].find(isAbsolute);
  const body = skillText(output)?.body.replace(/^<skill_content .*\n# Skill: .*\n/, '');
  return [
    { type: 'skill.activated', skill, mode: 'tool', dir },
    { type: 'instruction.loaded', skill, dir, ...(body !== undefined && skillTextFacts(body, dir)) },
  ];
}

/** A command that exits non-zero is still "completed". One that was timed out or stopped has a null for its code. */
function shellResult(output: string, metadata: Fields): Pick<FactOf<'tool.completed'>, 'status' | 'exit_code'> {
  const exit_code = integer(metadata.exit);
  if (exit_code !== undefined) return { status: exit_code === 0 ? 'ok' : 'failed', exit_code };
  return { status: /<\w+_metadata>\n\w+ tool terminated command/.test(output.slice(-1000)) ? 'failed' : 'unknown' };
}

/** `result` has the `output` and `metadata` of a call that returned. */
export function returnOf(tool: string, input: Fields, result: Fields, cwd?: string): Fact[] {
  const [output, metadata] = [text(result.output) ?? '', fields(result.metadata)];
  if (tool === SKILL_TOOL) return loadOf(input, output, metadata);
  if (tool === SHELL_TOOL) {
    const unreadable = missingFileHashes(output);
    const ended = shellResult(output, metadata);
    const summaries =
      hasPurpose(describeCall(tool, input, cwd).steps) && summaryField(output, ended.exit_code !== undefined);
    return [{ type: 'tool.completed', tool, ...ended, ...(unreadable.length > 0 && { unreadable }), ...summaries }];
  }
  if (tool !== TASK_TOOL) return [{ type: 'tool.completed', tool, status: 'ok' }];
  const status = metadata.background === true ? 'unknown' : 'ok';
  return [{ type: 'tool.completed', tool, status, child_thread_id: text(metadata.sessionId) }];
}

const REFUSAL = /^(\w*Error: )?The user (rejected permission|has specified a rule|dismissed this question)/;
const USER_REFUSAL = /^(\w*Error: )?The user (rejected permission|dismissed this question)/;

/** A refusal with feedback, or by a rule, goes back to the model. A bare one stops the turn. */
export const stopsTurn = (error: string): boolean =>
  /^(\w*Error: )?The user (rejected permission to use this specific tool call\.|dismissed this question)/.test(error);

function loadFailure(error: string): FailureReason {
  if (REFUSAL.test(error)) return 'denied';
  if (/^(\w*Error: )?Skill ".*" not found/.test(error)) return 'unknown_skill';
  return error.includes('was called with invalid arguments') ? 'malformed' : 'error';
}

/** `state` has the `error` and `metadata` of a call that threw. */
export function failureOf(tool: string, input: Fields, state: Fields): Fact[] {
  const [error, metadata] = [text(state.error) ?? '', fields(state.metadata)];
  const cutOff = metadata.interrupted === true || error === 'Tool execution aborted';
  if (tool === SKILL_TOOL) {
    if (cutOff) return [];
    return [{ type: 'skill.failed', skill: requestedSkill(input), mode: 'tool', reason: loadFailure(error) }];
  }
  // The shell tool throws only before the command runs, which says nothing about the script that it named.
  const status = cutOff ? 'unknown' : REFUSAL.test(error) || tool === SHELL_TOOL ? 'denied' : 'failed';
  const child_thread_id = tool === TASK_TOOL ? text(metadata.sessionId) : undefined;
  return [
    {
      type: 'tool.completed',
      tool,
      status,
      child_thread_id,
      ...(!cutOff && USER_REFUSAL.test(error) && { refused: true }),
    },
  ];
}
