// Turns an adapter's drafts into events, through the allow-list and the redactors. Nothing raw gets past this class.
import { RedactorFailure, Rejection, isRejection } from '../util/errors.js';
import type { Draft, Event, SessionKey } from '../model/event.js';
import { type Fields, fields, integer, list } from '../util/json.js';
import { type Origin, hasOrigin, sessionSchema } from '../model/forwarded.js';
import type { AdapterOutput } from '../plugin/adapter-reader.js';
import type { Format } from '../plugin/adapter.js';
import type { Arrival, Tally } from '../plugin/receiver.js';
import type { SessionContext } from '../store/team/forwarded-context.js';
import { type ToEvent, allowListed, eventMaker, isTime, opaqueId, projectOf } from './minimize.js';
import { Redaction } from './redaction.js';
import { admitForwardedContext } from './forwarded-context.js';

const MAX_UNKNOWN_KINDS = 50;
const KIND = /^[\w.:/-]{1,64}$/;

export const emptyTally = (): Tally => ({ records: 0, rejected: 0, blank: 0, unknown: {} });

function addUnknown(tally: Tally, kind: string, count = 1): void {
  const known = Object.hasOwn(tally.unknown, kind);
  const name = known || (Object.keys(tally.unknown).length < MAX_UNKNOWN_KINDS && !(kind in {})) ? kind : 'other';
  tally.unknown[name] = (tally.unknown[name] ?? 0) + count;
}

export function sumTallies(a: Tally, b: Tally): Tally {
  const sum = {
    records: a.records + b.records,
    rejected: a.rejected + b.rejected,
    blank: a.blank + b.blank,
    unknown: { ...a.unknown },
  };
  for (const [kind, count] of Object.entries(b.unknown)) addUnknown(sum, kind, count);
  return sum;
}

export interface Redacted {
  events: Event[];
  /** Sessions, and subagents' threads, that belong to an excluded project. */
  exclusions: SessionKey[];
  /** Only where another sri forwarded some. */
  contexts?: SessionContext[];
}

/** How far a reading has come. */
export interface ReadProgress {
  tally: Tally;
  /** The part of the tally that the adapter saw. */
  pushed: Pick<Tally, 'records' | 'rejected'>;
  /** A redactor failed on a record, which is to be read again. */
  heldBack: boolean;
  /** The adapter's state, if it may be stored. */
  state: { value: unknown } | undefined;
}

export class RecordProcessor {
  readonly tally = emptyTally();
  readonly #pushed = { records: 0, rejected: 0 };
  #heldBack = false;
  readonly #format: Format<unknown>;
  readonly #redaction: Redaction;
  readonly #toEvent: ToEvent;
  #out: Redacted = { events: [], exclusions: [] };
  #lastTime: number | undefined;

  constructor(format: Format<unknown>, redaction: Redaction) {
    this.#format = format;
    this.#redaction = redaction;
    this.#toEvent = eventMaker(format, redaction);
  }

  /** Returns the reason if the record is rejected. The reason never quotes the record. */
  admit(output: AdapterOutput, arrival: Arrival): string | undefined {
    const reason = this.#admitOutput(output, arrival);
    if (!arrival.part || reason !== undefined) this.tally.records++;
    this.#pushed.records++;
    if (reason === undefined) return undefined;
    this.tally.rejected++;
    this.#pushed.rejected++;
    return reason;
  }

  /** Counts a record that the receiver dealt with itself. */
  count(outcome: 'skipped' | 'blank' | 'rejected'): void {
    if (outcome !== 'blank') this.tally.records++;
    if (outcome !== 'skipped') this.tally[outcome]++;
  }

  /** Admits the output of `take` again, as read back from a file. Events keep their ids; `unknown` is tallied. */
  restore(redacted: unknown): string | undefined {
    const { events, exclusions, unknown } = fields(redacted);
    this.tally.records++;
    try {
      for (const [kind, count] of Object.entries(fields(unknown))) this.#countUnknown(kind, integer(count));
      for (const { agent, session_id } of list(exclusions).map(fields)) {
        if (typeof agent === 'string' && typeof session_id === 'string')
          this.#out.exclusions.push({ agent, session_id });
      }
      for (const event of list(events) as Event[]) {
        if (!/^[0-9a-f]{16}$/.test(event.id) || !isTime(event.time) || !Number.isSafeInteger(event.position))
          throw new Error();
        const admitted = this.#admit({ ...event, key: event.id } as Draft, event);
        if (admitted) admitted.id = event.id;
      }
      return undefined;
    } catch (error) {
      // The entry is sound, and its file must outlast the redactor's failure.
      if (error instanceof RedactorFailure) throw error;
      this.tally.rejected++;
      return 'not a minimized event';
    }
  }

