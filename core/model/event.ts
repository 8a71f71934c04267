// The event types: an adapter's `Draft`, and the `Event` that is stored.
import type { Fact } from './facts.js';
import type { Channel, Grade, TimeSource } from './vocabulary.js';

/** What an adapter says of one record. The pipeline adds the provenance, minimizes it and redacts it. */
export interface Draft {
  /**
   * Names the record within its format, for the fact's type. Every copy of a record must give the same key, in
   * whatever file or session it turns up (forks replay their parents), and no other record may.
   */
  key: string;
  fact: Fact;
  session_id: string;
  /** The subagent, absent on the main thread. */
  thread_id?: string;
  turn_id?: string;
  call_id?: string;
  /** The folder that the session was started in. */
  project?: string;
  /** Only for formats that hold the records of many agents. */
  agent?: string;
  agent_version?: string;
  /** Milliseconds since 1970. Leave it out when the record has no time: the receiver's is used. */
  time?: number;
  time_source?: TimeSource;
  /** `observed` unless given. */
  grade?: Grade;
  /** Replayed from another session. The original takes its place, whichever arrives first. */
  replayed?: boolean;
}

/** A minimized fact with its provenance. */
export interface Event<F extends Fact = Fact> {
  id: string;
  fact: F;
  agent: string;
  agent_version: string | null;
  session_id: string;
  thread_id: string | null;
  turn_id: string | null;
  call_id: string | null;
  project: string | null;
  time: number;
  time_source: TimeSource;
  /** The record's position in its source, such as a byte offset. Serves as the locator, and breaks ties in time. */
  position: number;
  grade: Grade;
  channel: Channel;
  adapter: string;
  adapter_version: number;
  replayed: boolean;
}

export interface SessionKey {
  agent: string;
  session_id: string;
}

export const sessionKey = ({ agent, session_id }: SessionKey): string => `${agent}\0${session_id}`;
