// Raw records in, minimized and redacted events out. Nothing raw gets past this class.
import { RedactorFailure, Rejection, isRejection } from '../util/errors.js';
import type { Draft, Event, SessionKey } from '../model/event.js';
import { type Fields, fields, integer, isFields, list } from '../util/json.js';
import { type Origin, hasOrigin, sessionSchema } from '../model/forwarded.js';
import type { Format, ReadContext } from '../plugin/adapter.js';
import type { Arrival, Tally } from '../plugin/receiver.js';
import type { SessionGrounds } from '../store/team/forwarded-context.js';
import { type ToEvent, allowListed, eventMaker, isTime, opaqueId, projectOf } from './minimize.js';
import { Redaction } from './redaction.js';
import { admitGrounds } from './forwarded-context.js';

const MAX_UNKNOWN_KINDS = 50;
const KIND = /^[\w.:/-]{1,64}$/;

export const emptyTally = (): Tally => ({ records: 0, rejected: 0, blank: 0, unknown: {} });

export function addUnknown(tally: Tally, kind: string, count = 1): void {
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

export interface Adapted {
  events: Event[];
  /** Sessions, and subagents' threads, that belong to an excluded project. */
  exclusions: SessionKey[];
  /** Only where another sri relayed some. */
  grounds?: SessionGrounds[];
}

/** How far a reading has come. */
export interface Standing {
  tally: Tally;
  /** The part of the tally that the adapter saw. */
  pushed: Pick<Tally, 'records' | 'rejected'>;
  /** A redactor failed on a record, which is to be read again. */
  heldBack: boolean;
  /** A copy of the adapter's state, unless something in it would have to be redacted. */
  state: { value: unknown } | undefined;
}

export class Adaptation {
  readonly tally = emptyTally();
  readonly #pushed = { records: 0, rejected: 0 };
  #heldBack = false;
  readonly #format: Format<unknown>;
  readonly #redaction: Redaction;
  readonly #toEvent: ToEvent;
  readonly #context: ReadContext<unknown>;
  #drafts: Draft[] = [];
  #parcels: unknown[] = [];
  #out: Adapted = { events: [], exclusions: [] };
  #lastTime: number | undefined;

  constructor(format: Format<unknown>, state: unknown, redaction: Redaction, hashPrompt: (prompt: string) => string) {
    this.#format = format;
    this.#redaction = redaction;
    this.#toEvent = eventMaker(format, redaction);
    this.#context = {
      state,
      position: 0,
      hashPrompt,
      emit: (draft) => void this.#drafts.push(draft),
      relay: (parcel) => void this.#parcels.push(parcel),
      unknown: (kind) =>
        addUnknown(this.tally, typeof kind === 'string' && KIND.test(kind) ? redaction.text(kind) : 'unnamed'),
    };
  }

  /** Returns the reason if the record is rejected. The reason never quotes the record. */
  push(record: unknown, arrival: Arrival): string | undefined {
    const reason = isFields(record) ? this.#adapt(record, arrival) : 'not a JSON object';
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
  restore(adapted: unknown): string | undefined {
    const { events, exclusions, unknown } = fields(adapted);
    this.tally.records++;
    try {
      for (const [kind, count] of Object.entries(fields(unknown)))
        addUnknown(this.tally, KIND.test(kind) ? this.#redaction.text(kind) : 'unnamed', integer(count));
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
      // The entry is sound, and its file must outlast the redactor's fault.
      if (error instanceof RedactorFailure) throw error;
      this.tally.rejected++;
      return 'not a minimized event';
    }
  }

  /** What has come out since the last call. */
  take(): Adapted {
    const out = this.#out;
    this.#out = { events: [], exclusions: [] };
    return out;
  }

  skips(lineStart: string): boolean {
    return this.#format.skips?.(lineStart, this.#context.state as object) ?? false;
  }

  /** The state is copied only for a reading that can be resumed. */
  standing(resumable = true): Standing {
    const state = resumable ? this.savedState() : undefined;
    return { tally: this.tally, pushed: { ...this.#pushed }, heldBack: this.#heldBack, state };
  }

  savedState(): { value: unknown } | undefined {
    const { state } = this.#context;
    try {
      const unfit = this.#heldBack || Redaction.some(state, (text) => this.#redaction.text(text) !== text);
      return unfit ? undefined : { value: structuredClone(state) };
    } catch {
      return undefined;
    }
  }

  #adapt(record: Fields, arrival: Arrival): string | undefined {
    this.#drafts = [];
    this.#parcels.length = 0;
    this.#context.position = arrival.position;
    try {
      this.#format.read(record, this.#context);
    } catch (error) {
      return this.#reasonFor(error);
    }
    const kept = this.#out.events.length;
    try {
      for (const draft of this.#drafts) this.#admit(draft, arrival);
      for (const parcel of this.#parcels) this.#admitParcel(fields(parcel));
      return undefined;
    } catch (error) {
      this.#out.events.length = kept;
      return this.#reasonFor(error);
    }
  }

  #reasonFor(error: unknown): string {
    if (error instanceof RedactorFailure) this.#heldBack = true;
    else if (!isRejection(error)) return `the ${this.#format.name} adapter could not read it`;
    return error.message;
  }

  #admitParcel({ events, grounds, session: named }: Fields): void {
    let session = list(events).length === 0 ? sessionSchema.safeParse(named).data : undefined;
    session &&= {
      agent: this.#redaction.text(session.agent),
      session_id: opaqueId(session.session_id, this.#redaction),
    };
    for (const sent of list(events).map(fields)) {
      if (!hasOrigin(sent) || !isTime(sent.time)) throw new Rejection('it holds a malformed event');
      session = this.#admit(sent as unknown as Draft, sent, sent) ?? session;
    }
    if (!session || grounds === undefined) return;
    const body = admitGrounds(grounds, this.#redaction);
    (this.#out.grounds ??= []).push({ agent: session.agent, session_id: session.session_id, body });
  }

  #admit(draft: Draft, arrival: Arrival, origin?: Origin): Event | undefined {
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
    const event = this.#toEvent(draft, fact, arrival, origin);
    this.#out.events.push(event);
    // A relayed event has its time already, and must not borrow one from its neighbours here.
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
