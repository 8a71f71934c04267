// Decides which later turns continue a run. A run lasts as long as its skill's work does.
import { type Expectation, anyIn, alternativesOf } from '../../model/expectation.js';
import { type Action, attempts } from '../checks/matching.js';
import { attemptsAt, namesSkill, occurrencesOf } from '../checks/occurrences.js';
import { type OrderedEvent, ofType } from '../session/order.js';
import {
  isDialogue,
  isRoutine,
  isTaken,
  mainStepsOf,
  positionOf,
  sequenceOf,
  stepsOf,
  stepsRemain,
} from '../checks/progress.js';
import { type Turn, closingQuestion, commandOf, endingOf, endsOf } from '../session/turns.js';
import { type RunDraft, closingTurn, endsOnWait } from './run-draft.js';

/** A turn of the main thread, with what it and its subagents did. */
export interface NextTurn {
  turn: Turn;
  previous: Turn;
  /** The actions before the turn's first load of a skill. */
  actions: readonly Action[];
  /** The first skill that the turn loads. */
  loads: string | undefined;
}

/** `aside`: the turn is not the run's, but the next one may be. */
export type Decision = 'continues' | 'aside' | 'ended';

/** After so long a pause, a step of the skill is taken for other work, unless the agent was waiting for an answer. */
const LONGEST_PAUSE_MS = 30 * 60 * 1000;

const changesFiles = ({ step }: Action): boolean => step.writes !== undefined;

const SOURCE = anyIn('output', 'source');

const hasWrittenSource = (run: RunDraft): boolean => occurrencesOf([SOURCE], run).length > 0;

const isTakenIn = ({ actions, loads }: NextTurn, step: Expectation, run: RunDraft): boolean =>
  alternativesOf(step).some(
    (pattern) =>
      (loads !== undefined && namesSkill(pattern, loads)) || actions.some((action) => attempts(pattern, action, run)),
  );

/** Subagents and to-do items come once for each task, and nothing shows how many tasks there are. */
const repeats = ({ kind, category, for_each }: Expectation): boolean =>
  for_each?.kind === 'subagent' || (kind === 'subagent' && category === 'implement') || category === 'todo_completed';

const worksThroughTasks = (run: RunDraft): boolean =>
  mainStepsOf(run).some(repeats) ||
  (stepsRemain(run) && stepsOf(run).some(repeats) && run.actions.some(({ call }) => call.todo));

/** The skill's last duty is to get approval, and the work that it describes after that has not begun. */
function awaitsApprovedWork(run: RunDraft): boolean {
  const last = mainStepsOf(run).at(-1);
  if (last?.waits !== 'approval' || hasWrittenSource(run)) return false;
  return stepsOf(run).some((step) => step.category === 'test' && positionOf(step) > positionOf(last));
}

const COMMIT_OR_PUSH = ['git commit', 'git push'].map((target) => ({ kind: 'command', target }) as const);

/** In its latest turn the agent changed code, and took no step that it had not taken before. */
function hasMovedOn(run: RunDraft): boolean {
  const begins = run.continuations.at(-1)?.begins ?? Infinity;
  if (!occurrencesOf([SOURCE], run).some(({ order }) => order > begins)) return false;
  const firstTimes = mainStepsOf(run).map((step) => occurrencesOf(alternativesOf(step), run)[0]?.order ?? -1);
  return firstTimes.every((order) => order < begins);
}

function isUnfinished(run: RunDraft): boolean {
  const steps = mainStepsOf(run);
  // For a skill with no steps, all that can be told is whether the agent has begun the job.
  if (steps.length === 0) return !run.actions.some(changesFiles);
  return (stepsRemain(run) && !hasMovedOn(run)) || worksThroughTasks(run) || awaitsApprovedWork(run);
}

