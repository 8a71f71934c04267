// The mutable state of a run while the engine builds it.
import type { Expectation } from '../../model/expectation.js';
import type { RelationBasis } from '../../model/run.js';
import type { Action, MatchContext } from '../checks/matching.js';
import type { OrderedEvent } from '../session/order.js';
import type { Turn } from '../session/turns.js';

export interface Attributed extends Action {
  basis: RelationBasis;
  /** The written files that are this run's: another run may have declared the rest. */
  writes: readonly string[];
  /** The step is another run's work, which this run only sees. `asked`: that run's skill asks for it. */
  foreign?: 'asked' | 'unasked';
}

export interface RunDraft extends MatchContext {
  actions: Attributed[];
  /** Later turns that continued the run without loading the skill again. */
  continuations: Turn[];
  /** The ends of its turns at which the agent asked the user something. */
  questions: OrderedEvent[];
  /** The other skills that were loaded while the run was active. */
  loads: { skill: string; event: OrderedEvent }[];
  loadedBefore: (skill: string) => boolean;
  parent?: RunDraft;
  /** The load of the skill that this run handed over to, which ended the run. */
  handedOn?: OrderedEvent;
  /** The last turn that could have continued the run, whether or not it did. */
  lastOpenIn?: Turn;
  /** In a trace, no tool call lies below the skill's span: its steps, if any, were recorded elsewhere. */
  childless?: boolean;
}

export const expectationsOf = (run: RunDraft): readonly Expectation[] => run.definition.version?.expectations ?? [];

export const closingTurn = ({ activation, continuations }: RunDraft): Turn =>
  continuations.at(-1) ??
  activation.signals.findLast(({ result, fork }) => result === 'loaded' && fork)?.fork ??
  activation.turn;

export function endsOnWait(run: RunDraft): boolean {
  const last = run.questions.at(-1);
  return last !== undefined && closingTurn(run).events.includes(last);
}
