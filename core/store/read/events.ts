// Loads stored events, by session or by id.
import { type Event, type SessionKey, sessionKey } from '../../model/event.js';
import { groupBy, interning } from '../../util/lists.js';
import type { Channel } from '../../model/vocabulary.js';
import { type Params, type Reader, SESSION_KEY, idOut, packRows, unpack } from '../db/connection.js';

/** One reading of one source by one version of an adapter. */
export interface StoredSource {
  id: string;
  uri: string | null;
  adapter: string;
  adapter_version: number;
  channel: Channel;
}

export type SourcedEvent = Event & { source_id: string };

/** A row of `normalized.cited_events` as a `SourcedEvent`. */
export const EVENT_JSON = `to_json({
  id: ${idOut('id')}, fact: fact, agent: agent, agent_version: agent_version, session_id: session_id,
  thread_id: thread_id, turn_id: turn_id, call_id: call_id, project: project, time: epoch_ms(occurred_at),
  time_source: time_source, position: locator, grade: grade, channel: channel, adapter: adapter,
  adapter_version: adapter_version, replayed: replayed, source_id: source_id})`;

/** The columns of `normalized.cited_events`, from events `e`, records `r` and sources `s`. */
const CITED_COLUMNS = `e.*, r.* exclude (number, adapter, adapter_version, channel), coalesce(r.adapter, s.adapter) as adapter,
  coalesce(r.adapter_version, s.adapter_version) as adapter_version, coalesce(r.channel, s.channel) as channel`;

/**
 * The rows of `normalized.cited_events` that a clause picks from `normalized.events`. Given the view, DuckDB may join
 * first and pick later, and on a large store that join takes all of its memory.
 */
export const citedWhere = (clause: string): string => `(
  with e as materialized (select events.* from normalized.events ${clause})
  select ${CITED_COLUMNS}
  from e join evidence.records r on r.number = e.record join evidence.sources s on s.id = r.source_id)`;

/**
 * The rows of `normalized.cited_events` for the few ids that a subquery gives, each with its `source`. The view would
 * join all three tables whole. Here only columns of ids are scanned, and each step narrows the next.
 */
export const citedAmong = (ids: string): string => `(
  with places as materialized (select rowid from normalized.events where id in (${ids})),
    e as materialized (from normalized.events where rowid in (from places)),
    r as materialized (from evidence.records where number in (select record from e)),
    origins as materialized (select rowid from evidence.sources where id in (select source_id from r)),
    s as materialized (from evidence.sources where rowid in (from origins))
  select ${CITED_COLUMNS},
    {id: s.id, uri: s.uri, adapter: s.adapter, adapter_version: s.adapter_version, channel: s.channel} as source
  from e join r on r.number = e.record join s on s.id = r.source_id)`;

type Own = [
  id: string,
  fact: Event['fact'],
  turn_id: Event['turn_id'],
  call_id: Event['call_id'],
  time: number,
  time_source: Event['time_source'],
  position: number,
  grade: Event['grade'],
];

/** The fields that a group of events shares, and the other fields of each event as JSON. */
type EventGroup = Omit<Event, 'id' | 'fact' | 'turn_id' | 'call_id' | 'time' | 'time_source' | 'position' | 'grade'> & {
  own: string;
};

const eventsOf = (shared: EventGroup): Event[] =>
  (JSON.parse(shared.own) as Own[]).map((own) => ({
    id: own[0],
    fact: own[1],
    agent: shared.agent,
    agent_version: shared.agent_version,
    session_id: shared.session_id,
    thread_id: shared.thread_id,
    turn_id: own[2],
    call_id: own[3],
    project: shared.project,
    time: own[4],
    time_source: own[5],
    position: own[6],
    grade: own[7],
    channel: shared.channel,
    adapter: shared.adapter,
    adapter_version: shared.adapter_version,
    replayed: shared.replayed,
  }));

/** Events are fetched in blocks of neighbouring records. */
const BLOCK_RECORDS = 4096;
const BLOCK = `record // ${BLOCK_RECORDS}`;
const PAGE_EVENTS = 8000;

