// Measures how far a run has come through its skill's steps. Both the run's extent and its checks use this.
import { isGeneric } from '../../model/expectation-names.js';
import { type Expectation, alternativesOf, readsProjectFile, skillLineOf } from '../../model/expectation.js';
import { outcomeOf } from '../session/calls.js';
import { attemptsAt, occurrencesOf } from './occurrences.js';
import { follows } from './operators.js';
import { type RunDraft, expectationsOf } from '../runs/run-draft.js';

/** Entries of another file that name no line of SKILL.md come after all that do. */
const AFTER_SKILL_FILE = 1e6;

export const positionOf = (step: Expectation): number => skillLineOf(step) ?? AFTER_SKILL_FILE + step.line;

/** Agents run tests, ask and commit at any time, so such a step says little about a run's progress. */
export function isRoutine(expectation: Expectation): boolean {
  const { kind, target, action } = expectation;
  if (kind === 'subagent' || kind === 'skill') return false;
  return (
    isGeneric(expectation) ||
    (readsProjectFile(expectation) && expectation.strength === 'conditional') ||
    (kind !== 'resource' && !action && /^git |^gh pr view/.test(target)) ||
    !!expectation.category
  );
}

/** A step that must come first applies even if the user refused the later action, since the agent attempted it. */
export const appliesTo = ({ only_if, precedes }: Expectation, run: RunDraft): boolean =>
  !only_if || (precedes ? attemptsAt : occurrencesOf)(only_if, run).length > 0;

export function isTaken(step: Expectation, run: RunDraft): boolean {
  const found = occurrencesOf(alternativesOf(step), run);
  return step.follows ? follows(found, occurrencesOf(step.follows, run)).state === 'kept' : found.length > 0;
}

const byPosition = (a: Expectation, b: Expectation): number => positionOf(a) - positionOf(b);

/** The skill's required and conditional steps, in order. */
export const stepsOf = (run: RunDraft): Expectation[] =>
  expectationsOf(run)
    .filter((step) => step.strength !== 'prohibited' && !run.definition.unreadLines.has(skillLineOf(step) ?? 0))
    .sort(byPosition);

/** The steps that are required, or that may become so. */
export const mainStepsOf = (run: RunDraft): Expectation[] =>
  stepsOf(run).filter(({ strength, only_if }) => strength === 'required' || only_if);

/** The main steps without the preparations, such as a template for another step, which may be listed anywhere. */
export const sequenceOf = (run: RunDraft): Expectation[] => mainStepsOf(run).filter(({ precedes }) => !precedes);

/** Whether the last step is still to be taken. A routine step counts as the last only together with the one before it. */
export function stepsRemain(run: RunDraft): boolean {
  const approval = mainStepsOf(run).find(({ waits }) => waits === 'approval');
  const isToCome = (step: Expectation): boolean =>
    step.strength === 'required' ||
    appliesTo(step, run) ||
    !isRoutine(step) ||
    (approval !== undefined && positionOf(step) > positionOf(approval));
  const steps = sequenceOf(run).filter((step) => !step.by_script && isToCome(step));
  const last = steps.findLastIndex((step) => !isRoutine(step));
  return steps.slice(Math.max(last, 0)).some((step) => !isTaken(step, run));
}

/** Whether the run went on to a step after this one. */
export const wasPassed = (step: Expectation, run: RunDraft): boolean =>
  sequenceOf(run).some(
    (later) =>
      positionOf(later) > positionOf(step) && later.kind !== 'question' && !isGeneric(later) && isTaken(later, run),
  );

/**
 * Whether the step comes after a loop over tasks, in a conversation that the record leaves in the middle of the run.
 * Nothing shows how many tasks there are, so more may have been left for later.
 */
export function mayHaveTasksLeft(step: Expectation, run: RunDraft): boolean {
  const loop = mainStepsOf(run).filter(({ for_each }) => for_each?.kind === 'subagent');
  const endsInRun = run.continuations.length > 0 && run.lastOpenIn === run.continuations.at(-1);
  return endsInRun && !step.precedes && loop.length > 0 && loop.every((each) => positionOf(each) < positionOf(step));
}

/** Whether the run's last action was to fail an earlier step. Stopping there is not a second deviation. */
export function stoppedAtFailure(step: Expectation, run: RunDraft): boolean {
  const earlier = mainStepsOf(run).filter((other) => positionOf(other) < positionOf(step) && !other.fails);
  const last = occurrencesOf(earlier, run).at(-1)?.action;
  if (!last || outcomeOf(last.call, last.step).status !== 'failed') return false;
  return !run.actions.some(({ order, writes }) => order > last.order && writes.length > 0);
}

/** Whether the skill asks the user questions before its last step. */
export const isDialogue = (run: RunDraft): boolean =>
  mainStepsOf(run)
    .slice(0, -1)
    .some(({ kind, follows: earlier }) => kind === 'question' && !earlier);
