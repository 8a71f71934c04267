// Builds an experiment's report, the only source of the `experimental` grade. A report never changes a run.
import { isCalled } from '../../lifecycle/runs/load-signals.js';
import { NotFound, UserError } from '../../util/errors.js';
import { groupBy, plural, unique } from '../../util/lists.js';
import type { Reader } from '../../store/db/connection.js';
import {
  type Experiment,
  type ExperimentRow,
  type ObservedTrial,
  listExperiments,
  trialsOf,
} from '../../store/write/experiments.js';
import { type Rate, rate } from '../statistics.js';
import { type Effect, effectOf } from './effect.js';
import { squashed } from './trials-file.js';

export interface ReportRequest {
  name: string;
  /** These two override what was given at the import. */
  control?: string;
  skill?: string;
  /** Leave out the tasks that only one arm has, instead of refusing a claim. */
  paired_only?: boolean;
}

export interface ArmReport {
  arm: string;
  tasks: number;
  trials: number;
  passed: number;
  /** How often the skill loaded, among the arm's trials whose session is in the store. */
  loaded: Rate | null;
}

export interface ExperimentReport extends Experiment {
  /** The control comes first. */
  arms: ArmReport[];
  effects: Effect[];
  /** The answer, or why there is none. */
  summary: string;
  warnings: string[];
}

const NO_SKILL = /^((no|without)skills?|without|none|off)$/;
const CONTROL = /^(control|baseline|base|before|old|oldskill)$/;
/** The difference between two arms' shares of sessions with a skill that is not put down to chance. */
const TELLING_GAP = 0.5;

export async function findExperiment(db: Reader, name: string): Promise<ExperimentRow> {
  const all = await listExperiments(db);
  const found = all.find((each) => each.name === name);
  if (found) return found;
  const others =
    all.length > 0
      ? `There are: ${all.map((each) => each.name).join(', ')}.`
      : '`sri experiment import FILE` adds one.';
  throw new NotFound(`There is no experiment "${name}".`, others);
}

/** The arm that was asked for, or the one arm that is named like a control. */
export function controlAmong(arms: readonly string[], wanted: string | null | undefined): string | null {
  if (wanted == null) {
    const likely = [CONTROL, NO_SKILL].map((names) => arms.filter((arm) => names.test(squashed(arm))));
    return likely.find((found) => found.length === 1)?.[0] ?? null;
  }
  const arm = arms.find((each) => squashed(each) === squashed(wanted));
  if (arm === undefined) throw new UserError(`There is no arm "${wanted}".`, `The arms are: ${arms.join(', ')}.`);
  return arm;
}

/** The skill that most sets the arms apart, whichever arm has it. If none does, as with two versions, the commonest. */
function skillUnderTest(trials: readonly ObservedTrial[]): string | null {
  const stored = trials.filter(({ loaded }) => loaded !== null);
  const arms = [...groupBy(stored, ({ arm }) => arm).values()];
  const candidates = unique(stored.flatMap(({ loaded }) => loaded ?? [])).map((skill) => {
    const shares = arms.map((own) => own.filter(({ loaded }) => loaded?.includes(skill)).length / own.length);
    const gap = Math.max(...shares) - Math.min(...shares);
    return { skill, gap: gap >= TELLING_GAP ? gap : 0, share: shares.reduce((sum, share) => sum + share) };
  });
  return (
    candidates.sort((a, b) => b.gap - a.gap || b.share - a.share || a.skill.localeCompare(b.skill))[0]?.skill ?? null
  );
}

function armReport(arm: string, trials: readonly ObservedTrial[], isSkill: (name: string) => boolean): ArmReport {
  const seen = trials.flatMap(({ loaded }) => (loaded ? [loaded] : []));
  const loads = seen.filter((loaded) => loaded.some(isSkill));
  return {
    arm,
    tasks: unique(trials.map((trial) => trial.task)).length,
    trials: trials.length,
    passed: trials.filter((trial) => trial.passed).length,
    loaded: rate(loads.length, seen.length),
  };
}

function loadingWarning({ arm, loaded }: ArmReport, control: string | null, skill: string | null): string[] {
  const what = skill ?? 'A skill';
  const sessions = `${loaded?.count} of the ${plural(loaded?.of ?? 0, 'stored session')} of ${arm}`;
  if (arm === control || NO_SKILL.test(squashed(arm))) {
    // A control may well be an older version of the skill.
    const meantWithout = NO_SKILL.test(squashed(arm));
    return loaded?.count
      ? [`${what} also loaded in ${sessions}, ${meantWithout ? 'which should be' : 'so that arm is not'} without it.`]
      : [];
  }
  if (!loaded) return [`No session of ${arm} is in the store, so it is not known whether the skill loaded.`];
  if (loaded.count === 0) return [`${what} loaded in ${sessions}, so no difference comes from following it.`];
  return loaded.count < loaded.of
    ? [`${what} loaded in only ${sessions}, so this measures offering it, not following it.`]
    : [];
}

/** `arms` begins with the control. */
function loadingWarnings(arms: readonly ArmReport[], control: string, skill: string | null): string[] {
  const [own, ...others] = arms.map(({ loaded }) => loaded?.count);
  const isRemoval = Boolean(own) && others.length > 0 && others.every((count) => count === 0);
  return isRemoval && !NO_SKILL.test(squashed(control))
    ? [`${skill} loaded only in ${control}, the control, so this measures taking it away.`]
    : arms.flatMap((arm) => loadingWarning(arm, control, skill));
}

export async function experimentReport(db: Reader, request: ReportRequest): Promise<ExperimentReport> {
  const { name, imported_at, arms: names, ...stored } = await findExperiment(db, request.name);
  const trials = await trialsOf(db, name);
  const control = controlAmong(names, request.control ?? stored.control);
  const skill = request.skill ?? stored.skill ?? skillUnderTest(trials);
  const isExact = trials.some(({ loaded }) => loaded?.some((each) => each === skill));
  const isSkill = (each: string): boolean => each === skill || (skill !== null && !isExact && isCalled(each, skill));
  const arms = [...groupBy(trials, (trial) => trial.arm)]
    .map(([arm, own]) => armReport(arm, own, isSkill))
    .sort((a, b) => Number(b.arm === control) - Number(a.arm === control));
  const design = { comparisons: arms.length - 1, paired_only: request.paired_only === true };
  const effects = control === null ? [] : arms.slice(1).map(({ arm }) => effectOf(trials, arm, { ...design, control }));
  const noEffect =
    arms.length === 1
      ? `No effect is claimed: ${names[0]} is the only arm. Add trials of the same tasks in another.`
      : `No effect is claimed: it is not known which arm is the control. Name it with --control (${names.join(', ')}).`;
  const absent = trials.filter((trial) => trial.session_id !== null && trial.loaded === null).length;
  return {
    name,
    skill,
    control,
    imported_at,
    arms,
    effects,
    summary: effects.map((effect) => effect.summary).join(' ') || noEffect,
    warnings: [
      ...(control === null ? [] : loadingWarnings(arms, control, skill)),
      ...(absent > 0
        ? [`The store lacks the session of ${plural(absent, 'trial')}. \`sri scan\` or \`sri import\` reads sessions.`]
        : []),
      ...effects.flatMap(({ arm, claim, unpaired }) =>
        claim !== 'refused' && unpaired.length > 0
          ? `The comparison of ${arm} leaves out ${plural(unpaired.length, 'unpaired task')}. If trials went missing because they failed, it is biased.`
          : [],
      ),
    ],
  };
}
