// Selects the events that are enough to reconstruct one run. Turns that the run never touched are left out.
import type { Event } from '../model/event.js';
import { groupBy } from '../util/lists.js';
import type { RunDetail } from '../model/run-detail.js';
import { mergeCalls } from './session/calls.js';
import { type OrderedEvent, ofType, orderEvents } from './session/order.js';
import { isPostRunEvent } from './reconstruct.js';
import { type Turn, arrangeTurns, rootOf } from './session/turns.js';

/** Orders the session once, and returns a function that gives each run's events in order. */
export function excerptsOf(session: readonly Event[]): (run: RunDetail) => Event[] {
  const stored = new Map(session.map((event) => [event.id, event]));
  const ordered = orderEvents(session);
  const byId = new Map(ordered.map((event) => [event.id, event]));
  const events = ordered.filter((event) => !isPostRunEvent(event));
  const turns = arrangeTurns(events, mergeCalls(events));
  const families = groupBy(turns.all, rootOf);
  // A turn that has no end of its own is known to be over by the start of the next.
  const followers = new Map<Turn, OrderedEvent[]>();
  for (const thread of groupBy(turns.all, (turn) => turn.thread).values()) {
    for (const [at, turn] of thread.entries()) {
      const next = thread[at + 1]?.events ?? [];
      const starts = ofType(next, 'turn.started');
      followers.set(turn, starts.length > 0 ? starts : next.slice(0, 1));
    }
  }
  const frame = [
    ...ofType(events, 'session.started', 'session.ended'),
    events.find((event) => event.project !== null && event.channel === 'transcript') ??
      events.find((event) => event.project !== null),
  ].filter((event) => event !== undefined);

  return (run) => {
    const cited = run.timeline.flatMap((entry) => entry.evidence).flatMap(({ event_id }) => byId.get(event_id) ?? []);
    const inTurns = cited.filter((event) => !isPostRunEvent(event) && event.fact.type !== 'skills.offered');
    const touched = [...new Set(inTurns.map((event) => rootOf(turns.of(event))))].flatMap(
      (root) => families.get(root) ?? [],
    );
    const around = touched.flatMap((turn) => [...turn.events, ...(followers.get(turn) ?? [])]);
    return [...new Set([...frame, ...cited, ...around])]
      .sort((a, b) => a.order - b.order)
      .map((event) => stored.get(event.id) as Event);
  };
}
