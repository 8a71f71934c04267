// Serializes events for the store. This is the hot path of a scan, so the fields that neighbouring events share are
// written once, and the rest as columns. Text also costs the garbage collector nothing while its batch fills, and
// passes cheaply from one thread to another.
import type { Event } from '../../model/event.js';
import { packRows } from '../db/connection.js';

export const SHARED = {
  source_id: 'varchar',
  sender: 'varchar',
  mirrored: 'boolean',
  adapter: 'varchar',
  adapter_version: 'integer',
  channel: 'varchar',
  agent: 'varchar',
  agent_version: 'varchar',
  session_id: 'varchar',
  thread_id: 'varchar',
  project: 'varchar',
  replayed: 'boolean',
};

export const OWN = {
  id: ['varchar'],
  turn_id: ['varchar'],
  call_id: ['varchar'],
  time: ['bigint'],
  time_source: ['varchar'],
  position: ['bigint'],
  grade: ['varchar'],
  type: ['varchar'],
  fact: ['json'],
};

/** What all the events of one feed share. */
export interface Origin {
  source_id: string;
  sender?: string;
  /** The events come from another store, which has already deduplicated them and assigned their threads. */
  mirrored?: boolean;
}

export interface Packed {
  length: number;
  /** Whether some may belong to a subagent that was reported as a session of its own. */
  mayAdopt: boolean;
  /** Each is a JSON list of one `EventGroup`. */
  groups: string[];
}

type EventGroup = Omit<Event, keyof typeof OWN> & Record<keyof typeof OWN, unknown[]>;

const continues = (group: EventGroup, event: Event): boolean =>
  group.adapter === event.adapter &&
  group.adapter_version === event.adapter_version &&
  group.channel === event.channel &&
  group.agent === event.agent &&
  group.agent_version === event.agent_version &&
  group.session_id === event.session_id &&
  group.thread_id === event.thread_id &&
  group.project === event.project &&
  group.replayed === event.replayed;

const startGroup = (event: Event): EventGroup => ({
  adapter: event.adapter,
  adapter_version: event.adapter_version,
  channel: event.channel,
  agent: event.agent,
  agent_version: event.agent_version,
  session_id: event.session_id,
  thread_id: event.thread_id,
  project: event.project,
  replayed: event.replayed,
  id: [],
  turn_id: [],
  call_id: [],
  time: [],
  time_source: [],
  position: [],
  grade: [],
  type: [],
  fact: [],
});

export function packEvents(events: readonly Event[], mirrored = false): Packed {
  const groups: EventGroup[] = [];
  let last: EventGroup | undefined;
  for (const event of events) {
    if (!last || !continues(last, event)) groups.push((last = startGroup(event)));
    last.id.push(event.id);
    last.turn_id.push(event.turn_id);
    last.call_id.push(event.call_id);
    last.time.push(event.time);
    last.time_source.push(event.time_source);
    last.position.push(event.position);
    last.grade.push(event.grade);
    last.type.push(event.fact.type);
    last.fact.push(event.fact);
  }
  const mayAdopt = groups.some(({ type, channel, thread_id }) =>
    mirrored ? type.includes('thread.started') : channel !== 'transcript' || thread_id !== null,
  );
  return { length: events.length, mayAdopt, groups: groups.map((group) => packRows([group])) };
}

export const unpackEvents = ({ groups }: Packed): Event[] =>
  groups.flatMap((text) => {
    const [{ type: _, ...group }] = JSON.parse(text) as [EventGroup];
    const columns = Object.entries(group);
    return group.id.map(
      (_, at) =>
        Object.fromEntries(
          columns.map(([name, value]) => [name, Array.isArray(value) ? value[at] : value]),
        ) as unknown as Event,
    );
  });

/** The events of one batch, as one JSON list of groups, each with its origin. */
export class PackedEvents {
  length = 0;
  mayAdopt = false;
  readonly #parts: string[] = [];

  add(origin: Origin, { length, mayAdopt, groups }: Packed): void {
    this.length += length;
    this.mayAdopt ||= mayAdopt;
    const opening = packRows([origin]).slice(1, -2);
    for (const group of groups) this.#parts.push(`${opening},${group.slice(2, -1)}`);
  }

  toString(): string {
    return `[${this.#parts.join(',')}]`;
  }
}
