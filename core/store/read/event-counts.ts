// Counts the stored events by format, and the stored sessions and runs.
import { isoColumn } from '../view-columns.js';
import { type Reader, jsonRows } from '../db/connection.js';

export interface FormatCounts {
  format: string;
  events: number;
  /** The events that were not read from a file. */
  sent_events: number;
  last_event_at: string;
}

export const eventCountsByFormat = (db: Reader): Promise<FormatCounts[]> =>
  jsonRows(
    db,
    `with seen as (
       select source_id as id, count(*) as events, max(occurred_at) as latest
       from normalized.events join evidence.records on number = record group by all)
     select to_json({format: adapter, events: sum(events), last_event_at: ${isoColumn('max(latest)')},
       sent_events: coalesce(sum(events) filter (not regexp_matches(uri, '^(/|[A-Za-z]:)')), 0)})
     from seen join evidence.sources using (id) group by adapter`,
  );

export async function countFindings(db: Reader): Promise<{ sessions: number; runs: number; pending_sessions: number }> {
  const [counts] = await db.all<{ sessions: number; runs: number; pending_sessions: number }>(`select
    (select count(*) from finding.sessions)::integer as sessions,
    (select count(*) from finding.runs)::integer as runs,
    (select count(distinct (agent, session_id)) from state.pending)::integer as pending_sessions`);
  return counts ?? { sessions: 0, runs: 0, pending_sessions: 0 };
}
