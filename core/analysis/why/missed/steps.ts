// Finds the steps that set a skill apart from everyday work, and the turns in which the agent did them.
import { type Action, filesUsed, insideSkill, isTarget } from '../../../lifecycle/checks/matching.js';
import type { Definition } from '../../../lifecycle/runs/skill-version.js';
import { wasExecuted } from '../../../lifecycle/session/calls.js';
import { actionName, isGeneric } from '../../../model/expectation-names.js';
import { type ActionPattern, alternativesOf } from '../../../model/expectation.js';
import type { SkillVersion } from '../../../model/skill.js';
import type { AgentTraits } from '../../../plugin/agent.js';
import { setOf } from '../../../shell/options.js';
import { unique } from '../../../util/lists.js';
import { baseName } from '../../../util/paths.js';
import type { SkillEntry } from '../../skills.js';
import type { UserTurn } from './sessions.js';

/** Agents run these in any task, whatever skill is loaded. */
const EVERYDAY_PROGRAMS = setOf(
  'git cd ls cat head tail grep rg find sed awk echo mkdir cp mv rm chmod test jq wc sort curl which ' +
    'bash sh python python3 node npm npx pnpm yarn bun pip pip3 uv go cargo make',
);
/** A turn must have half of the skill's specific steps, within these bounds. */
const [MIN_STEPS, ENOUGH_STEPS] = [2, 4];
/** A step that more than this share of the turns without the skill have is the user's everyday work. */
const MAX_SHARE = 0.2;
const MIN_TURNS_FOR_SHARE = 25;

/** The longest part of a target that a stored call spells in the same way. */
function literalOf({ kind, target }: ActionPattern): string {
  if (kind === 'command' || kind === 'verification') return baseName(target.split(' ')[0] ?? '');
  if (kind !== 'output') return target.split(/:|__/).at(-1) ?? '';
  return target.split(/[*~]|^\./).reduce((longest, part) => (part.length > longest.length ? part : longest));
}

function isSpecific(pattern: ActionPattern): boolean {
  const { kind, target, category } = pattern;
  if (isGeneric(pattern)) return false;
  if (kind === 'command' || kind === 'verification')
    return category === undefined && (!EVERYDAY_PROGRAMS.has(literalOf(pattern)) || /\/\w+\.\w+/.test(target));
  if (kind === 'output') return /\w{3}/.test(literalOf(pattern).replace(/\.\w+$/, ''));
  // A tool of a server, or a subagent of a plugin. The agent's own are used in any task.
  return (kind === 'tool' || kind === 'subagent') && /:|__/.test(target);
}

export class SkillSteps {
  readonly #patterns: ActionPattern[];
  readonly #context: { definition: Definition; traits: AgentTraits };

  constructor({ row, installs }: SkillEntry, version: SkillVersion | undefined, traits: AgentTraits) {
    this.#patterns = (version?.expectations ?? [])
      .filter(({ strength }) => strength !== 'prohibited')
      .flatMap(alternativesOf)
      .filter((pattern) => isSpecific(pattern) && !version?.files.includes(pattern.target));
    const folders = unique([row.path ?? [], ...installs.map(({ path, real_path }) => [path, real_path])].flat());
    const unknown = { pluginFiles: new Map<string, string>(), unreadLines: new Set<number>() };
    this.#context = { definition: { path: row.path, folders, version, basis: 'recognised', ...unknown }, traits };
  }

  /** Every call that is one of the steps, or touches the skill's folder, holds one of these. */
  get callWords(): string[] {
    const folders = this.#context.definition.folders.map((folder) => `/${baseName(folder)}/`);
    return unique(['SKILL.md', ...folders, ...this.#patterns.map(literalOf)]);
  }

  /** Whether the turn worked on the skill itself, which is not using it. */
  editsSkill(turn: UserTurn): boolean {
    const isOwn = (path: string): boolean => insideSkill(this.#context.definition, path) !== undefined;
    return actionsOf(turn).some(({ step }) => step.writes?.some(isOwn));
  }

  /** The turns that ran one of the skill's own scripts, or did enough of its other steps, each with those steps in words. */
  doneIn(turns: readonly UserTurn[]): Map<UserTurn, string[]> {
    const done = turns.map((turn) => ({ turn, scripts: this.#scriptsIn(turn), steps: this.#stepsIn(turn) }));
    const limit = MAX_SHARE * Math.max(turns.length, MIN_TURNS_FOR_SHARE);
    const everyday = unique(done.flatMap(({ steps }) => steps)).filter(
      (step) => done.filter(({ steps }) => steps.includes(step)).length > limit,
    );
    const half = unique(this.#patterns.map(actionName)).length / 2;
    const needed = Math.max(MIN_STEPS, Math.min(half, ENOUGH_STEPS));
    return new Map(
      done.flatMap(({ turn, scripts, steps }) => {
        const rare = steps.filter((step) => !everyday.includes(step));
        return scripts.length > 0 || rare.length >= needed ? [[turn, [...scripts, ...rare]] as const] : [];
      }),
    );
  }

  #scriptsIn(turn: UserTurn): string[] {
    const uses = actionsOf(turn).flatMap((action) => filesUsed(this.#context.definition, action, false));
    return unique(uses.filter(({ how }) => how === 'executed').map(({ path }) => `run ${path}`));
  }

  /** An action counts once, although several patterns may match it. */
  #stepsIn(turn: UserTurn): string[] {
    const matched = actionsOf(turn).flatMap(
      (action) => this.#patterns.find((pattern) => isTarget(pattern, action, this.#context)) ?? [],
    );
    return unique(matched.map(actionName));
  }
}

/** A call of a tool that is no command and touches no file has one empty step. */
const actionsOf = ({ calls }: UserTurn): Action[] =>
  calls.flatMap((call) =>
    (call.steps.length > 0 ? call.steps : [{}])
      .filter((step) => wasExecuted(call, step))
      .map((step) => ({ call, step, order: call.first.order })),
  );
