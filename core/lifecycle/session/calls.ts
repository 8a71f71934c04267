// Merges the channels' reports of each tool call, and derives the outcome of each of its steps.
import type { FactOf, SkillCopy, Step, Subagent } from '../../model/facts.js';
import { allOf, firstOf, groupBy } from '../../util/lists.js';
import { CALL_STATUSES, type CallStatus } from '../../model/vocabulary.js';
import { isReportedUnentered, isReportedUnreadable } from '../../shell/missing-files.js';
import { type OrderedEvent, channelRank, ofType } from './order.js';

type CallEvent = OrderedEvent<FactOf<'tool.started' | 'tool.completed'>>;

export interface Call {
  id: string;
  /** The earliest event, which gives the call's position in the session. */
  first: CallEvent;
  /** The event that its steps were taken from. */
  cited: CallEvent;
  events: CallEvent[];
  tool: string | undefined;
  steps: readonly Step[];
  /** The skill that the source itself links the call to. */
  skill: string | undefined;
  cwdAssumed: boolean;
  /** No channel showed its arguments. */
  opaque: boolean;
  completed: OrderedEvent<FactOf<'tool.completed'>> | undefined;
  status: CallStatus;
  exitCode: number | null;
  unreadable: string[];
  fingerprint: string | undefined;
  copy: SkillCopy | undefined;
  childThread: string | undefined;
  subagent: Subagent | undefined;
  question: boolean;
  todo: FactOf<'tool.started'>['todo'];
  refused: boolean;
  summaries: NonNullable<FactOf<'tool.completed'>['summaries']>;
}

/** A known directory beats an assumed one, and the start beats the end, by which the directory may have changed. */
const byTrust = (a: CallEvent, b: CallEvent): number =>
  Number(a.fact.cwd_assumed ?? false) - Number(b.fact.cwd_assumed ?? false) ||
  Number(a.fact.type === 'tool.completed') - Number(b.fact.type === 'tool.completed') ||
  channelRank(a) - channelRank(b) ||
  a.order - b.order;

function mergeCall(id: string, events: CallEvent[]): Call {
  const first = events[0] as CallEvent;
  const trusted = events.toSorted(byTrust);
  const cited = trusted.find((event) => event.fact.steps?.length) ?? first;
  const ends = ofType(events, 'tool.completed');
  // The worst status wins, since some channels cannot see a failure. The exception is a status derived from the wording
  // of an output, which yields to one that the agent stated.
  const stated = ends.filter((end) => end.grade === 'observed' && end.fact.status !== 'unknown');
  const reports = stated.length > 0 ? stated : ends;
  const status = CALL_STATUSES.find((worst) => reports.some((end) => end.fact.status === worst)) ?? 'unknown';
  return {
    id,
    first,
    cited,
    events,
    tool: firstOf(trusted, (event) => event.fact.tool),
    steps: cited.fact.steps ?? [],
    skill: firstOf(trusted, (event) => event.fact.skill),
    cwdAssumed: cited.fact.cwd_assumed ?? false,
    opaque: events.some((event) => event.fact.opaque) && !events.some((event) => event.fact.tool && !event.fact.opaque),
    completed: ends.at(-1),
    status,
    exitCode: firstOf(ends, (end) => (end.fact.status === status ? end.fact.exit_code : undefined)) ?? null,
    unreadable: allOf(ends, (end) => end.fact.unreadable),
    fingerprint: firstOf(ends, (end) => end.fact.fingerprint),
    copy: firstOf(ends, (end) => end.fact.copy),
    childThread: firstOf(ends, (end) => end.fact.child_thread_id),
    // A channel that hides the call's description knows less of the subagent's role.
    subagent:
      firstOf(trusted, ({ fact }) => (fact.subagent?.role === 'other' ? undefined : fact.subagent)) ??
      firstOf(trusted, ({ fact }) => fact.subagent),
    question: events.some(({ fact }) => fact.question),
    todo: events.some(({ fact }) => fact.todo === 'completed') ? 'completed' : firstOf(events, ({ fact }) => fact.todo),
    refused: status === 'denied' && ends.some(({ fact }) => fact.refused),
    summaries: allOf(ends, (end) => end.fact.summaries),
  };
}

/** The calls in the order in which they began. */
export function mergeCalls(events: readonly OrderedEvent[]): Call[] {
  const byCall = groupBy(ofType(events, 'tool.started', 'tool.completed'), (event) => event.call_id ?? event.id);
  return [...byCall].map(([id, group]) => mergeCall(id, group));
}

export interface StepOutcome {
  status: CallStatus;
  exitCode: number | null;
  /** The command line itself hides the result, as opposed to a channel that cannot see it. */
  masked: boolean;
  /** Read from a runner's summary line. */
  derived?: boolean;
}

/** Whether a `cd` before the step failed. The step then never ran, and the line's exit code is not its own. */
export const skippedAfterFailedCd = (call: Call, step: Step): boolean =>
  step.entered?.some((folder) => isReportedUnentered(folder, call.unreadable)) ?? false;

export const wasExecuted = (call: Call, step: Step): boolean =>
  call.status !== 'denied' && !skippedAfterFailedCd(call, step);

const summariesOf = (call: Call, { purpose }: Step): Call['summaries'] =>
  call.summaries.filter((summary) => purpose === 'check' || summary.purpose === purpose);

export function outcomeOf(call: Call, step: Step): StepOutcome {
  if (call.status === 'denied') return { status: 'denied', exitCode: null, masked: false };
  const masked = step.exit === 'masked' || (step.exit === 'shared' && call.status === 'failed');
  const summaries = masked || call.status === 'unknown' ? summariesOf(call, step) : [];
  if (summaries.length > 0)
    return {
      status: summaries.every(({ passed }) => passed) ? 'ok' : 'failed',
      exitCode: null,
      masked: false,
      derived: true,
    };
  if (masked) return { status: 'unknown', exitCode: null, masked };
  const hasCode = (step.program ?? step.script) && !(step.exit === 'relayed' && call.status === 'failed');
  return { status: call.status, exitCode: hasCode ? call.exitCode : null, masked };
}

export function readStatus(call: Call, step: Step, path: string): CallStatus {
  if (call.status === 'denied') return 'denied';
  if (isReportedUnreadable(path, call.unreadable) || skippedAfterFailedCd(call, step)) return 'failed';
  const { status } = outcomeOf(call, step);
  // `cat a b` fails if either is missing, and `cat a | head` succeeds unless the output says otherwise.
  if (status === 'failed' && (step.reads?.length ?? 0) > 1) return call.unreadable.length > 0 ? 'ok' : 'unknown';
  return status === 'unknown' && call.status === 'ok' && !step.guarded ? 'ok' : status;
}

export function didWrite(call: Call, step: Step): boolean {
  if (!call.completed || !wasExecuted(call, step)) return false;
  if (call.status !== 'failed') return true;
  // A script's redirect makes the file even when the script fails. A failed `cp` or edit makes none.
  return step.exit === undefined ? step.script !== undefined : !step.guarded;
}
