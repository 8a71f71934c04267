// Tells whether one step of a call is the action that an expectation names.
import { memoized } from '../../util/memoized.js';
import { isGeneric } from '../../model/expectation-names.js';
import type { Step } from '../../model/facts.js';
import { below, isAbsolute, isSkillFile, withoutUnknownStart } from '../../util/paths.js';
import { type ActionPattern, type Strength, readsProjectFile } from '../../model/expectation.js';
import type { SkillVersion } from '../../model/skill.js';
import type { AgentTraits } from '../../plugin/agent.js';
import { hasAnyFlag, hasSubcommand, matchesCommand } from '../../shell/shape.js';
import type { Activation } from '../runs/activations.js';
import type { Call } from '../session/calls.js';
import { isOfCategory } from './categories.js';
import type { Definition } from '../runs/skill-version.js';
import { matchesGlob } from '../../util/globs.js';
import { isCalled } from '../runs/load-signals.js';

export interface Action {
  call: Call;
  step: Step;
  /** The step's position in the session: its call's order, plus a fraction for each earlier step of the call. */
  order: number;
}

export interface FileUse {
  /** Relative to the skill's folder. */
  path: string;
  spelled: string;
  how: 'read' | 'executed' | 'imported' | 'given';
}

const outputGlobOf = memoized((target) => `**/${target.replace(/^(\.|~)?\//, '').replace(/\/$/, '/**')}`);

/** Skills name outputs from the project's root or by their last part alone, so the end of the path decides. */
export const isOutput = (target: string, path: string): boolean => matchesGlob(outputGlobOf(target), path);

export function insideSkill(definition: Definition, path: string): string | undefined {
  for (const folder of definition.folders) {
    const inside = below(folder, path);
    if (inside !== undefined) return inside;
  }
  // The files of its plugin that a skill names count as its own.
  return definition.pluginFiles.get(path);
}

/** Where the working directory is not known for sure, a path that ends like a bundled file is taken for it. */
function bundledPath(definition: Definition, call: Call, path: string, loosely: boolean): string | undefined {
  const inside = insideSkill(definition, path);
  if (inside !== undefined || !loosely) return inside;
  if (call.skill !== undefined && !isAbsolute(path) && withoutUnknownStart(path) === path) return path;
  // The files of a version that is known only from a session are guessed, and may be the project's.
  if (!call.cwdAssumed && isAbsolute(path) && definition.basis !== 'session') return undefined;
  return definition.version?.files.find((file) => path === file || (file.includes('/') && path.endsWith(`/${file}`)));
}

/** A command that only asks how it is used does none of its work, and its exit code says nothing. */
export function asksForUsage({ script, flags = [], words, uses, reads }: Step): boolean {
  if (flags.includes('--help')) return true;
  // With anything beside it, `-h` may name a host and `--version` a release.
  const alone = flags.length === 1 && !words && !uses && !reads;
  return alone && flags[0] === (script === undefined ? '--version' : '-h');
}

/** Whether the command only lists what it would check. */
const isDryRun = ({ program, flags = [] }: Step): boolean =>
  flags.some(
    (flag) =>
      /^--(collect-only|co|listTests|no-run)$/.test(flag) || (program === 'make' && /^(-n|--dry-run)$/.test(flag)),
  );

const NO_USES: readonly FileUse[] = [];

/** The skill's own files that a step touches. SKILL.md is its instructions, not a resource. */
export function filesUsed(definition: Definition, { call, step }: Action, loosely: boolean): readonly FileUse[] {
  // This runs for every step and every active skill, and nearly always finds nothing.
  const isOwn = (path: string): boolean => bundledPath(definition, call, path, loosely) !== undefined;
  const touches =
    (step.script && isOwn(step.script)) ||
    step.reads?.some(isOwn) ||
    step.uses?.some(isOwn) ||
    step.imports?.some(isOwn);
  if (!touches) return NO_USES;
  const uses = (how: FileUse['how'], paths: readonly string[] | undefined): FileUse[] =>
    (paths ?? []).flatMap((spelled) => {
      const path = bundledPath(definition, call, spelled, loosely);
      if (path === undefined || (isSkillFile(path) && !path.includes('/'))) return [];
      const matched = path.includes('*')
        ? definition.version?.files.filter((file) => matchesGlob(path, file))
        : undefined;
      return (matched ?? [path]).map((each) => ({ path: each, spelled, how }));
    });
  return [
    ...uses(asksForUsage(step) ? 'given' : 'executed', step.script ? [step.script] : []),
    ...uses('read', step.reads),
    ...uses('given', step.uses),
    // Inline code names modules, and only some of those are files of the skill.
    ...uses('imported', step.imports).filter(({ path }) => definition.version?.files.includes(path) ?? true),
  ];
}

