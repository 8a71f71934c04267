// The part of a session from which the engine reaches the same run. Turns that the run never touched stay out.
import type { Event } from '../model/event.js';
import { groupBy } from '../util/lists.js';
import type { RunDetail } from '../model/run-detail.js';
import { fuseCalls } from './session/calls.js';
import { type Placed, ofType, place } from './session/order.js';
import { isAfterword } from './reconstruct.js';
import { type Turn, arrangeTurns, rootOf } from './session/turns.js';

/** Arranges the session once. The function that it returns gives each run's events, in order. */
export function excerptsOf(session: readonly Event[]): (run: RunDetail) => Event[] {
  const stored = new Map(session.map((event) => [event.id, event]));
  const placed = place(session);
  const byId = new Map(placed.map((event) => [event.id, event]));
  const events = placed.filter((event) => !isAfterword(event));
  const turns = arrangeTurns(events, fuseCalls(events));
  const families = groupBy(turns.all, rootOf);
  // A turn that has no end of its own is known to be over by the start of the next.
  const followers = new Map<Turn, Placed[]>();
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
    const inTurns = cited.filter((event) => !isAfterword(event) && event.fact.type !== 'skills.offered');
    const touched = [...new Set(inTurns.map((event) => rootOf(turns.of(event))))].flatMap(
      (root) => families.get(root) ?? [],
    );
    const around = touched.flatMap((turn) => [...turn.events, ...(followers.get(turn) ?? [])]);
    return [...new Set([...frame, ...cited, ...around])]
      .sort((a, b) => a.order - b.order)
      .map((event) => stored.get(event.id) as Event);
  };
}
