// Compares two runs. Each dimension is compared only if the evidence allows, and a masked one yields no claim.
import { isCalled } from '../lifecycle/runs/load-signals.js';
import type { RunDetail, TimelineEntry } from '../model/run-detail.js';
import { statusOf } from '../model/run-status.js';
import type { Run } from '../model/run.js';
import { STAGES, type Stage, type StageStatus, stageTitle } from '../model/vocabulary.js';
import { type Contrast, type Pair, both, compareStage } from './stage-differences.js';

export type DimensionName = 'lifecycle' | 'outcome' | 'time';

export interface Dimension {
  comparable: boolean;
  reason: string;
}

export interface Difference extends Omit<Contrast, 'kind'> {
  dimension: DimensionName;
  /** Null outside the lifecycle. */
  stage: Stage | null;
  kind: Contrast['kind'] | 'reported' | 'verification' | 'verdict' | 'duration';
}

export interface StageComparison extends Dimension {
  stage: Stage;
  a: StageStatus;
  b: StageStatus;
  differs: boolean;
}

export interface RunComparison {
  a: Run;
  b: Run;
  dimensions: Record<DimensionName, Dimension>;
  stages: StageComparison[];
  /** In the order of the stages, then outcome, then time. */
  differences: Difference[];
  first_divergence: Stage | null;
  summary: string;
}

type Runs = Pair<RunDetail>;

/** Gives the reason why a dimension is masked, if it is. */
type Blocker = (runs: Runs) => string | undefined;

const sideOf = (runs: Runs, test: (run: RunDetail) => boolean): string | undefined =>
  runs.every(test) ? 'either run' : test(runs[0]) ? 'run A' : test(runs[1]) ? 'run B' : undefined;

const lacking =
  (what: string, test: (run: RunDetail) => boolean): Blocker =>
  (runs) => {
    const side = sideOf(runs, test);
    return side && `There is no ${what} for ${side}.`;
  };

/** One agent's `changelog` and `acme:changelog` are two skills. Another agent may know a plugin's skill by its short name. */
const otherSkill: Blocker = ([a, b]) =>
  a.skill === b.skill || (a.agent !== b.agent && (isCalled(a.skill, b.skill) || isCalled(b.skill, a.skill)))
    ? undefined
    : `They are runs of different skills, ${a.skill} and ${b.skill}.`;

const otherTask: Blocker = (runs) => {
  const [a, b] = runs;
  if (a.id === b.id || (a.prompt_hash !== null && a.prompt_hash === b.prompt_hash)) return undefined;
  const cause = lacking('prompt on record', (run) => run.prompt_hash === null)(runs) ?? 'The prompts differ.';
  return `${cause} If the task was the same, say so with --same-task.`;
};

const hasNoEnd = (run: Run): boolean => run.outcome.reported === 'open' || run.outcome.reported === 'unknown';

const unknownOutcome: readonly Blocker[] = [
  lacking('end of the turn on record', hasNoEnd),
  lacking('result of the verification', (run) => run.outcome.verification === 'unknown'),
];

const isTimed = (entry: TimelineEntry): boolean =>
  entry.evidence.some(({ time_source }) => time_source === 'record' || time_source === 'received');

/** The duration runs from the activation to the last call. */
function hasNoClock({ duration_ms, timeline }: RunDetail): boolean {
  const start = timeline.find((entry) => entry.stage === 'activation');
  const end = timeline.findLast(
    (entry) => entry.stage !== 'outcome' && entry.evidence.some(({ channel }) => channel !== 'workspace'),
  );
  return duration_ms === null || [start, end].some((entry) => entry !== undefined && !isTimed(entry));
}

const untimed: readonly Blocker[] = [
  lacking('trustworthy clock', hasNoClock),
  lacking('finished work to time', (run) => !run.loaded || run.verdict === 'incomplete' || hasNoEnd(run)),
];

