// Whether one step of a call is what an expectation names.
import type { Step } from '../../model/facts.js';
import { below, isAbsolute, isSkillFile, withoutUnknownStart } from '../../util/paths.js';
import type { Expectation, SkillVersion } from '../../model/skill.js';
import type { AgentTraits } from '../../plugin/agent.js';
import { matchesCommand } from '../../shell/shape.js';
import type { Call } from '../session/calls.js';
import type { Definition } from '../definition.js';
import { matchesGlob } from '../../util/globs.js';

export interface Action {
  call: Call;
  step: Step;
  /** Its place among all the steps of the session. */
  order: number;
}

export interface FileUse {
  /** Inside the skill. */
  path: string;
  /** As the evidence spells it. */
  spelled: string;
  how: 'read' | 'executed' | 'given';
}

/** Skills name outputs from the project's root or by their last part alone, so the end of the path decides. */
export const isOutput = (target: string, path: string): boolean =>
  matchesGlob(`**/${target.replace(/^(\.|~)?\//, '').replace(/\/$/, '/**')}`, path);

export function insideSkill(definition: Definition, path: string): string | undefined {
  for (const folder of definition.folders) {
    const inside = below(folder, path);
    if (inside !== undefined) return inside;
  }
  return undefined;
}

/** Where the working directory is not known for sure, a path that ends like a bundled file is taken for it. */
function bundledPath(definition: Definition, call: Call, path: string, loosely: boolean): string | undefined {
  const inside = insideSkill(definition, path);
  if (inside !== undefined || !loosely) return inside;
  if (call.skill !== undefined && !isAbsolute(path) && withoutUnknownStart(path) === path) return path;
  if (!call.cwdAssumed && isAbsolute(path)) return undefined;
  return definition.version?.files.find((file) => path === file || (file.includes('/') && path.endsWith(`/${file}`)));
}

/** A command that only asks how it is used does none of its work, and its exit code says nothing. */
export function asksForUsage({ script, flags = [], words, uses, reads }: Step): boolean {
  if (flags.includes('--help')) return true;
  // With anything beside it, `-h` may name a host and `--version` a release.
  const alone = flags.length === 1 && !words && !uses && !reads;
  return alone && flags[0] === (script === undefined ? '--version' : '-h');
}

/** It lists what it would check, and checks nothing. */
const isRehearsal = ({ program, flags = [] }: Step): boolean =>
  flags.some(
    (flag) =>
      /^--(collect-only|co|listTests|no-run)$/.test(flag) || (program === 'make' && /^(-n|--dry-run)$/.test(flag)),
  );

const NO_USES: readonly FileUse[] = [];

/** The skill's own files that a step touches. SKILL.md is its instructions, not a resource. */
export function filesUsed(definition: Definition, { call, step }: Action, loosely: boolean): readonly FileUse[] {
  // This is asked of every step for every skill under way, and the answer is nearly always none.
  const isOwn = (path: string): boolean => bundledPath(definition, call, path, loosely) !== undefined;
  if (!(step.script && isOwn(step.script)) && !step.reads?.some(isOwn) && !step.uses?.some(isOwn)) return NO_USES;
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
  ];
}

const squashed = (name: string): string =>
  name
    .toLowerCase()
    .replace(/^(#|mcp__)/, '')
    .replace(/[^a-z0-9]+/g, '_');

/** Skills write `Server:tool` where agents report `mcp__server__tool`, and users name their servers as they like. */
function isTool(target: string, tool: string, traits: AgentTraits): boolean {
  if (ownTools(target, traits)?.includes(tool)) return true;
  const [wanted, called] = [squashed(target.split(/:|__/).at(-1) ?? target), squashed(tool)];
  return called === wanted || (/__|:|\./.test(tool) && called.endsWith(`_${wanted}`));
}

export function ownTools(target: string, traits: AgentTraits): readonly string[] | undefined {
  const name = target.toLowerCase();
  return traits.tools && Object.hasOwn(traits.tools, name) ? traits.tools[name] : undefined;
}

export const isBundled = (expectation: Expectation, version: SkillVersion | undefined): boolean =>
  expectation.kind === 'resource' ||
  (expectation.kind === 'verification' && !!version?.files.includes(expectation.target));

export interface MatchContext {
  definition: Definition;
  traits: AgentTraits;
}

/** The use of a bundled file that an expectation asks for, if the step has one. */
export function wantedUse(expectation: Expectation, uses: readonly FileUse[]): FileUse | undefined {
  const mustRun = expectation.kind === 'verification' || expectation.action === 'execute';
  // A ban on reading a script is no ban on running it.
  const bansReading = expectation.strength === 'prohibited' && expectation.action === 'read';
  const how = mustRun ? 'executed' : bansReading ? 'read' : undefined;
  return uses.find((use) => matchesGlob(expectation.target, use.path) && (how === undefined || use.how === how));
}

/** Whether the step attempts what the expectation names, whatever came of it. */
export function attempts(expectation: Expectation, action: Action, { definition, traits }: MatchContext): boolean {
  const { kind, target } = expectation;
  if (isBundled(expectation, definition.version))
    return wantedUse(expectation, filesUsed(definition, action, true)) !== undefined;
  if (kind === 'output') return action.step.writes?.some((path) => isOutput(target, path)) ?? false;
  if (kind === 'tool') return action.call.tool !== undefined && isTool(target, action.call.tool, traits);
  if (kind === 'verification' && isRehearsal(action.step) && !target.includes(' -')) return false;
  return matchesCommand(target, action.step) && (!asksForUsage(action.step) || / (--help|--version|-h)\b/.test(target));
}
