// Splits a session into segments that share no turn, subagent, call or response. resume.ts cuts only between them.
import type { OrderedEvent } from '../session/order.js';
import { isPostRunEvent } from '../reconstruct.js';
import { type Turn, type Turns, rootOf } from '../session/turns.js';

/** Every id by which the engine may join this event to another. A subagent can be named after its call. */
export function joinKeysOf(event: OrderedEvent, turns: Turns): string[] {
  const { fact } = event;
  const joinKeys: string[] = [];
  const add = (kind: string, id: string | null | undefined): void => {
    if (id != null) joinKeys.push(kind + id);
  };
  add('c', event.call_id);
  add('c', event.thread_id);
  add('t', event.turn_id);
  if (fact.type === 'tool.completed') add('c', fact.child_thread_id);
  if (fact.type === 'model.responded') add('r', fact.response_id);
  if (fact.type === 'thread.started') {
    add('c', fact.parent_thread_id);
    add('t', fact.parent_turn_id);
  }
  if (event.turn_id === null && !isPostRunEvent(event)) add('t', turns.of(event).id || null);
  return joinKeys;
}

/** Whether the event begins a turn of the main thread, regardless of earlier events. */
export const opensTurn = (event: OrderedEvent, turns: Turns): boolean =>
  event.thread_id === null &&
  event.call_id === null &&
  !isPostRunEvent(event) &&
  (event.turn_id !== null || event.fact.type === 'turn.started') &&
  turns.of(event).begins === event.order;

/** The segments in order. Most are one turn with its subagents. */
export function segmentsOf(ordered: readonly OrderedEvent[], turns: Turns): OrderedEvent[][] {
  const firstSeen = new Map<string | Turn, number>();
  const starts = [0];
  for (const event of ordered) {
    if (event.order > 0 && opensTurn(event, turns)) starts.push(event.order);
    for (const key of [...joinKeysOf(event, turns), ...(isPostRunEvent(event) ? [] : [rootOf(turns.of(event))])]) {
      const first = firstSeen.get(key);
      if (first === undefined) firstSeen.set(key, event.order);
      else while ((starts.at(-1) as number) > first) starts.pop();
    }
  }
  return starts.map((start, at) => ordered.slice(start, starts[at + 1]));
}
