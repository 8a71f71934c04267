// Holds the events that were stored last, so that the engine need not fetch a new session back from the store.
import { type Event, type SessionKey, sessionKey } from '../../core/model/event.js';
import type { PendingSession } from '../../core/store/write/findings.js';
import { type PackedGroup, unpackGroup } from '../../core/store/write/packing.js';

/** About 12 MB of text. */
const MAX_EVENTS = 40_000;

interface Held {
  groups: readonly PackedGroup[];
  length: number;
}

/** Gives a function that unpacks a session's events, if they are all held. */
export type HeldEvents = (session: PendingSession) => (() => Event[]) | undefined;

export class RecentEvents {
  /** The session that got its first event longest ago comes first. */
  readonly #sessions = new Map<string, Held>();
  #length = 0;

  /** Takes only events that were stored as they are. */
  add(groups: readonly PackedGroup[]): void {
    for (const group of groups) {
      const held = this.#sessions.get(group.session) ?? { groups: [], length: 0 };
      this.#sessions.set(group.session, { groups: [...held.groups, group], length: held.length + group.length });
      this.#length += group.length;
    }
    for (const key of this.#sessions.keys()) {
      if (this.#length <= MAX_EVENTS) break;
      this.#remove(key);
    }
  }

  /**
   * Call it before the pending sessions are counted, so that the store has each event in the snapshot. If a session has
   * only grown, and the counts are equal, the store then has no other event of it.
   */
  snapshot(): HeldEvents {
    const sessions = new Map(this.#sessions);
    return (session) => {
      const held = sessions.get(sessionKey(session));
      return session.appended && held?.length === session.events ? () => held.groups.flatMap(unpackGroup) : undefined;
    };
  }

  release(sessions: readonly SessionKey[]): void {
    for (const session of sessions) this.#remove(sessionKey(session));
  }

  clear(): void {
    this.#sessions.clear();
    this.#length = 0;
  }

  #remove(key: string): void {
    this.#length -= this.#sessions.get(key)?.length ?? 0;
    this.#sessions.delete(key);
  }
}
