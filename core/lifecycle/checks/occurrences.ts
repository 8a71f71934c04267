// Finds each time that a run did what a pattern names: a step of a call, a question or a skill's load.
import { allOf } from '../../util/lists.js';
import type { ActionPattern } from '../../model/expectation.js';
import { wasExecuted } from '../session/calls.js';
import { attempts } from './matching.js';
import type { OrderedEvent } from '../session/order.js';
import { isCalled } from '../runs/load-signals.js';
import type { Attributed, RunDraft } from '../runs/run-draft.js';

export interface Occurrence {
  order: number;
  event: OrderedEvent;
  pattern: ActionPattern;
  /** Absent for a skill's load, and for a question that ended a turn. */
  action?: Attributed;
}

export const namesSkill = ({ kind, target, category }: ActionPattern, skill: string): boolean =>
  kind === 'skill' && (category === 'any' || isCalled(skill, target) || isCalled(target, skill));

/** A run's actions are only appended to, so each action is compared with each pattern once, and the result is cached. */
const matched = new WeakMap<RunDraft, Map<ActionPattern, { compared: number; found: Occurrence[] }>>();

function stepsMatching(pattern: ActionPattern, run: RunDraft): readonly Occurrence[] {
  const byPattern = matched.get(run) ?? new Map<ActionPattern, { compared: number; found: Occurrence[] }>();
  const known = byPattern.get(pattern) ?? { compared: 0, found: [] };
  matched.set(run, byPattern.set(pattern, known));
  for (const action of run.actions.slice(known.compared)) {
    if (attempts(pattern, action, run))
      known.found.push({ order: action.order, event: action.call.cited, pattern, action });
  }
  known.compared = run.actions.length;
  return known.found;
}

function eventsMatching(pattern: ActionPattern, run: RunDraft): OrderedEvent[] {
  if (pattern.kind === 'question') return run.questions;
  return run.loads.filter(({ skill }) => namesSkill(pattern, skill)).map(({ event }) => event);
}

/** Every attempt at any of the patterns, the refused ones too, in order. */
export function attemptsAt(patterns: readonly ActionPattern[], run: RunDraft): Occurrence[] {
  const all = allOf<ActionPattern, Occurrence>(patterns, (pattern) => [
    ...stepsMatching(pattern, run),
    ...eventsMatching(pattern, run).map((event) => ({ order: event.order, event, pattern })),
  ]);
  return all.sort((a, b) => a.order - b.order).filter(({ order }, at) => order !== all[at - 1]?.order);
}

/** A question counts as asked even if the user dismissed it. */
export const happened = ({ action }: Occurrence): boolean =>
  !action || action.call.question || wasExecuted(action.call, action.step);

export const occurrencesOf = (patterns: readonly ActionPattern[], run: RunDraft): Occurrence[] =>
  attemptsAt(patterns, run).filter(happened);
