// Arranges a session as a tree of turns: the main thread's, and below them those of the subagents that they started.
import type { Ending } from '../../model/facts.js';
import { firstOf, groupBy } from '../../util/lists.js';
import type { Call } from './calls.js';
import { type OrderedEvent, ofType } from './order.js';

export interface Turn {
  /** Null on the main thread. */
  thread: string | null;
  /** Empty where the channel has no turns, as in some agents' subagents. */
  id: string;
  /** The order of its first event. */
  begins: number;
  events: OrderedEvent[];
  calls: Call[];
  parent: Turn | undefined;
  spawn: Call | undefined;
  /** Whether its thread has gone on to another turn, or its session has ended. */
  over: boolean;
}

export interface Turns {
  all: Turn[];
  of(event: OrderedEvent): Turn;
}

export const rootOf = (turn: Turn): Turn => (turn.parent ? rootOf(turn.parent) : turn);

export const lineageOf = (turn: Turn): Turn[] => (turn.parent ? [turn, ...lineageOf(turn.parent)] : [turn]);

export const commandOf = (turn: Turn): string | undefined =>
  firstOf(ofType(turn.events, 'turn.started'), (event) => event.fact.command);

/** Some channels put no turn id on a request. It takes the next one in its thread, unless another request comes first. */
function borrowTurnIds(events: readonly OrderedEvent[]): Map<OrderedEvent, string> {
  const borrowed = new Map<OrderedEvent, string>();
  if (ofType(events, 'turn.started').every((event) => event.turn_id !== null)) return borrowed;
  const waiting = new Map<string | null, OrderedEvent>();
  const began = new Map<string, number>();
  for (const { call_id, id, order } of ofType(events, 'tool.started', 'tool.completed').reverse())
    began.set(call_id ?? id, order);
  for (const event of events) {
    const request = waiting.get(event.thread_id);
    if (event.turn_id === null) {
      if (event.fact.type === 'turn.started') waiting.set(event.thread_id, event);
    } else if (request && (began.get(event.call_id ?? '') ?? Infinity) > request.order) {
      borrowed.set(request, event.turn_id);
      waiting.delete(event.thread_id);
    }
  }
  return borrowed;
}

export function arrangeTurns(events: readonly OrderedEvent[], calls: readonly Call[]): Turns {
  const threads = new Map<string | null, { turns: Map<string, Turn>; current: string }>();
  const turnByOrder: Turn[] = [];
  const turnOfCall = new Map<string, string>();
  for (const { call_id, turn_id } of events)
    if (call_id && turn_id && !turnOfCall.has(call_id)) turnOfCall.set(call_id, turn_id);
  const named = ofType(events, 'turn.started').some((event) => event.turn_id !== null);
  const borrowed = borrowTurnIds(events);

  for (const event of events) {
    const thread = threads.get(event.thread_id) ?? { turns: new Map<string, Turn>(), current: '' };
    threads.set(event.thread_id, thread);
    // Where no channel has turn ids, each request opens a turn of its own.
    const opened = !named && event.fact.type === 'turn.started' ? event.id : undefined;
    const id = turnOfCall.get(event.call_id ?? '') ?? event.turn_id ?? borrowed.get(event) ?? opened ?? thread.current;
    let turn = thread.turns.get(id);
    if (!turn) {
      turn = {
        thread: event.thread_id,
        id,
        begins: event.order,
        events: [],
        calls: [],
        parent: undefined,
        spawn: undefined,
        over: false,
      };
      thread.turns.set(id, turn);
      thread.current = id;
    }
    turn.events.push(event);
    turnByOrder[event.order] = turn;
  }

  const of = (event: OrderedEvent): Turn => turnByOrder[event.order] as Turn;
  for (const call of calls) of(call.first).calls.push(call);
  const byThread = new Map([...threads].map(([id, thread]) => [id, [...thread.turns.values()]]));
  const closed = ofType(events, 'session.ended').at(-1)?.order ?? -1;
  for (const turns of byThread.values()) {
    for (const turn of turns) turn.over = turn !== turns.at(-1) || closed > turn.begins;
  }
  linkSubagents(byThread, events, calls, of);
  return { all: [...byThread.values()].flat().sort((a, b) => a.begins - b.begins), of };
}

