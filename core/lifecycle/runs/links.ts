// Links a run to its events. Each link has its own basis and grade.
import type { RelationBasis, RelationKind } from '../../model/run.js';
import type { Grade } from '../../model/vocabulary.js';
import { isLoaded } from './activations.js';
import { didWrite } from '../session/calls.js';
import type { Evidence } from '../checks/evidence.js';
import { filesUsed } from '../checks/matching.js';
import { type OrderedEvent, ofType } from '../session/order.js';
import { type Turns, endsOf, rootOf } from '../session/turns.js';
import { closingTurn } from './run-draft.js';

export interface Link {
  event: OrderedEvent;
  kind: RelationKind;
  basis: RelationBasis;
  grade: Grade;
}

/** One link for each event, from the first rule that matches it. */
export function linksOf(
  evidence: Omit<Evidence, 'capabilities' | 'processFacts'>,
  offers: readonly OrderedEvent[],
  turns: Turns,
): Link[] {
  const { run } = evidence;
  const { activation } = run;
  const links = new Map<OrderedEvent, Link>();
  const link = (events: readonly OrderedEvent[], kind: RelationKind, basis: RelationBasis): void => {
    for (const event of events) {
      const stated = basis === 'source_link' || (basis === 'same_turn' && event.turn_id !== null);
      if (!links.has(event)) links.set(event, { event, kind, basis, grade: stated ? 'observed' : 'derived' });
    }
  };

  for (const { events, mode } of activation.signals)
    link(events, 'activation', mode === 'instruction_read' ? mode : 'source_link');
  link(activation.corroboration, 'activation', 'same_turn');
  link(ofType(rootOf(activation.turn).events, 'turn.started'), 'request', 'same_turn');
  for (const turn of run.continuations) link(ofType(turn.events, 'turn.started'), 'request', 'same_session');

  const begins = activation.signals[0]?.events[0]?.order ?? 0;
  const listing = ofType(offers, 'skills.offered').filter(
    (offer) => offer.order < begins && offer.fact.skills.some((skill) => skill.name === activation.skill),
  );
  link(listing.slice(-1), 'discovery', 'same_session');

  const { actions } = run;
  for (const each of actions)
    if (filesUsed(run.definition, each, true).length > 0) link(each.call.events, 'resource', each.basis);
  for (const each of actions)
    if (each.writes.length > 0 && didWrite(each.call, each.step)) link(each.call.events, 'artifact', each.basis);
  for (const { call, basis } of actions) link(call.events, 'scope', basis);
  link(
    run.loads.map(({ event }) => event),
    'scope',
    'active_scope',
  );
  const closing = closingTurn(run);
  for (const turn of [activation.turn, ...run.continuations])
    if (turn !== closing && turn.thread === null) link(endsOf(turn), 'scope', 'same_turn');
  const threads = new Set([activation.turn, ...actions.map((action) => turns.of(action.call.first))]);
  for (const turn of threads)
    link(ofType(turn.events, 'thread.started'), 'parent', turn.spawn ? 'source_link' : 'inherited');

  link(evidence.inspections, 'artifact', 'declared');
  if (isLoaded(activation) && !run.handedOn) link(endsOf(closing), 'outcome', 'same_turn');
  link(evidence.verifications, 'outcome', 'source_link');
  return [...links.values()].sort((a, b) => a.event.order - b.event.order);
}