const normalizeToolName = memoized((name) =>
  name
    .toLowerCase()
    .replace(/^(#|mcp__)/, '')
    .replace(/[^a-z0-9]+/g, '_'),
);

const wantedToolName = memoized((target) => normalizeToolName(target.split(/:|__/).at(-1) ?? target));

/** Skills write `Server:tool` where agents report `mcp__server__tool`, and users name their servers as they like. */
function isTool(target: string, tool: string, traits: AgentTraits): boolean {
  if (ownTools(target, traits)?.includes(tool)) return true;
  const [wanted, called] = [wantedToolName(target), normalizeToolName(tool)];
  return called === wanted || (called.endsWith(`_${wanted}`) && /__|:|\./.test(tool));
}

export function ownTools(target: string, traits: AgentTraits): readonly string[] | undefined {
  const name = target.toLowerCase();
  return traits.tools && Object.hasOwn(traits.tools, name) ? traits.tools[name] : undefined;
}

export const isBundled = (expectation: ActionPattern, version: SkillVersion | undefined): boolean =>
  expectation.kind === 'resource' ||
  (expectation.kind === 'verification' && !!version?.files.includes(expectation.target));

export interface MatchContext {
  activation: Activation;
  definition: Definition;
  traits: AgentTraits;
  project: string | null;
}

/** The use of a bundled file that a pattern asks for, if the step has one. */
export function wantedUse(
  pattern: ActionPattern & { strength?: Strength },
  uses: readonly FileUse[],
): FileUse | undefined {
  const mustRun = pattern.kind === 'verification' || pattern.action === 'execute';
  // A ban on reading a script is no ban on running it.
  const bansReading = pattern.strength === 'prohibited' && pattern.action === 'read';
  const fits = ({ how }: FileUse): boolean =>
    mustRun ? how === 'executed' || how === 'imported' : !bansReading || how === 'read';
  return uses.find((use) => matchesGlob(pattern.target, use.path) && fits(use));
}

export function isTarget(
  pattern: ActionPattern,
  action: Action,
  { definition, traits }: Pick<MatchContext, 'definition' | 'traits'>,
): boolean {
  const { kind, target, subcommand, flags } = pattern;
  const { call, step } = action;
  if (isBundled(pattern, definition.version))
    return (
      wantedUse(pattern, filesUsed(definition, action, true)) !== undefined &&
      (!subcommand || hasSubcommand(step, subcommand))
    );
  if (kind === 'output') return step.writes?.some((path) => isOutput(target, path)) ?? false;
  if (readsProjectFile(pattern)) return step.reads?.some((path) => isOutput(target, path)) ?? false;
  if (kind === 'tool') return call.tool !== undefined && isTool(target, call.tool, traits);
  if (kind === 'subagent')
    return (
      call.subagent?.type !== undefined &&
      (isCalled(call.subagent.type, target) || isCalled(target, call.subagent.type))
    );
  // Reading another skill's text is as good as loading it.
  if (kind === 'skill')
    return step.reads?.some((path) => path.endsWith(`/${target.split(':').at(-1)}/SKILL.md`)) ?? false;
  return matchesCommand(target, step) && (!flags || hasAnyFlag(step, flags));
}

export function attempts(pattern: ActionPattern, action: Action, context: MatchContext): boolean {
  const { kind, target, focus, own_thread } = pattern;
  const { call, step } = action;
  if (kind === 'question') return call.question;
  if (own_thread && call.first.thread_id !== context.activation.turn.thread) return false;
  if (focus && (call.subagent?.focus ?? focus) !== focus) return false;
  if (!isOfCategory(pattern, action, context.project) && (isGeneric(pattern) || !isTarget(pattern, action, context)))
    return false;
  if ((kind !== 'command' && kind !== 'verification') || isBundled(pattern, context.definition.version)) return true;
  if (kind === 'verification' && isDryRun(step) && !target.includes(' -')) return false;
  return !asksForUsage(step) || / (--help|--version|-h)\b/.test(target);
}
