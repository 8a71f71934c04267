// Sorts the events of all channels into one order that does not depend on how they arrived.
import type { Event } from '../../model/event.js';
import type { Fact, FactOf, FactType } from '../../model/facts.js';
import { groupBy } from '../../util/lists.js';
import { CHANNELS } from '../../model/vocabulary.js';
import { hasProvisionalId, resolveProvisionalIds } from './provisional-ids.js';
import { closeSpans, spanOf } from './spans.js';

export interface OrderedEvent<F extends Fact = Fact> extends Event<F> {
  /** The best known time, which may be another channel's. */
  at: number;
  order: number;
}

export const ofType = <Type extends FactType>(
  events: readonly OrderedEvent[],
  ...types: Type[]
): OrderedEvent<FactOf<Type>>[] =>
  events.filter((event): event is OrderedEvent<FactOf<Type>> => (types as FactType[]).includes(event.fact.type));

export const hasClock = (event: Event): boolean => event.time_source !== 'file';

export const channelRank = (event: Event): number => CHANNELS.indexOf(event.channel);

/** One record can yield several events. This is the order in which they happen. */
const WITHIN_A_RECORD: Partial<Record<FactType, number>> = {
  'session.started': -5,
  'thread.started': -4,
  'turn.started': -3,
  'skills.offered': -2,
  'model.responded': -1,
  'tool.completed': 1,
  'instruction.loaded': 2,
  'turn.ended': 3,
  'session.ended': 4,
};

/** Spans are written in any order, so their place in a file says nothing. */
const tieBreak = (event: Event): number => {
  const span = spanOf(event);
  return span ? (span.nanos ?? 0) : event.position;
};

function compare(a: OrderedEvent, b: OrderedEvent): number {
  return (
    a.at - b.at ||
    Number(hasClock(b)) - Number(hasClock(a)) ||
    a.time - b.time ||
    channelRank(a) - channelRank(b) ||
    tieBreak(a) - tieBreak(b) ||
    (WITHIN_A_RECORD[a.fact.type] ?? 0) - (WITHIN_A_RECORD[b.fact.type] ?? 0) ||
    (a.id < b.id ? -1 : 1)
  );
}

/** A key that is equal for the events of different channels that report the same occurrence. */
export function occurrenceKey(event: Event): string {
  const { fact } = event;
  const subject = event.call_id ?? `${event.thread_id}\0${event.turn_id}\0${'skill' in fact ? fact.skill : ''}`;
  return `${fact.type}\0${subject}`;
}

/** A log without a clock still has an order. Each event takes the time at which another channel saw it or its neighbour. */
function borrowClocks(events: readonly OrderedEvent[]): void {
  const clock = new Map<string, number>();
  for (const event of events.filter(hasClock)) {
    const key = occurrenceKey(event);
    const pick = event.fact.type.endsWith('.ended') ? Math.max : Math.min;
    clock.set(key, pick(event.time, clock.get(key) ?? event.time));
  }
  const clockless = events.filter((event) => !hasClock(event)).sort(compare);
  for (const log of groupBy(clockless, (event) => event.adapter).values()) {
    const anchors = log.map((event) =>
      (event.call_id ?? event.turn_id) ? clock.get(occurrenceKey(event)) : undefined,
    );
    let last = anchors.find((time) => time !== undefined);
    for (const [at, event] of log.entries()) {
      last = anchors[at] ?? last;
      event.at = last ?? event.time;
    }
  }
}

/** A channel may report a subagent's call as the main thread's. The channel that names the subagent wins. */
function assignThreads(events: readonly OrderedEvent[]): void {
  const reports = ofType(events, 'tool.started', 'tool.completed').filter((event) => event.call_id !== null);
  const threads = new Map<string | null, string>();
  for (const { call_id, thread_id } of reports) if (thread_id !== null) threads.set(call_id, thread_id);
  for (const event of reports) {
    const thread = event.thread_id === null ? threads.get(event.call_id) : undefined;
    if (thread !== undefined) Object.assign(event, { thread_id: thread, turn_id: null });
  }
}

/** Lists each field, since a spread that adds fields is many times slower, and this runs for every event. */
const unordered = (event: Event): OrderedEvent => ({
  id: event.id,
  fact: event.fact,
  agent: event.agent,
  agent_version: event.agent_version,
  session_id: event.session_id,
  thread_id: event.thread_id,
  turn_id: event.turn_id,
  call_id: event.call_id,
  project: event.project,
  time: event.time,
  time_source: event.time_source,
  position: event.position,
  grade: event.grade,
  channel: event.channel,
  adapter: event.adapter,
  adapter_version: event.adapter_version,
  replayed: event.replayed,
  at: event.time,
  order: 0,
});

export function orderEvents(events: readonly Event[]): OrderedEvent[] {
  const byId = new Map<string, OrderedEvent>();
  for (const event of events) {
    const copy = unordered(event);
    const other = byId.get(event.id);
    if (!other || compare(copy, other) < 0) byId.set(event.id, copy);
  }
  return inOrder([...byId.values()]);
}

/** As `orderEvents`, for events that are known to have no copies among them. It needs less memory. */
export const orderDistinct = (events: readonly Event[]): OrderedEvent[] => inOrder(events.map(unordered));

function inOrder(ordered: OrderedEvent[]): OrderedEvent[] {
  closeSpans(ordered);
  if (ordered.some(hasClock) && !ordered.every(hasClock)) borrowClocks(ordered);
  ordered.sort(compare);
  if (ordered.some(hasProvisionalId)) {
    resolveProvisionalIds(ordered);
    ordered.sort(compare);
  }
  assignThreads(ordered);
  for (const [order, event] of ordered.entries()) event.order = order;
  return ordered;
}