/** The events that a clause picks, by session. They stay text until a session's loader is called, which bounds memory. */
export async function fetchEvents(db: Reader, clause: string, params: Params): Promise<(() => Event[])[]> {
  const shared = 'agent, agent_version, session_id, thread_id, project, channel, adapter, adapter_version, replayed';
  const groups = await db.all<EventGroup>(
    `select ${shared}, '[' || string_agg(concat_ws(',',
       '["' || ${idOut('id')} || '"', fact, coalesce(to_json(turn_id), 'null'), coalesce(to_json(call_id), 'null'),
       epoch_ms(occurred_at), '"' || time_source || '"', locator, '"' || grade || '"]')) || ']' as own
     from ${citedWhere(clause)}
     group by ${shared}, ${BLOCK}`,
    params,
  );
  const bySession = groupBy(groups, ({ agent, session_id }) => `${agent}\0${session_id}`);
  return [...bySession.values()].map((own) => () => own.flatMap(eventsOf));
}

/**
 * Given each session's first and last records, scans only that range and the records after `newest`, which is a record
 * that the store held when the ranges were computed.
 */
export function fetchSessions(
  db: Reader,
  sessions: readonly (SessionKey & { first_record?: number; last_record?: number })[],
  newest = 0,
): Promise<(() => Event[])[]> {
  const from = sessions.reduce((least, { first_record = 0 }) => Math.min(least, first_record), Number.MAX_SAFE_INTEGER);
  const to = sessions.reduce((most, { last_record = newest }) => Math.max(most, last_record), 0);
  const clause = `semi join ${unpack(SESSION_KEY)} using (agent, session_id)
    where record >= ${from} and (record <= ${to} or record > ${newest})`;
  return fetchEvents(db, clause, [packRows(sessions)]);
}

/** Returns a function that lets facts share what they repeat. Most results of tool calls are equal as a whole. */
function factSharing(): (fact: Event['fact']) => Event['fact'] {
  const [results, shared] = [new Map<string, Event['fact']>(), interning()];
  return (fact) => {
    fact.type = shared(fact.type);
    if (fact.type === 'model.responded') fact.model &&= shared(fact.model);
    if (fact.type !== 'tool.completed') return fact;
    const key = JSON.stringify(fact);
    return results.get(key) ?? (results.set(key, fact) && fact);
  };
}

/** Yields whole sessions, a few at a time. A long one is read in pages, so that its text is never held at once. */
export async function* sessionsInPages(db: Reader, sessions: readonly SessionKey[]): AsyncGenerator<Event[][]> {
  const blocks = await db.all<SessionKey & { block: number; events: number }>(
    `select agent, session_id, (${BLOCK})::double as block, count(*)::integer as events
     from normalized.events semi join ${unpack(SESSION_KEY)} using (agent, session_id) group by all order by all`,
    [packRows(sessions)],
  );
  const read = new Map<string, Event[][]>();
  while (blocks.length > 0) {
    let size = 0;
    const page = blocks.splice(0, blocks.findIndex(({ events }) => (size += events) >= PAGE_EVENTS) + 1 || Infinity);
    const numbers = page.map(({ block }) => block);
    const clause = `semi join ${unpack({ ...SESSION_KEY, block: 'bigint' })} page
      on page.agent = events.agent and page.session_id = events.session_id and block = ${BLOCK}
      where record >= ${Math.min(...numbers) * BLOCK_RECORDS} and record < ${(Math.max(...numbers) + 1) * BLOCK_RECORDS}`;
    for (const load of await fetchEvents(db, clause, [packRows(page)])) {
      const [events, shared, sharedFact] = [load(), interning(), factSharing()];
      for (const event of events) {
        [event.turn_id, event.call_id] = [shared(event.turn_id), shared(event.call_id)];
        event.fact = sharedFact(event.fact);
      }
      const key = sessionKey(events[0] as Event);
      read.set(key, [...(read.get(key) ?? []), events]);
    }
    const unfinished = blocks[0] && sessionKey(blocks[0]);
    const whole = [...read].filter(([key]) => key !== unfinished);
    for (const [key] of whole) read.delete(key);
    if (whole.length > 0) yield whole.map(([, parts]) => parts.flat());
  }
}

/** Where an agent's sessions were started, or its skills were once found. A sender's folders are not on this disk. */
export async function projectsOf(db: Reader, agent: string): Promise<string[]> {
  const rows = await db.all<{ project: string }>(
    `select distinct project from (
       select project from normalized.events anti join evidence.senders using (agent, session_id) where agent = $1
       union all select body ->> 'project' from evidence.skill_sightings where agent = $1)
     where project is not null order by project`,
    [agent],
  );
  return rows.map((row) => row.project);
}
