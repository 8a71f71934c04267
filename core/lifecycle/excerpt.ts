// Selects the events that are enough to reconstruct one run. Turns that the run never touched are left out.
import type { Event } from '../model/event.js';
import { groupBy } from '../util/lists.js';
import { type Call, mergeCalls } from './session/calls.js';
import { type OrderedEvent, ofType, orderDistinct } from './session/order.js';
import { isPostRunEvent } from './reconstruct.js';
import { type Turn, arrangeTurns, rootOf } from './session/turns.js';

/** Only the calls that start a subagent shape the tree of turns, and merging all of a long session's takes much memory. */
function spawningCalls(events: readonly OrderedEvent[]): Call[] {
  const ids = new Set<string>();
  for (const { fact, thread_id, call_id, id } of events) {
    if (thread_id !== null) ids.add(thread_id);
    if (fact.type === 'tool.completed' && fact.child_thread_id !== undefined) ids.add(call_id ?? id);
  }
  return mergeCalls(events.filter(({ call_id, id }) => ids.has(call_id ?? id)));
}

/** Orders the session once, and returns a function from the ids of a run's links to its excerpt. `stored` gives an event by id. */
export function excerptsOf(
  session: readonly Event[],
  stored: (id: string) => Event,
): (cited: ReadonlySet<string>) => Event[] {
  const ordered = orderDistinct(session);
  const events = ordered.filter((event) => !isPostRunEvent(event));
  const turns = arrangeTurns(events, spawningCalls(events));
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

  return (cited) => {
    const isKept = new Uint8Array(ordered.length);
    const keep = ({ order }: OrderedEvent): void => void (isKept[order] = 1);
    const roots = new Set<Turn>();
    for (const event of ordered) {
      if (!cited.has(event.id)) continue;
      keep(event);
      if (!isPostRunEvent(event) && event.fact.type !== 'skills.offered') roots.add(rootOf(turns.of(event)));
    }
    for (const turn of [...roots].flatMap((root) => families.get(root) ?? [])) {
      turn.events.forEach(keep);
      followers.get(turn)?.forEach(keep);
    }
    frame.forEach(keep);
    return ordered.filter(({ order }) => isKept[order]).map(({ id }) => stored(id));
  };
}
