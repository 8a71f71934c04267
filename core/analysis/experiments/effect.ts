// Compares one arm with the control. The task is the unit: its repeats are averaged, since they are not independent.
import { groupBy, plural } from '../../util/lists.js';
import type { Trial } from '../../store/write/experiments.js';
import { ALPHA, type Estimate, excludesZero, pairedDifference, pointWords, signTest } from '../statistics.js';

export interface Effect {
  arm: string;
  control: string;
  /** The three that follow are null when the claim is `refused`. */
  claim: 'better' | 'worse' | 'unclear' | 'refused';
  grade: 'experimental' | null;
  /** The arm's pass rate less the control's, with each task weighing the same. */
  difference: Estimate | null;
  /** From the exact sign test, multiplied by the number of arms that are compared. */
  p_value: number | null;
  tasks: Record<'better' | 'worse' | 'same', string[]>;
  unpaired: { task: string; only_in: string }[];
  summary: string;
}

export interface Design {
  control: string;
  comparisons: number;
  paired_only: boolean;
}

/** With fewer tasks that differ, the sign test cannot fall below 5%. */
const FEWEST_DIFFERING = 6;
const NAMED_TASKS = 3;

function passRates(trials: readonly Trial[], arm: string): Map<string, number> {
  const byTask = groupBy(
    trials.filter((trial) => trial.arm === arm),
    (trial) => trial.task,
  );
  return new Map([...byTask].map(([task, own]) => [task, own.filter((trial) => trial.passed).length / own.length]));
}

function refusal({ arm, control, unpaired }: Pick<Effect, 'arm' | 'control' | 'unpaired'>, paired: number): string {
  if (paired === 0) return `No effect is claimed: ${arm} and ${control} share no task. Run the same tasks in both.`;
  const some = unpaired.slice(0, NAMED_TASKS).map(({ task, only_in }) => `${task} is only in ${only_in}`);
  const list = [...some, ...(unpaired.length > NAMED_TASKS ? ['…'] : [])].join(', ');
  return `No effect is claimed: ${arm} and ${control} have ${plural(unpaired.length, 'unpaired task')} (${list}). Run the missing trials, or leave those tasks out with --paired-only.`;
}

export function effectOf(trials: readonly Trial[], arm: string, { control, comparisons, paired_only }: Design): Effect {
  const [rates, baseRates] = [passRates(trials, arm), passRates(trials, control)];
  const pairs = [...rates].flatMap(([task, rate]) => {
    const base = baseRates.get(task);
    return base === undefined ? [] : { task, gain: rate - base };
  });
  const alone = (own: Map<string, number>, other: Map<string, number>, only_in: string): Effect['unpaired'] =>
    [...own.keys()].filter((task) => !other.has(task)).map((task) => ({ task, only_in }));
  const unpaired = [...alone(rates, baseRates, arm), ...alone(baseRates, rates, control)];
  const signed = (sign: number): string[] =>
    pairs.filter(({ gain }) => Math.sign(gain) === sign).map(({ task }) => task);
  const facts = { arm, control, tasks: { better: signed(1), worse: signed(-1), same: signed(0) }, unpaired };
  if (pairs.length === 0 || (unpaired.length > 0 && !paired_only))
    return {
      ...facts,
      claim: 'refused',
      grade: null,
      difference: null,
      p_value: null,
      summary: refusal(facts, pairs.length),
    };

  const [better, worse] = [facts.tasks.better.length, facts.tasks.worse.length];
  const difference = pairedDifference(pairs.map(({ gain }) => gain));
  const p_value = Math.min(1, signTest(better, worse) * comparisons);
  const isShown = p_value < ALPHA && excludesZero(difference) && better > worse === difference.value > 0;
  const claim = isShown ? (better > worse ? 'better' : 'worse') : 'unclear';
  const figures = `${pointWords(difference)}, p ${p_value < 0.001 ? '< 0.001' : `= ${p_value.toFixed(3)}`}, on ${plural(pairs.length, 'paired task')}`;
  const tooFew =
    better + worse < FEWEST_DIFFERING ? ` It takes at least ${FEWEST_DIFFERING} tasks that differ to show one.` : '';
  const summary = isShown
    ? `${arm} passes ${claim === 'better' ? 'more' : 'less'} often than ${control}: ${figures}.`
    : `No effect is shown for ${arm} against ${control}: ${figures}.${tooFew}`;
  return { ...facts, claim, grade: 'experimental', difference, p_value, summary };
}
