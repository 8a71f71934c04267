// Turns a traced tool call into the steps and facts that a live call would have.
import { subagentOf } from '../../../core/facts/subagents.js';
import { todoChangeOf } from '../../../core/facts/todos.js';
import type { FactOf, Step } from '../../../core/model/facts.js';
import { isFields, text, texts } from '../../../core/util/json.js';
import { firstOf } from '../../../core/util/lists.js';
import { resolvePath } from '../../../core/util/paths.js';
import { parseArgv, parseCommand } from '../../../core/shell/parse-command.js';
import { patchPaths } from '../../../core/shell/programs/patch.js';
import type { Profile } from './profile/compile.js';
import { type View, wordOf } from './profile/expressions.js';
import type { ToolClass } from './profile/schema.js';
import { lookUp, unwrapped } from './profile/values.js';

export interface TracedCall {
  tool: string | undefined;
  effect: ToolClass | undefined;
  /** The argument that matters for the effect: a command, a path or a skill. */
  argument: unknown;
  input: unknown;
}

/** A span's name is kept only as a tool's, and only if it is one identifier. */
export const identifier = (value: unknown): string | undefined =>
  typeof value === 'string' && /^[\p{L}\p{N}_][\p{L}\p{N}_.:@/-]{0,127}$/u.test(value) ? value : undefined;

/** Whether the call dispatches, asks or plans, and so touches no file. */
export const isProcessCall = ({ effect }: TracedCall): boolean =>
  effect === 'subagent' || effect === 'question' || effect === 'todo';

const WRAPPERS = ['input', 'kwargs', 'arguments', 'args'];

function inputOf(view: View): unknown {
  const input = unwrapped(view.get('input'));
  if (!isFields(input)) return input;
  // Tracing libraries wrap a function's arguments.
  const inner = WRAPPERS.map((key) => unwrapped(input[key])).find(isFields);
  return inner ? { ...inner, ...input } : input;
}

function describe(tool: string | undefined, view: View, profile: Profile): TracedCall {
  const known = profile.tools.get(tool?.toLowerCase() ?? '');
  const input = inputOf(view);
  const given = known && firstOf(known.arguments, (keys) => lookUp(input, keys));
  // An export may hold a reference in place of the value.
  const argument = /^\w+:\/\/\//.test(wordOf(given)) ? undefined : given;
  // A bare text is not taken for a command: it may be a summary, whose words would be kept as paths.
  return { tool, effect: known?.effect, input, argument: argument ?? (known?.effect === 'patch' ? input : undefined) };
}

/** Undefined for a record that is no tool call. */
export function callOf(view: View, profile: Profile): TracedCall | undefined {
  const kind = view.get('kind');
  if (kind !== undefined && kind !== 'tool') return undefined;
  const tool = identifier(view.get('tool'));
  if (tool !== undefined || kind === 'tool') return describe(tool ?? identifier(view.get('name')), view, profile);
  // Where nothing says that a function is a tool, both its name and its argument must.
  const callee = identifier(view.get('callee'));
  const call = callee === undefined ? undefined : describe(callee, view, profile);
  // Any framework has functions named `task` or `agent`.
  return call?.argument === undefined || isProcessCall(call) ? undefined : call;
}

function stepsOf({ tool, effect, argument, input }: TracedCall, project: string | undefined): Step[] | undefined {
  const folder = wordOf(lookUp(input, ['workdir']) ?? lookUp(input, ['cwd']));
  const cwd = folder ? resolvePath(folder, project) : project;
  if (effect === 'shell' && Array.isArray(argument)) return parseArgv(texts(argument), cwd);
  if (typeof argument !== 'string') return undefined;
  if (effect === 'shell')
    return parseCommand(argument, cwd, /^powershell$/i.test(tool ?? '') ? 'powershell' : undefined);
  if (effect === 'patch') return [{ writes: patchPaths(argument, cwd) }];
  // One editor tool both shows and changes files.
  const shows = effect === 'read' || lookUp(input, ['command']) === 'view';
  return [{ [shows ? 'reads' : 'writes']: [resolvePath(argument, cwd)] }];
}

export type Effects = Pick<
  FactOf<'tool.started'>,
  'tool' | 'steps' | 'opaque' | 'cwd_assumed' | 'subagent' | 'question' | 'todo' | 'may_load'
>;

function processFacts({ effect, argument, input }: TracedCall): Effects | undefined {
  if (effect === 'question') return { question: true };
  if (effect === 'todo') return { todo: todoChangeOf(argument ?? [input]) };
  if (effect !== 'subagent') return undefined;
  const given = (...keys: string[]): string | undefined => firstOf(keys, (key) => text(lookUp(input, [key])));
  const [type, prompt] = [given('subagent_type', 'agent_type'), given('prompt', 'message')];
  return { subagent: subagentOf({ type, description: text(argument), prompt }) };
}

/** `skills/NAME/SKILL.md`, perhaps with one folder between that groups skills. */
const SKILL_FILE = /(^|\/)skills\/([^/]+\/){1,2}skill\.md$/i;

/** Claude Code, whose traces seldom name it, has a skill tool. Its own tools and folder give it away. */
const isClaudeCode = (tool: string | undefined, path: string): boolean =>
  (tool === 'Read' || tool === 'Bash') && /(^|\/)\.claude\//.test(path);

const mayLoad = (tool: string | undefined, steps: readonly Step[]): true | undefined =>
  steps.some(({ reads }) => reads?.some((path) => SKILL_FILE.test(path) && !isClaudeCode(tool, path))) || undefined;

export function effectsOf(call: TracedCall, project: string | undefined): Effects {
  const { tool } = call;
  const process = processFacts(call);
  if (process) return { tool, ...process, opaque: call.input === undefined || undefined };
  const steps = call.effect && stepsOf(call, project);
  // A trace does not follow the shell from one call to the next.
  if (steps) return { tool, steps, cwd_assumed: call.effect === 'shell' || undefined, may_load: mayLoad(tool, steps) };
  return call.effect || call.input === undefined ? { tool, opaque: true } : { tool };
}

/** The file of a skill that the record itself names. */
export function bundledStep(view: View): Step | undefined {
  const [script, resource] = [wordOf(view.get('script')), wordOf(view.get('resource'))];
  return script ? { script: resolvePath(script) } : resource ? { reads: [resolvePath(resource)] } : undefined;
}