function dimension(runs: Runs, blockers: readonly Blocker[], whyComparable: string): Dimension {
  const reason = blockers.map((blocker) => blocker(runs)).find(Boolean);
  return { comparable: reason === undefined, reason: reason ?? whyComparable };
}

function outcomeDifferences(runs: Runs, lifecycleDiffers: boolean): Difference[] {
  const differing = (kind: Difference['kind'], subject: string, valueOf: (run: Run) => string): Difference[] => {
    const [a, b] = both(runs, (run) => valueOf(run).replace('_', ' '));
    return a === b ? [] : [{ dimension: 'outcome', stage: null, kind, subject, a, b }];
  };
  const declared = runs.every((run) => run.outcome.verification !== 'not_declared');
  const own = [
    ...differing('reported', 'reported outcome', (run) => run.outcome.reported),
    ...(declared ? differing('verification', 'verification', (run) => run.outcome.verification) : []),
  ];
  // If nothing else differs, different verdicts only reflect what one run's channels cannot show.
  return own.length > 0 || lifecycleDiffers ? [...own, ...differing('verdict', 'verdict', statusOf)] : [];
}

/** No two runs take the same time, so only a wide gap is a difference. */
const NOTABLE = { ratio: 2, ms: 5000 };

function timeDifferences(runs: Runs): Difference[] {
  const times = both(runs, (run) => run.duration_ms ?? 0);
  const [short, long] = [Math.min(...times), Math.max(...times)];
  if (long < short * NOTABLE.ratio || long - short < NOTABLE.ms) return [];
  const [a, b] = both(times, (ms) => `${(ms / 1000).toFixed(1)} s`);
  return [{ dimension: 'time', stage: null, kind: 'duration', subject: 'duration', a, b }];
}

function summarize(lifecycle: Dimension, [first]: readonly Difference[]): string {
  if (!lifecycle.comparable) return `Not compared. ${lifecycle.reason}`;
  if (!first) return 'No difference in what both runs can show.';
  const values = `${first.a} in A, ${first.b} in B`;
  if (first.stage === null) return `They took the same steps, and differ in ${first.subject}: ${values}.`;
  return `They first differ at ${stageTitle(first.stage)}${first.kind === 'stage' ? '' : ` (${first.subject})`}: ${values}.`;
}

export function compareRuns(a: RunDetail, b: RunDetail, sameTask = false): RunComparison {
  const runs: Runs = [a, b];
  const alike = sameTask ? [otherSkill] : [otherSkill, otherTask];
  const dimensions = {
    lifecycle: dimension(runs, alike, `The same skill and ${sameTask ? 'task, as you say' : 'prompt'}.`),
    outcome: dimension(runs, [...alike, ...unknownOutcome], 'Both outcomes are known.'),
    time: dimension(runs, [...alike, ...untimed], 'Both runs finished, with a clock.'),
  };
  const compared = STAGES.map((stage) => {
    const { comparable, reason } = stage === 'outcome' ? dimensions.outcome : dimensions.lifecycle;
    return { stage, ...(comparable ? compareStage(runs, stage) : { masked: reason, contrasts: [] }) };
  });
  const steps = compared.flatMap(({ stage, contrasts }) =>
    contrasts.map((contrast): Difference => ({ dimension: 'lifecycle', stage, ...contrast })),
  );
  const differences = [
    ...steps,
    ...(dimensions.outcome.comparable ? outcomeDifferences(runs, steps.length > 0) : []),
    ...(dimensions.time.comparable ? timeDifferences(runs) : []),
  ];
  const [runA, runB] = both(runs, ({ timeline: _, sources: __, ...run }) => run);
  return {
    a: runA,
    b: runB,
    dimensions,
    stages: compared.map(({ stage, masked, contrasts }) => ({
      stage,
      a: a.stages[stage],
      b: b.stages[stage],
      comparable: masked === undefined,
      reason: masked ?? 'Both runs can show it.',
      differs: contrasts.length > 0,
    })),
    differences,
    first_divergence: steps[0]?.stage ?? null,
    summary: summarize(dimensions.lifecycle, differences),
  };
}
