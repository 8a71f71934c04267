// Holds the events that were stored last, so that the engine need not fetch a new session back from the store.
import { type Event, type SessionKey, sessionKey } from '../../core/model/event.js';
import type { PendingSession } from '../../core/store/write/findings.js';
import { type PackedGroup, unpackGroup } from '../../core/store/write/packing.js';
import { groupBy } from '../../core/util/lists.js';

/** Three batches of a scan, or about 12 MB of text. */
const MAX_EVENTS = 45_000;

interface Held {
  groups: readonly PackedGroup[];
  length: number;
}

/** Gives a function that unpacks a session's events, if they are all held. */
export type HeldEvents = (session: PendingSession) => (() => Event[]) | undefined;

export class RecentEvents {
  readonly #sessions = new Map<string, Held>();
  #length = 0;
  /** The engine is not keeping up, as during an import, so nothing is held until it comes back. */
  #overflowed = false;

  /** Takes only events that were stored as they are. */
  add(groups: readonly PackedGroup[]): void {
    if (this.#overflowed) return;
    for (const [session, own] of groupBy(groups, (group) => group.session)) {
      const held = this.#sessions.get(session) ?? { groups: [], length: 0 };
      const added = own.reduce((sum, { length }) => sum + length, 0);
      this.#sessions.set(session, { groups: [...held.groups, ...own], length: held.length + added });
      this.#length += added;
    }
    this.#overflowed = this.#length > MAX_EVENTS;
    if (this.#overflowed) this.clear();
  }

  /**
   * Call it before the pending sessions are counted, so that the store has each event in the snapshot. If a session has
   * only grown, and the counts are equal, the store then has no other event of it.
   */
  snapshot(): HeldEvents {
    this.#overflowed = false;
    const sessions = new Map(this.#sessions);
    return (session) => {
      const held = sessions.get(sessionKey(session));
      return session.appended && held?.length === session.events ? () => held.groups.flatMap(unpackGroup) : undefined;
    };
  }

  release(sessions: readonly SessionKey[]): void {
    for (const key of sessions.map(sessionKey)) {
      this.#length -= this.#sessions.get(key)?.length ?? 0;
      this.#sessions.delete(key);
    }
  }

  clear(): void {
    this.#sessions.clear();
    this.#length = 0;
  }
}