/** The end of the run's latest turn, if the agent asked something there, or stopped where the skill says to wait. */
export function waitAt(turn: Turn, run: RunDraft): OrderedEvent | undefined {
  const asked = closingQuestion(turn);
  const wait = mainStepsOf(run).find((step) => step.waits && step.strength === 'required' && !isTaken(step, run));
  if (asked || !wait || endingOf(turn) !== 'completed') return asked;
  const later = mainStepsOf(run).filter((step) => positionOf(step) > positionOf(wait) && !isRoutine(step));
  const wentOn = attemptsAt([...later, SOURCE], run).length > 0;
  return wentOn ? undefined : endsOf(turn).at(-1);
}

/** Whether a next turn could continue the run. The answer depends only on the run's own turns. */
export function isOpen(run: RunDraft): boolean {
  const turn = closingTurn(run);
  if (run.handedOn || turn.thread !== null) return false;
  return endsOnWait(run) || isUnfinished(run) || awaitsBackgroundWork(run);
}

const awaitsBackgroundWork = (run: RunDraft): boolean =>
  closingTurn(run).calls.some((call) => call.events.some(({ fact }) => 'status' in fact && fact.status === 'unknown'));

/** A turn that the agent starts by itself reports on something that it left running. */
const isAutomatic = (turn: Turn): boolean => ofType(turn.events, 'turn.started').some(({ fact }) => fact.automatic);

/** Whether the turn takes a step that depends on the answer to the skill's last question, such as a chosen option. */
function takesLaterStep(run: RunDraft, next: NextTurn): boolean {
  const last = sequenceOf(run).at(-1);
  const later = stepsOf(run).filter((step) => last && positionOf(step) > positionOf(last) && step.kind !== 'question');
  return later.some((step) => !isTaken(step, run) && isTakenIn(next, step, run));
}

function takesOwnStep(run: RunDraft, next: NextTurn, routineToo: boolean): boolean {
  return stepsOf(run).some(
    (step) =>
      (repeats(step) ||
        ((step.strength === 'required' || step.only_if || !isRoutine(step)) &&
          (routineToo || !isRoutine(step)) &&
          step.kind !== 'question' &&
          !isTaken(step, run))) &&
      isTakenIn(next, step, run),
  );
}

export function decide(run: RunDraft, next: NextTurn): Decision {
  const { turn, previous, actions, loads } = next;
  const isNext = previous === closingTurn(run);
  const handsOn = loads !== undefined && stepsOf(run).some((step) => namesSkill(step, loads));
  // The user has chosen another skill.
  if (loads !== undefined && commandOf(turn) !== undefined && !handsOn) return 'ended';
  if (isNext && isAutomatic(turn)) return 'continues';

  const answers = isNext && endsOnWait(run);
  if (!isUnfinished(run)) return answers && takesLaterStep(run, next) ? 'continues' : 'ended';
  if (answers) return 'continues';

  const onlyTalks = loads === undefined && !actions.some(changesFiles);
  const resumes = endingOf(closingTurn(run)) !== 'completed';
  if (isNext && onlyTalks && isDialogue(run)) return 'continues';
  const pause = (turn.events[0]?.at ?? 0) - (closingTurn(run).events.at(-1)?.at ?? 0);
  if (pause > LONGEST_PAUSE_MS && !resumes) return 'ended';
  if (awaitsApprovedWork(run)) return 'continues';
  // A routine step, such as a commit, is the run's own only where the user answers or resumes it, or nothing else is done.
  if (takesOwnStep(run, next, resumes || (isNext && onlyTalks))) return 'continues';
  const isDiscussed = closingQuestion(previous) !== undefined;
  if (!worksThroughTasks(run)) {
    if (!onlyTalks || mainStepsOf(run).length === 0) return 'ended';
    return isDiscussed ? 'continues' : 'aside';
  }

  // Between two tasks, users ask for small changes and for commits, and then let the agent go on.
  const commitsOrPushes =
    isNext && onlyTalks && COMMIT_OR_PUSH.some((step) => actions.some((action) => attempts(step, action, run)));
  const goesOn = commitsOrPushes || actions.some(({ call }) => call.todo) || isDiscussed;
  return loads !== undefined ? 'ended' : goesOn ? 'continues' : 'aside';
}
