// Finds what a team server has not been sent. Events are tracked by record number, and runs by revision.
import type { SessionKey } from '../../model/event.js';
import type { StorePosition } from '../read/changes.js';
import { citedWhere } from '../read/events.js';
import { type Reader, SESSION_KEY, packRows, unpack } from '../db/connection.js';

/** Sessions whose runs have changed although the server has all their events, as after an edit of a skill. */
export const reconstructedSessions = (
  db: Reader,
  { record, revision }: StorePosition,
  limit: number,
): Promise<(SessionKey & { revision: number })[]> =>
  db.all(
    `select agent, session_id, max(revision)::double as revision from (from finding.runs where revision > $2::bigint)
     anti join (from normalized.events where record > $1::bigint) using (agent, session_id)
     group by all order by revision limit $3`,
    [record, revision, limit],
  );

export const countEventsAfter = (db: Reader, record: number): Promise<{ agent: string; events: number }[]> =>
  db.all('select agent, count(*)::integer as events from normalized.events where record > $1::bigint group by all', [
    record,
  ]);

export const adaptersOfSessions = (
  db: Reader,
  sessions: readonly SessionKey[],
): Promise<(SessionKey & { adapter: string })[]> =>
  db.all(
    `select distinct agent, session_id, adapter
     from ${citedWhere(`semi join ${unpack(SESSION_KEY)} using (agent, session_id)`)} order by adapter`,
    [packRows(sessions)],
  );
