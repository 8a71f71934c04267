// Derives the result of a run's attempts at one expectation: passed, read, written or simply done.
import { type Expectation, readsProjectFile } from '../../model/expectation.js';
import type { Check, Verification } from '../../model/run.js';
import { type StepOutcome, didWrite, outcomeOf, readStatus } from '../session/calls.js';
import type { Evidence } from './evidence.js';
import { filesUsed, isOutput, wantedUse } from './matching.js';
import type { Occurrence } from './occurrences.js';
import { editedAfter, scriptEditedBefore } from './staleness.js';
import type { Attributed } from '../runs/run-draft.js';

export interface CheckResult extends Pick<Check, 'status' | 'reason'> {
  /** The events that decided the result, if they are not the attempts. */
  evidence?: string[];
  result?: Verification;
  /** Why the check is flagged: the step is missing, came out of order, or passed only after its script was edited. */
  cause?: 'missing' | 'order' | 'edited';
  /** For a missing step: the run has gone past it. */
  passed?: boolean;
  /** For a check that is not evaluable: the channels could have shown the step. */
  observable?: boolean;
}

export interface Case {
  expectation: Expectation;
  evidence: Evidence;
  required: boolean;
  /** Every attempt, the refused ones too. */
  tried: Occurrence[];
  /** The attempts that were executed. */
  ran: Occurrence[];
}

type Rule = (of: Case) => CheckResult | undefined;

const exitWords = ({ exitCode, derived }: StepOutcome): string =>
  derived ? 'its summary reports a failure' : exitCode === null ? 'failed' : `exit ${exitCode}`;

export const LAST_CALL_FAILED = 'its last call failed';

export const CD_FAILED = 'the cd before it failed';

export const wasRefused = (tried: readonly Occurrence[]): boolean => tried.at(-1)?.action?.call.status === 'denied';

const actionsOf = (ran: readonly Occurrence[]): Attributed[] => ran.flatMap(({ action }) => action ?? []);

const resultOfAction = ({ call, step }: Attributed): StepOutcome => outcomeOf(call, step);

/** A new test must be seen to fail. */
const expectedFailure: Rule = ({ ran }) => {
  const statuses = actionsOf(ran).map((action) => resultOfAction(action).status);
  if (statuses.includes('failed')) return { status: 'satisfied', reason: 'failed, as it should' };
  if (statuses.includes('unknown')) return { status: 'not_evaluable', reason: 'it ran, but its result is not known' };
  return { status: 'needs_review', reason: 'it ran, and never failed', cause: 'missing' };
};

function hiddenResult({ step }: Attributed, required: boolean): CheckResult {
  const reason =
    step.exit === 'shared'
      ? 'its command line failed, and does not tell at which command'
      : 'the command line hides its exit code';
  return { status: required ? 'needs_review' : 'not_evaluable', reason, result: 'unknown' };
}

const verification: Rule = ({ expectation, evidence, ran }) => {
  const last = actionsOf(ran).at(-1);
  if (!last) return undefined;
  const outcome = resultOfAction(last);
  if (outcome.status === 'failed') return { status: 'violated', reason: exitWords(outcome), result: 'failed' };
  if (outcome.masked) return hiddenResult(last, true);
  if (outcome.status !== 'ok')
    return { status: 'not_evaluable', reason: 'it ran, but no channel has its exit code', result: 'unknown' };
  const script = scriptEditedBefore(last, evidence);
  if (script)
    return {
      status: 'needs_review',
      reason: `passed only after ${script} was edited`,
      result: 'unknown',
      cause: 'edited',
    };
  const edited = editedAfter(expectation, last, evidence);
  if (edited) return { status: 'needs_review', reason: `passed, then ${edited} was edited`, result: 'stale' };
  return { status: 'satisfied', reason: outcome.derived ? 'passed, by its summary' : 'passed', result: 'passed' };
};

const bundledFile: Rule = ({ evidence: { run }, ran, required }) => {
  const uses = ran.flatMap(({ action, pattern }) =>
    action ? { ...action, use: wantedUse(pattern, filesUsed(run.definition, action, true)) } : [],
  );
  const lastRun = uses.findLast(({ use }) => use?.how === 'executed');
  if (lastRun) {
    const outcome = resultOfAction(lastRun);
    return outcome.status === 'failed'
      ? { status: 'violated', reason: exitWords(outcome) }
      : { status: 'satisfied', reason: 'ran' };
  }
  const read = uses.some(
    ({ call, step, use }) => use?.how !== 'read' || readStatus(call, step, use.spelled) !== 'failed',
  );
  if (read) return { status: 'satisfied', reason: uses.some(({ use }) => use?.how === 'read') ? 'read' : 'used' };
  return required ? { status: 'violated', reason: 'could not be read' } : undefined;
};

const output: Rule = ({ expectation, evidence, ran, required }) => {
  if (actionsOf(ran).some(({ call, step }) => didWrite(call, step))) return { status: 'satisfied', reason: 'written' };
  const checked = evidence.inspections.filter(
    (each) => each.fact.path === expectation.target || isOutput(expectation.target, each.fact.path),
  );
  const changed = checked.filter(({ fact }) => fact.exists && fact.changed).map((each) => each.id);
  if (changed.length > 0) return { status: 'satisfied', reason: 'changed in the workspace', evidence: changed };
  if (!required) return undefined;
  if (checked.length > 0) {
    const reason = checked.some((each) => each.fact.exists) ? 'unchanged in the workspace' : 'not in the workspace';
    return { status: 'needs_review', reason, evidence: checked.map((each) => each.id), cause: 'missing' };
  }
  const { actions } = evidence.run;
  // A script that the agent wrote for the job may write anything, as code on the command line may.
  const written = new Set(actions.flatMap(({ step }) => step.writes ?? []));
  const unseenWriter = actions.some(
    ({ step }) =>
      step.inline_code ||
      written.has(step.script ?? '') ||
      step.uses?.some((path) => isOutput(expectation.target, path)),
  );
  if (!expectation.by_script && (!unseenWriter || expectation.category)) return undefined;
  return { status: 'not_evaluable', reason: 'a script would write it, and nothing looked at the workspace' };
};

/** These kinds only have to be done. */
const DONE = { command: 'ran', tool: 'called', subagent: 'dispatched', skill: 'loaded', question: 'asked' };

/** The result of the alternative that the run took last. Undefined if the attempts show nothing. */
export function resultOf(of: Case): CheckResult | undefined {
  const last = of.ran.at(-1)?.pattern;
  const { kind, fails } = last ?? of.expectation;
  if (kind === 'output') return output(of);
  if (!last) return undefined;
  if (fails) return expectedFailure(of);
  if (kind === 'verification') return verification(of);
  if (kind === 'resource') return bundledFile(of);
  // A command may fail and have done its job, as a search that finds nothing does. A tool that failed has not.
  // Nor does a failed update take back the making of a to-do list.
  const mustSucceed = kind === 'tool' && of.required && !readsProjectFile(last) && last.category !== 'todo';
  if (mustSucceed && of.ran.at(-1)?.action?.call.status === 'failed')
    return { status: 'needs_review', reason: LAST_CALL_FAILED };
  return { status: 'satisfied', reason: readsProjectFile(last) ? 'read' : DONE[kind] };
}