  /** What has come out since the last call. */
  take(): Redacted {
    const out = this.#out;
    this.#out = { events: [], exclusions: [] };
    return out;
  }

  progress(state: ReadProgress['state']): ReadProgress {
    return { tally: this.tally, pushed: { ...this.#pushed }, heldBack: this.#heldBack, state };
  }

  /** A copy of the adapter's state for a checkpoint, unless something in it would have to be redacted. */
  storable(state: unknown): ReadProgress['state'] {
    try {
      const unfit = this.#heldBack || Redaction.some(state, (text) => this.#redaction.text(text) !== text);
      return unfit ? undefined : { value: structuredClone(state) };
    } catch {
      return undefined;
    }
  }

  #admitOutput({ drafts, forwarded, unknown, raw, rejected }: AdapterOutput, arrival: Arrival): string | undefined {
    const kept = this.#out.events.length;
    try {
      for (const kind of unknown) this.#countUnknown(kind);
      if (rejected !== undefined) return rejected;
      const hidden = drafts.length > 0 ? this.#redaction.wordsHiddenIn(raw) : undefined;
      for (const draft of drafts) this.#admit(draft, arrival, { hidden });
      for (const session of forwarded) this.#admitForwarded(fields(session));
      return undefined;
    } catch (error) {
      this.#out.events.length = kept;
      if (error instanceof RedactorFailure) this.#heldBack = true;
      else if (!isRejection(error)) return `the ${this.#format.name} adapter could not read it`;
      return error.message;
    }
  }

  #countUnknown(kind: unknown, count?: number): void {
    addUnknown(this.tally, typeof kind === 'string' && KIND.test(kind) ? this.#redaction.text(kind) : 'unnamed', count);
  }

  #admitForwarded({ events, grounds: context, session: named }: Fields): void {
    let session = list(events).length === 0 ? sessionSchema.safeParse(named).data : undefined;
    session &&= {
      agent: this.#redaction.text(session.agent),
      session_id: opaqueId(session.session_id, this.#redaction),
    };
    for (const sent of list(events).map(fields)) {
      if (!hasOrigin(sent) || !isTime(sent.time)) throw new Rejection('it holds a malformed event');
      session = this.#admit(sent as unknown as Draft, sent, { origin: sent }) ?? session;
    }
    if (!session || context === undefined) return;
    const body = admitForwardedContext(context, this.#redaction);
    (this.#out.contexts ??= []).push({ agent: session.agent, session_id: session.session_id, body });
  }

  #admit(
    draft: Draft,
    arrival: Arrival,
    { origin, hidden }: { origin?: Origin; hidden?: Set<string> } = {},
  ): Event | undefined {
    const redaction = this.#redaction;
    const fact = allowListed(draft.fact);
    if (!fact || !(origin ?? draft.key) || typeof draft.session_id !== 'string')
      throw new Rejection('a required field is missing or malformed');
    // Telemetry has no project, so there a path in an excluded one has to speak for the session.
    const project = projectOf(draft);
    const excluded = project ? redaction.excludes(project) : redaction.excludesAny(fact);
    if (excluded) {
      const agent = draft.agent ?? this.#format.agent;
      for (const id of [draft.session_id, draft.thread_id])
        if (id) this.#out.exclusions.push({ agent, session_id: opaqueId(id, redaction) });
      return undefined;
    }
    // The catalog keeps nothing of a skill in an excluded folder, and neither may a session of another project.
    if ('copy' in fact && fact.copy?.dir && redaction.excludes(fact.copy.dir)) delete fact.copy;
    const event = this.#toEvent(draft, redaction.all(fact), arrival, origin);
    // Only what was made from commands and paths is masked. A skill or a tool may share a word with a secret.
    if (hidden && 'steps' in fact && fact.steps) redaction.all(fact.steps, hidden);
    if (hidden && 'paths' in fact) redaction.all(fact.paths, hidden);
    this.#out.events.push(event);
    // A forwarded event has its time already, and must not borrow one from its neighbours here.
    if (!origin && arrival.time_source === 'file') this.#lendTime(event, isTime(draft.time));
    return event;
  }

  /** In a file where only some records have a time, the others take their neighbour's. */
  #lendTime(event: Event, timed: boolean): void {
    const lend = (to: Event, time: number): void => void Object.assign(to, { time, time_source: 'neighbour' });
    if (timed && this.#lastTime === undefined) {
      for (const earlier of this.#out.events) if (earlier.time_source === 'file') lend(earlier, event.time);
    }
    if (timed) this.#lastTime = event.time;
    else if (this.#lastTime !== undefined) lend(event, this.#lastTime);
  }
}
