// Keeps out of the store the sessions that the user has excluded or had forgotten. The batch writer owns the one instance.
import { type Event, type SessionKey, sessionKey } from '../../core/model/event.js';
import { stableId } from '../../core/model/ids.js';
import type { Format } from '../../core/plugin/adapter.js';
import { ForgottenProjects, forgottenSessionKey } from '../../core/privacy/forgotten.js';
import type { Redacted } from '../../core/privacy/record-processor.js';
import type { Redaction } from '../../core/privacy/redaction.js';
import type { Reader } from '../../core/store/db/connection.js';
import { loadExcludedKeys } from '../../core/store/maintenance/erase.js';
import { loadForgottenProjects } from '../../core/store/maintenance/forget.js';
import { senderScoped } from '../../core/store/team/senders.js';
import type { Batch } from '../../core/store/write/append.js';
import { type Packed, packEvents, unpackEvents } from '../../core/store/write/packing.js';

/** Where records came from. */
export interface Origin {
  format: Format<unknown>;
  redaction: Redaction;
  /** The name of the token that the records came with. */
  sender?: string;
}

/** A worker sends its events packed. */
export type Unfiltered = Omit<Redacted, 'events'> & { events: Event[] | Packed };

export interface Filtered extends Pick<Redacted, 'contexts'> {
  events: Packed;
  /** The sessions that are dropped from now on. */
  excluded: Batch['excluded'];
  /** How many of those are of an excluded project, and not of a forgotten one. */
  newlyExcluded: number;
  named: SessionKey[];
  droppedAny: boolean;
}

/** Tests a session once for each series of its events. */
function bySession(test: (session: SessionKey) => boolean): (session: SessionKey) => boolean {
  let last: [SessionKey, boolean] | undefined;
  return (session) => {
    if (last?.[0].session_id !== session.session_id || last[0].agent !== session.agent) last = [session, test(session)];
    return last[1];
  };
}

export const exclusionKey = (
  { agent, session_id }: SessionKey,
  { redaction, sender }: Omit<Origin, 'format'>,
): string => stableId(redaction.digest, agent, session_id, ...(sender === undefined ? [] : [sender]));

export class SessionFilter {
  forgottenProjects = new ForgottenProjects([]);
  /** How many events were dropped as forgotten. */
  forgottenEvents = 0;
  /** Other channels of a session may not name its project, so dropped sessions are remembered, by a hash. */
  readonly #keys = new Set<string>();

  get dropsSessions(): boolean {
    return this.#keys.size > 0;
  }

  async load(db: Reader): Promise<void> {
    for (const key of await loadExcludedKeys(db)) this.#keys.add(key);
    this.forgottenProjects = new ForgottenProjects(await loadForgottenProjects(db));
  }

  /** Takes back the exclusions of a batch that was not stored, so that they are found and stored again. */
  undo(excluded: Batch['excluded']): void {
    for (const { key } of excluded) this.#keys.delete(key);
  }

  apply({ events: given, exclusions, contexts }: Unfiltered, origin: Origin): Filtered {
    const { format, sender } = origin;
    const excluded: Batch['excluded'] = [];
    const dropsNothing = this.#keys.size + exclusions.length === 0 && this.forgottenProjects.isEmpty;
    if (dropsNothing && sender === undefined) {
      const events = Array.isArray(given) ? packEvents(given, format.mirrors) : given;
      return { events, contexts, excluded, newlyExcluded: 0, named: [], droppedAny: false };
    }
    const exclude = ({ agent, session_id }: SessionKey, key: string): void => {
      if (!this.#keys.has(key)) excluded.push({ agent, session_id, key, sender });
      this.#keys.add(key);
    };
    const all = Array.isArray(given) ? given : unpackEvents(given);
    const isRemembered = this.#notForgotten(all, sender, exclude);
    const remembered = all.filter(isRemembered);
    this.forgottenEvents += all.length - remembered.length;

    const forgotten = excluded.length;
    for (const session of exclusions) exclude(session, exclusionKey(session, origin));
    const isAllowed = bySession((session) => !this.dropsSessions || !this.#keys.has(exclusionKey(session, origin)));
    const [kept, keptContexts] = [remembered.filter(isAllowed), contexts?.filter(isRemembered).filter(isAllowed)];
    return {
      events: packEvents(kept, format.mirrors),
      contexts: keptContexts,
      excluded,
      newlyExcluded: excluded.length - forgotten,
      named: sender === undefined ? [] : [...excluded, ...kept, ...(keptContexts ?? [])],
      droppedAny: exclusions.length > 0 || kept.length < all.length,
    };
  }

  /** Also excludes each session that turns out to be of a forgotten project. */
  #notForgotten(
    events: readonly Event[],
    sender: string | undefined,
    exclude: (session: SessionKey, key: string) => void,
  ): (session: SessionKey) => boolean {
    if (!this.dropsSessions && this.forgottenProjects.isEmpty) return () => true;
    // What a sender says of a session can drop only that sender's.
    const ownKey = ({ agent, session_id }: SessionKey): string =>
      forgottenSessionKey(sender === undefined ? { agent, session_id } : senderScoped({ agent, session_id, sender }));
    const known = new Map<string, boolean>();
    const isKept = (session: SessionKey): boolean => {
      const name = sessionKey(session);
      if (!known.has(name))
        known.set(name, !this.#keys.has(forgottenSessionKey(session)) && !this.#keys.has(ownKey(session)));
      return known.get(name) === true;
    };
    for (const event of this.forgottenProjects.isEmpty ? [] : events) {
      if (!isKept(event) || !this.forgottenProjects.hold(event)) continue;
      known.set(sessionKey(event), false);
      exclude(event, ownKey(event));
    }
    return isKept;
  }
}
