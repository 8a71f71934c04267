// Keeps out of the store what the user has excluded or had forgotten, and notes whose sessions the rest are.
import { type SessionKey, sessionKey } from '../core/model/event.js';
import { stableId } from '../core/model/ids.js';
import type { Format } from '../core/plugin/adapter.js';
import type { Adapted } from '../core/privacy/record-processor.js';
import { forgottenSessionKey } from '../core/privacy/forgotten.js';
import type { Redaction } from '../core/privacy/redaction.js';
import type { Batch } from '../core/store/write/append.js';
import { type Packed, packEvents, unpackEvents } from '../core/store/write/packing.js';
import { type Claim, claimKey, setApart } from '../core/store/team/senders.js';
import type { Writer } from './writer.js';

export interface ScreenOptions {
  format: Format<unknown>;
  redaction: Redaction;
  writer: Writer;
  /** The name of the token that the records came with. */
  sender?: string;
}

export type PackedAdapted = Omit<Adapted, 'events'> & { events: Packed };

function claim({ claims }: Batch, sender: string, sessions: readonly SessionKey[]): void {
  let last: Claim | undefined;
  for (const { agent, session_id } of sessions) {
    if (last?.session_id === session_id && last.agent === agent) continue;
    last = { agent, session_id, sender };
    claims.set(claimKey(last), last);
  }
}

/** Asks once for each stretch of a session's events. */
function bySession(test: (session: SessionKey) => boolean): (session: SessionKey) => boolean {
  let last: [SessionKey, boolean] | undefined;
  return (session) => {
    if (last?.[0].session_id !== session.session_id || last[0].agent !== session.agent) last = [session, test(session)];
    return last[1];
  };
}

/** For one reading of one source. */
export class Screen {
  hasBarred = false;
  readonly #options: ScreenOptions;

  constructor(options: ScreenOptions) {
    this.#options = options;
  }

  /** Gives the events that may be stored, and puts all else that came with them into the open batch. */
  pass(adapted: Adapted): Packed {
    const { format, writer, sender } = this.#options;
    const { batch } = writer.open;
    const { events, exclusions, grounds = [] } = this.#withoutForgotten(adapted);
    for (const session of exclusions) this.#exclude(session);
    const isAllowed = bySession(
      (session) => writer.excluded.size === 0 || !writer.excluded.has(this.#exclusionKey(session)),
    );
    const [kept, allowed] = [events.filter(isAllowed), grounds.filter(isAllowed)];
    this.hasBarred ||= kept.length < events.length;
    if (sender !== undefined) {
      writer.crowd.heard(sender);
      for (const sessions of [kept, allowed]) claim(batch, sender, sessions);
    }
    for (const each of allowed) batch.grounds.push({ ...each, sender });
    return packEvents(kept, format.mirrors);
  }

  /** The same, but the events are looked at only if there is something to look for. */
  passPacked({ events, exclusions, grounds }: PackedAdapted): Packed {
    const { writer, sender } = this.#options;
    const barsNothing = writer.excluded.size + exclusions.length === 0 && writer.forgottenProjects.isEmpty;
    if (barsNothing && !grounds && sender === undefined) return events;
    return this.pass({ events: unpackEvents(events), exclusions, grounds });
  }

  /** A session that turns out to be of a forgotten project is marked too: its other channels may not name one. */
  #withoutForgotten(adapted: Adapted): Adapted {
    const { writer, sender } = this.#options;
    const { excluded, forgottenProjects } = writer;
    if (excluded.size === 0 && forgottenProjects.isEmpty) return adapted;
    // What a sender says of a session can bar only that sender's.
    const ownKey = ({ agent, session_id }: SessionKey): string =>
      forgottenSessionKey(sender === undefined ? { agent, session_id } : setApart({ agent, session_id, sender }));
    const verdicts = new Map<string, boolean>();
    const isKept = (session: SessionKey): boolean => {
      const name = sessionKey(session);
      if (!verdicts.has(name))
        verdicts.set(name, !excluded.has(forgottenSessionKey(session)) && !excluded.has(ownKey(session)));
      return verdicts.get(name) === true;
    };
    for (const event of forgottenProjects.isEmpty ? [] : adapted.events) {
      if (!isKept(event) || !forgottenProjects.hold(event)) continue;
      verdicts.set(sessionKey(event), false);
      this.#bar({ agent: event.agent, session_id: event.session_id }, ownKey(event));
    }
    const events = adapted.events.filter(isKept);
    writer.refused += adapted.events.length - events.length;
    this.hasBarred ||= events.length < adapted.events.length;
    return { ...adapted, events, grounds: adapted.grounds?.filter(isKept) };
  }

  #exclusionKey({ agent, session_id }: SessionKey): string {
    const { redaction, sender } = this.#options;
    return stableId(redaction.digest, agent, session_id, ...(sender === undefined ? [] : [sender]));
  }

  /** Other channels of the session may not name its project, so the session is remembered, by a hash. */
  #exclude(session: SessionKey): void {
    const { writer } = this.#options;
    const key = this.#exclusionKey(session);
    this.hasBarred = true;
    if (writer.excluded.has(key)) return;
    writer.meter.add('redactor_excluded_sessions', 1, this.#options.format.name);
    this.#bar(session, key);
  }

  #bar(session: SessionKey, key: string): void {
    const { writer, sender } = this.#options;
    writer.excluded.add(key);
    writer.open.batch.excluded.push({ ...session, key, sender });
    if (sender !== undefined) claim(writer.open.batch, sender, [session]);
  }
}
