// The relationships of one run. Each is a claim of its own, with its basis and grade.
import type { RelationBasis, RelationKind } from '../../model/run.js';
import type { Grade } from '../../model/vocabulary.js';
import { isLoaded } from './activations.js';
import { didWrite } from '../session/calls.js';
import { type Evidence, closingTurn } from '../checks/evidence.js';
import { filesUsed } from '../checks/matching.js';
import { type Placed, ofType } from '../session/order.js';
import { type Turns, endsOf, rootOf } from '../session/turns.js';

export interface Link {
  event: Placed;
  kind: RelationKind;
  basis: RelationBasis;
  grade: Grade;
}

/** One link for each event: the first rule to claim it is the one that is cited. */
export function linksOf(evidence: Omit<Evidence, 'capabilities'>, offers: readonly Placed[], turns: Turns): Link[] {
  const { work } = evidence;
  const { activation } = work;
  const links = new Map<Placed, Link>();
  const link = (events: readonly Placed[], kind: RelationKind, basis: RelationBasis): void => {
    for (const event of events) {
      const stated = basis === 'source_link' || (basis === 'same_turn' && event.turn_id !== null);
      if (!links.has(event)) links.set(event, { event, kind, basis, grade: stated ? 'observed' : 'derived' });
    }
  };

  for (const { events, mode } of activation.signals)
    link(events, 'activation', mode === 'instruction_read' ? mode : 'source_link');
  link(activation.corroboration, 'activation', 'same_turn');
  link(ofType(rootOf(activation.turn).events, 'turn.started'), 'request', 'same_turn');
  for (const turn of work.continuations) link(ofType(turn.events, 'turn.started'), 'request', 'same_session');

  const begins = activation.signals[0]?.events[0]?.order ?? 0;
  const listing = ofType(offers, 'skills.offered').filter(
    (offer) => offer.order < begins && offer.fact.skills.some((skill) => skill.name === activation.skill),
  );
  link(listing.slice(-1), 'discovery', 'same_session');

  const { actions } = work;
  for (const each of actions)
    if (filesUsed(work.definition, each, true).length > 0) link(each.call.events, 'resource', each.basis);
  for (const each of actions)
    if (each.writes.length > 0 && didWrite(each.call, each.step)) link(each.call.events, 'artifact', each.basis);
  for (const { call, basis } of actions) link(call.events, 'scope', basis);
  const threads = new Set([activation.turn, ...actions.map((action) => turns.of(action.call.first))]);
  for (const turn of threads)
    link(ofType(turn.events, 'thread.started'), 'parent', turn.spawn ? 'source_link' : 'inherited');

  link(evidence.inspections, 'artifact', 'declared');
  if (isLoaded(activation)) link(endsOf(closingTurn(work)), 'outcome', 'same_turn');
  link(evidence.verifications, 'outcome', 'source_link');
  return [...links.values()].sort((a, b) => a.event.order - b.event.order);
}