function linkSubagents(
  byThread: ReadonlyMap<string | null, Turn[]>,
  events: readonly OrderedEvent[],
  calls: readonly Call[],
  turnOf: (event: OrderedEvent) => Turn,
): void {
  const starts = groupBy(ofType(events, 'thread.started'), (event) => event.thread_id);
  const spawns = groupBy(calls, (call) => call.childThread);
  const callsById = new Map(calls.map((call) => [call.id, call]));
  for (const [thread, turns] of byThread) {
    if (thread === null) continue;
    const told = starts.get(thread) ?? [];
    // Some channels name a subagent after the call that started it.
    const spawn = spawns.get(thread)?.[0] ?? callsById.get(thread);
    const parentThread = spawn ? spawn.first.thread_id : firstOf(told, (event) => event.fact.parent_thread_id);
    const candidates = byThread.get(parentThread ?? null) ?? byThread.get(null) ?? [];
    const parentTurnId = firstOf(told, (event) => event.fact.parent_turn_id);
    const stated = spawn ? turnOf(spawn.first) : candidates.find((turn) => turn.id === parentTurnId);
    for (const turn of turns) {
      const parent = (turn === turns[0] && stated) || candidates.findLast((other) => other.begins < turn.begins);
      // A subagent's parent began before it, which also rules out a loop in damaged evidence.
      if (parent && (parent.thread === null || parent.begins < turn.begins)) turn.parent = parent;
      if (turn === turns[0]) turn.spawn = spawn;
    }
  }
}

const WORST_FIRST: readonly Ending[] = ['failed', 'interrupted', 'completed'];

/** The turn's valid end events. Work after a stop, or an answer after a model's error, means that the turn went on. */
export function endsOf(turn: Turn): ReturnType<typeof ofType<'turn.ended'>> {
  const wasAnswered = ({ channel, order }: OrderedEvent): boolean =>
    ofType(turn.events, 'model.responded').some(
      (each) => each.channel === channel && each.order > order && (each.fact.output_tokens ?? 0) > 0,
    );
  return ofType(turn.events, 'turn.ended').filter(
    (end) => end.order > (turn.calls.at(-1)?.first.order ?? -1) && !(end.fact.status === 'failed' && wasAnswered(end)),
  );
}

/** The end of a turn whose last message asks the user something. Only each adapter's last end event counts. */
export function closingQuestion(turn: Turn): OrderedEvent | undefined {
  const lasts = [...groupBy(endsOf(turn), (end) => end.adapter).values()].flatMap((ends) => ends.slice(-1));
  return lasts.some(({ fact }) => fact.status !== 'completed') ? undefined : lasts.find(({ fact }) => fact.question);
}

/** Where no call names the subagent, it has returned when the call within which it worked has. */
const callerOf = ({ spawn, parent, begins, events }: Turn): Call | undefined =>
  spawn ??
  parent?.calls.findLast(
    ({ first, completed }) => first.order < begins && (completed?.order ?? -1) > (events.at(-1)?.order ?? 0),
  );

export function endingOf(turn: Turn): Ending | 'open' {
  const ends = endsOf(turn);
  const told = WORST_FIRST.find((status) => ends.some((end) => end.fact.status === status));
  if (told) return told;
  const caller = callerOf(turn);
  const returned = caller?.completed;
  if (returned && returned.fact.status !== 'unknown' && returned.order > (turn.calls.at(-1)?.first.order ?? Infinity)) {
    return caller.status === 'ok' ? 'completed' : 'interrupted';
  }
  return turn.over ? 'interrupted' : 'open';
}
