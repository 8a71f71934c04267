// Derives the plain columns that are stored beside a run's JSON, so that no query across runs has to parse the JSON.
import { STAGE_OF } from '../lifecycle/checks/checks.js';
import type { Finding, Friction, Run } from '../model/run.js';
import { STAGES, type Stage } from '../model/vocabulary.js';

export interface RunDigest extends Friction {
  version: string | null;
  channels: string;
  /** Why the run needs attention, apart from friction. */
  attention: 'failed' | 'needs_review' | 'unknown_skill' | null;
  finding_stage: Stage | null;
  finding_code: string | null;
  finding_message: string | null;
  /** The stages that the run should show, one bit each. */
  expected_stages: number;
  /** The expected stages of which the run shows nothing at all. */
  missing_stages: number;
  /** The stages whose absence would account for all of the run's findings, or 0. */
  doubted_stages: number;
}

export const stageBits = (stages: readonly Stage[]): number =>
  stages.reduce((bits, stage) => bits | (1 << STAGES.indexOf(stage)), 0);

/** Every run passes through these, whatever its skill asks for. */
const UNIVERSAL: readonly Stage[] = ['request', 'discovery', 'instructions', 'outcome'];

function isExpected(run: Run, stage: Stage): boolean {
  if (!run.loaded || run.verdict === 'incomplete') return false;
  // A skill that the model did not choose need not have been offered to it.
  if (stage === 'discovery' && ['user', 'preload'].includes(run.activation.mode)) return false;
  return (
    UNIVERSAL.includes(stage) ||
    run.checks.some((check) => check.strength === 'required' && STAGE_OF[check.kind] === stage)
  );
}

/** A stage with one step skipped and another seen is not missing: the adapter plainly shows it. */
function showsNothing(run: Run, stage: Stage): boolean {
  if (run.stages[stage] === 'observed' || run.stages[stage] === 'failed') return false;
  if (stage === 'resources') return run.resources.length === 0;
  if (stage === 'execution') return run.tool_calls === 0;
  if (stage === 'artifacts') return run.artifacts.length === 0;
  return stage !== 'outcome' || run.outcome.reported === 'unknown';
}

function absenceBehind({ code, stage }: Finding, missing: readonly Stage[]): Stage | undefined {
  // A verification is a bundled script or a command.
  if (code === 'verification_not_run') return missing.find((each) => each === 'resources' || each === 'execution');
  return code === 'step_not_observed' ? missing.find((each) => each === stage) : undefined;
}

/** The model asked for a name that is no skill, so there is no skill to fix. */
const namesNoSkill = ({ loaded, activation }: Run): boolean =>
  !loaded && activation.mode !== 'user' && activation.failed_attempts.at(-1) === 'unknown_skill';

/** A run that merely stopped needs no attention, unless it had skipped a step by then. */
function attentionOf(run: Run, worst: Finding | undefined): RunDigest['attention'] {
  if (run.verdict === 'ok') return null;
  if (run.verdict === 'incomplete') return worst ? 'needs_review' : null;
  return namesNoSkill(run) ? 'unknown_skill' : run.verdict;
}

export function digestOf(run: Run): RunDigest {
  const expected = STAGES.filter((stage) => isExpected(run, stage));
  const missing = expected.filter((stage) => showsNothing(run, stage));
  const doubted = run.findings.flatMap((finding) => absenceBehind(finding, missing) ?? []);
  const worst = run.findings.find(({ verdict }) => verdict !== 'incomplete');
  return {
    ...run.friction,
    version: run.version?.digest ?? null,
    channels: run.channels.filter((channel) => channel !== 'workspace').join(','),
    attention: attentionOf(run, worst),
    finding_stage: worst?.stage ?? null,
    finding_code: worst?.code ?? null,
    finding_message: worst?.message ?? null,
    expected_stages: stageBits(expected),
    missing_stages: stageBits(missing),
    doubted_stages: doubted.length === run.findings.length ? stageBits(doubted) : 0,
  };
}
