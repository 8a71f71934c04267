// Replaces the provisional ids of calls, threads and turns with the ids that other channels give the same things.
import { isProvisional } from '../../model/ids.js';
import { CHANNELS } from '../../model/vocabulary.js';
import { firstOf, groupBy } from '../../util/lists.js';
import type { OrderedEvent } from './order.js';
import { type CallReport, callReports, pairCalls } from './pair-calls.js';

/** An agent may report a typed skill's load just before the prompt that named it. */
const TYPED_LOAD_MS = 3000;

export const hasProvisionalId = ({ call_id, turn_id, thread_id }: OrderedEvent): boolean =>
  isProvisional(call_id) || isProvisional(turn_id) || isProvisional(thread_id);

const isPrompt = ({ fact, thread_id }: OrderedEvent): boolean => fact.type === 'turn.started' && thread_id === null;

/** Events that lie clearly between two prompts. */
const isLandmark = ({ fact, thread_id }: OrderedEvent): boolean =>
  thread_id === null && /^(turn|tool|model)\./.test(fact.type);

function markAsTyped({ events }: CallReport): void {
  for (const event of events) if ('mode' in event.fact) event.fact = { ...event.fact, mode: 'user' };
}

function joinCalls(own: readonly OrderedEvent[], twins: ReadonlyMap<CallReport, CallReport>): void {
  const threads = new Map<string | null, string | null>();
  for (const [report, twin] of twins) {
    const named = (report.events[0] as OrderedEvent).thread_id;
    const thread_id = firstOf(twin.events, (event) => event.thread_id) ?? (isProvisional(named) ? null : named);
    const turn_id = firstOf(twin.events, (event) => event.turn_id) ?? null;
    if (named !== null) threads.set(named, thread_id);
    // The twin gives the call its place, or a report that is dated early would come before the response that made it.
    for (const event of report.events)
      Object.assign(event, { call_id: twin.id, thread_id, turn_id, at: Math.max(event.at, twin.from + 1) });
    if (twin.events.some(({ fact }) => 'mode' in fact && fact.mode === 'user')) markAsTyped(report);
  }
  for (const event of own) if (threads.has(event.thread_id)) event.thread_id = threads.get(event.thread_id) ?? null;
}

/** The turn that other channels show as under way at a time, as when the user sends a prompt in the middle of one. */
function turnAround(at: number, others: readonly OrderedEvent[]): string | null {
  const inTurns = others.filter(({ thread_id, turn_id }) => thread_id === null && turn_id !== null);
  const next = inTurns.findIndex((event) => event.at > at);
  const turn = inTurns[next - 1]?.turn_id ?? null;
  return inTurns[next]?.turn_id === turn ? turn : null;
}

/**
 * Gives the turn that each provisional one stands for. A prompt's twin is the nearest one of another channel, between
 * the events that come before and after it in its own.
 */
function pairPrompts(own: readonly OrderedEvent[], others: readonly OrderedEvent[]): Map<string | null, string | null> {
  const prompts = new Set(others.filter(isPrompt));
  const landmarks = own.filter(isLandmark);
  const turns = new Map<string | null, string | null>();
  for (const [at, prompt] of landmarks.entries()) {
    if (!isPrompt(prompt)) continue;
    const [from, to] = [landmarks[at - 1]?.at ?? -Infinity, landmarks[at + 1]?.at ?? Infinity];
    const [twin] = [...prompts]
      .filter((other) => from <= other.at && other.at <= to)
      .sort((a, b) => Math.abs(a.at - prompt.at) - Math.abs(b.at - prompt.at));
    turns.set(prompt.turn_id, twin?.turn_id ?? turnAround(prompt.at, others) ?? prompt.turn_id);
    if (!twin) continue;
    for (const other of prompts) if (other.turn_id === twin.turn_id) prompts.delete(other);
    // A live channel may have the prompt as the agent expanded it, and not as it was typed.
    prompt.fact = Object.assign({}, prompt.fact, twin.fact);
  }
  return turns;
}

function joinTypedLoads(own: readonly OrderedEvent[], unpaired: readonly CallReport[]): void {
  for (const load of unpaired.filter(({ tool, events }) => tool === undefined && events[0]?.thread_id === null)) {
    const next = own.find((event) => event.at > load.to && isLandmark(event));
    if (!next || !isPrompt(next) || next.at - load.to > TYPED_LOAD_MS) continue;
    for (const event of load.events) event.turn_id = next.turn_id;
    markAsTyped(load);
  }
}

/** Puts what is left in the turn that began last, so that a report of a turn's end meets the other channels' reports. */
function fillTurns(ordered: readonly OrderedEvent[], own: ReadonlySet<OrderedEvent>): void {
  const begun = new Set<string>();
  let current: string | null = null;
  for (const event of ordered) {
    const { thread_id, turn_id, fact } = event;
    if (thread_id !== null) continue;
    if (turn_id !== null && !begun.has(turn_id)) begun.add((current = turn_id));
    if (own.has(event) && !fact.type.startsWith('session.')) event.turn_id ??= current;
  }
}

/** `ordered` is in order of time. Its events' ids and times are changed. What no other channel saw stays provisional. */
export function resolveProvisionalIds(ordered: readonly OrderedEvent[]): void {
  const provisional = groupBy(ordered.filter(hasProvisionalId), ({ adapter }) => adapter);
  const rankOf = (adapter: string): number => CHANNELS.indexOf(provisional.get(adapter)?.[0]?.channel ?? 'hook');
  // Telemetry goes before hooks, as it tells when a call began.
  const pending = new Set([...provisional.keys()].sort((a, b) => rankOf(b) - rankOf(a)));
  for (const adapter of pending) {
    const own = ordered.filter((event) => event.adapter === adapter);
    const others = ordered.filter((event) => !pending.has(event.adapter));
    pending.delete(adapter);
    const reports = callReports(own);
    const twins = pairCalls(reports, callReports(others));
    joinCalls(own, twins);
    const turns = pairPrompts(own, others);
    // A verification that was added to a run names the turn as it was known then.
    for (const event of ordered) event.turn_id = turns.get(event.turn_id) ?? event.turn_id;
    joinTypedLoads(
      own,
      reports.filter((report) => !twins.has(report)),
    );
    const resolved = ordered.filter((event) => !pending.has(event.adapter));
    fillTurns(resolved, new Set(own));
  }
}
