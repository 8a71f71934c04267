// Reads what has been stored after a position, for live views and forwarders.
import type { Event } from '../../model/event.js';
import { type Reader, jsonRows } from '../db/connection.js';
import { EVENT_JSON, citedWhere } from './events.js';

export interface StorePosition {
  record: number;
  revision: number;
}

export async function currentPosition(db: Reader): Promise<StorePosition> {
  const [position] = await db.all<StorePosition>(`select
    (select coalesce(max(number), 0)::double from evidence.records) as record,
    (select coalesce(max(revision), 0)::double from finding.runs) as revision`);
  return position as StorePosition;
}

export const eventsAfter = (db: Reader, record: number, limit: number): Promise<{ record: number; event: Event }[]> =>
  jsonRows(
    db,
    `select to_json({record: record, event: ${EVENT_JSON}})
     from ${citedWhere('where record > $1::bigint order by record limit $2')} order by record`,
    [record, limit],
  );

/** Changes whenever the set of projects in which this machine's agents have sessions does. */
export async function projectsDigest(db: Reader): Promise<string> {
  const [row] = await db.all<{ digest: string }>(
    `select coalesce(bit_xor(distinct hash(agent, project)), 0)::varchar as digest
     from finding.sessions anti join evidence.senders using (agent, session_id) where project is not null`,
  );
  return row?.digest ?? '0';
}

export async function countPendingSessions(db: Reader): Promise<number> {
  const [row] = await db.all<{ n: number }>(
    'select count(distinct (agent, session_id))::integer as n from state.pending',
  );
  return row?.n ?? 0;
}
