// Cuts a session wherever nothing ties what follows to what came before: no turn, subagent, call or response.
import type { Placed } from '../session/order.js';
import { isAfterword } from '../reconstruct.js';
import { type Turn, type Turns, rootOf } from '../session/turns.js';

/** Every id by which the engine may join this event to another. A subagent can be named after its call. */
export function tiesOf(event: Placed, turns: Turns): string[] {
  const { fact } = event;
  const ties: string[] = [];
  const add = (kind: string, id: string | null | undefined): void => {
    if (id != null) ties.push(kind + id);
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
  if (event.turn_id === null && !isAfterword(event)) add('t', turns.of(event).id || null);
  return ties;
}

/** Whether it begins a turn of the main thread, whatever came before it. */
export const opensTurn = (event: Placed, turns: Turns): boolean =>
  event.thread_id === null &&
  event.call_id === null &&
  !isAfterword(event) &&
  (event.turn_id !== null || event.fact.type === 'turn.started') &&
  turns.of(event).begins === event.order;

/** In order. Most are one turn with its subagents. */
export function passagesOf(placed: readonly Placed[], turns: Turns): Placed[][] {
  const firstSeen = new Map<string | Turn, number>();
  const starts = [0];
  for (const event of placed) {
    if (event.order > 0 && opensTurn(event, turns)) starts.push(event.order);
    for (const tie of [...tiesOf(event, turns), ...(isAfterword(event) ? [] : [rootOf(turns.of(event))])]) {
      const first = firstSeen.get(tie);
      if (first === undefined) firstSeen.set(tie, event.order);
      else while ((starts.at(-1) as number) > first) starts.pop();
    }
  }
  return starts.map((start, at) => placed.slice(start, starts[at + 1]));
}
