// Serializes events for the store. This is the hot path of a scan, so the fields that neighbouring events share are
// written once, and the rest as columns. Text also costs the garbage collector nothing while its batch fills, and
// passes cheaply from one thread to another.
import { type Event, sessionKey } from '../../model/event.js';
import { groupBy } from '../../util/lists.js';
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

/** Neighbouring events of one session. */
export interface PackedGroup {
  /** The `sessionKey`. */
  session: string;
  length: number;
  /** A JSON list of one `EventGroup`. */
  text: string;
}

export interface Packed {
  length: number;
  /** Whether some may belong to a subagent that was reported as a session of its own. */
  mayAdopt: boolean;
  groups: PackedGroup[];
}

type OwnField = Exclude<keyof typeof OWN, 'type'>;
type EventGroup = Omit<Event, OwnField> & { [Name in OwnField]: Event[Name][] } & { type: string[] };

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
  return {
    length: events.length,
    mayAdopt,
    groups: groups.map((group) => ({ session: sessionKey(group), length: group.id.length, text: packRows([group]) })),
  };
}

export function unpackGroup({ text }: PackedGroup): Event[] {
  const [group] = JSON.parse(text) as [EventGroup];
  return group.id.map(
    (id, at) =>
      ({
        id,
        fact: group.fact[at],
        agent: group.agent,
        agent_version: group.agent_version,
        session_id: group.session_id,
        thread_id: group.thread_id,
        turn_id: group.turn_id[at],
        call_id: group.call_id[at],
        project: group.project,
        time: group.time[at],
        time_source: group.time_source[at],
        position: group.position[at],
        grade: group.grade[at],
        channel: group.channel,
        adapter: group.adapter,
        adapter_version: group.adapter_version,
        replayed: group.replayed,
      }) as Event,
  );
}

export const unpackEvents = ({ groups }: Packed): Event[] => groups.flatMap(unpackGroup);

/** The events of one batch, as one JSON list of groups, each with its origin. */
export class PackedEvents {
  length = 0;
  mayAdopt = false;
  readonly #parts: [Origin, Packed][] = [];

  add(origin: Origin, packed: Packed): void {
    this.length += packed.length;
    this.mayAdopt ||= packed.mayAdopt;
    this.#parts.push([origin, packed]);
  }

  /** The groups of this machine's sources of which every event was new, given the number of new events by source. */
  whollyNew(added: ReadonlyMap<string, number>): PackedGroup[] {
    const local = this.#parts.filter(([{ sender }]) => sender === undefined);
    return [...groupBy(local, ([{ source_id }]) => source_id)].flatMap(([source, parts]) => {
      const given = parts.reduce((sum, [, { length }]) => sum + length, 0);
      return added.get(source) === given ? parts.flatMap(([, { groups }]) => groups) : [];
    });
  }

  toString(): string {
    const objects = this.#parts.flatMap(([origin, { groups }]) => {
      const opening = packRows([origin]).slice(1, -2);
      return groups.map(({ text }) => `${opening},${text.slice(2, -1)}`);
    });
    return `[${objects.join(',')}]`;
  }
}
