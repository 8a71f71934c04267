// Computes when a run began and ended, and how much of that time it waited for the user.
import { unique } from '../../util/lists.js';
import type { Run } from '../../model/run.js';
import type { Link } from './links.js';
import { type OrderedEvent, hasClock } from '../session/order.js';
import { isoTime } from '../session/summary.js';
import type { Turn } from '../session/turns.js';
import type { RunDraft } from './run-draft.js';

type Timing = Pick<Run, 'started_at' | 'ended_at' | 'duration_ms' | 'working_ms' | 'waiting_ms'>;

/** A turn's last events may come with the next prompt, as when a background command reports back. */
const endOf = (turn: Turn, next: OrderedEvent): number =>
  turn.events.findLast(({ order, fact }) => order < next.order && fact.type !== 'session.ended')?.at ?? next.at;

function waitingOf(run: RunDraft): number {
  const turns = [run.activation.turn, ...run.continuations];
  const between = run.continuations.map(({ events }, at) => {
    const start = events[0] as OrderedEvent;
    // The agent starts a turn by itself when its own background work ends, and that is no wait for the user.
    return start.fact.type === 'turn.started' && start.fact.automatic ? 0 : start.at - endOf(turns[at] as Turn, start);
  });
  const questions = unique(run.actions.map(({ call }) => call)).filter((call) => call.question);
  const asking = questions.map(({ first, completed }) => (completed ?? first).at - first.at);
  return [...between, ...asking].reduce((sum, each) => sum + each, 0);
}

export function timingOf(
  run: RunDraft,
  first: OrderedEvent,
  links: readonly Link[],
  responses: readonly OrderedEvent[],
): Timing {
  const own = links
    .filter(({ kind, event }) => kind !== 'outcome' && event.channel !== 'workspace')
    .map((link) => link.event);
  const end = [...own, ...responses].reduce((latest, event) => Math.max(latest, event.at), first.at);
  const times = { started_at: isoTime(first.at), ended_at: isoTime(end) };
  if (!own.some(hasClock)) return { ...times, duration_ms: null, working_ms: null, waiting_ms: null };
  const duration = end - first.at;
  const waiting = Math.min(duration, Math.max(0, waitingOf(run)));
  return { ...times, duration_ms: duration, working_ms: duration - waiting, waiting_ms: waiting };
}
