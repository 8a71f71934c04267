// Decides how a newly loaded skill relates to the active runs: as a child, as a hand-over, or not at all.
import type { Expectation } from '../../model/expectation.js';
import { namesSkill } from '../checks/occurrences.js';
import type { OrderedEvent } from '../session/order.js';
import { isDialogue, mainStepsOf, positionOf, sequenceOf, stepsOf, stepsRemain } from '../checks/progress.js';
import type { RunDraft } from './run-draft.js';

const namesIn = (run: RunDraft, skill: string): Expectation[] => stepsOf(run).filter((step) => namesSkill(step, skill));

/** Whether loading `skill` is among the run's last steps. A skill that is merely mentioned does not end the run. */
function handsOnTo(run: RunDraft, skill: string): boolean {
  const last = sequenceOf(run).findLast(({ kind }) => kind !== 'skill');
  const named = isDialogue(run) || !stepsRemain(run) ? stepsOf(run) : mainStepsOf(run);
  const isLater = (step: Expectation): boolean => last !== undefined && positionOf(step) > positionOf(last);
  return named.some((step) => namesSkill(step, skill) && step.category !== 'any' && isLater(step));
}

/** Skills that the agent loads together, or one after the other has finished, are siblings. */
function isParentOf(run: RunDraft, child: RunDraft): boolean {
  const { skill, turn, signals } = child.activation;
  if (run.activation.turn.thread !== turn.thread || namesIn(run, skill).length > 0) return true;
  if (signals[0]?.mode === 'user' || run.actions.length === 0) return false;
  return mainStepsOf(run).length === 0 || stepsRemain(run);
}

/** `underWay` holds the other runs at the time of the load, the latest first. */
export function nest(child: RunDraft, load: OrderedEvent, underWay: readonly RunDraft[]): void {
  const { skill, turn } = child.activation;
  child.parent =
    underWay.find((run) => namesIn(run, skill).length > 0) ?? underWay.find((run) => isParentOf(run, child));
  for (const run of underWay) {
    run.loads.push({ skill, event: load });
    if (run.activation.turn.thread === turn.thread && handsOnTo(run, skill)) run.handedOn = load;
  }
}

export const ancestorsOf = ({ parent }: RunDraft): RunDraft[] => (parent ? [parent, ...ancestorsOf(parent)] : []);
