// Counts the stored events by format and by sender, and the stored sessions and runs.
import { isoColumn } from '../view-columns.js';
import { type Reader, jsonRows } from '../db/connection.js';

export interface FormatCounts {
  format: string;
  events: number;
  /** The events that were not read from a file. */
  sent_events: number;
  last_event_at: string;
}

/** A forwarded event has two formats: the one that first read it, and the one that it arrived in. */
export const eventCountsByFormat = (db: Reader, of: 'first' | 'arrival'): Promise<FormatCounts[]> =>
  jsonRows(
    db,
    `with seen as (
       select source_id as id, ${of === 'first' ? 'adapter' : 'null::varchar'} as first_format, count(*) as events, max(occurred_at) as latest
       from normalized.events join evidence.records on number = record group by all)
     select to_json({format: coalesce(first_format, adapter), events: sum(events), last_event_at: ${isoColumn('max(latest)')},
       sent_events: coalesce(sum(events) filter (not regexp_matches(uri, '^(/|[A-Za-z]:)')), 0)})
     from seen join evidence.sources using (id) group by coalesce(first_format, adapter)`,
  );

/** What one token has sent to a team server. */
export interface SenderCounts {
  sender: string;
  agents: string[];
  events: number;
  sessions: number;
  runs: number;
  first_event_at: string;
  last_event_at: string;
}

/** The latest first. */
export const countsBySender = (db: Reader): Promise<SenderCounts[]> =>
  jsonRows(
    db,
    `with seen as (
       select agent, session_id, count(*) as events, min(occurred_at) as earliest, max(occurred_at) as latest
       from normalized.events group by all),
     ran as (select sender, count(*) as runs from finding.runs group by all)
     select to_json({sender: sender, agents: list_sort(list(distinct agent)), events: sum(events), sessions: count(*),
       runs: coalesce(any_value(runs), 0), first_event_at: ${isoColumn('min(earliest)')},
       last_event_at: ${isoColumn('max(latest)')}})
     from seen join evidence.senders using (agent, session_id) left join ran using (sender)
     group by sender order by max(latest) desc, sender`,
  );

export async function countFindings(db: Reader): Promise<{ sessions: number; runs: number; pending_sessions: number }> {
  const [counts] = await db.all<{ sessions: number; runs: number; pending_sessions: number }>(`select
    (select count(*) from finding.sessions)::integer as sessions,
    (select count(*) from finding.runs)::integer as runs,
    (select count(distinct (agent, session_id)) from state.pending)::integer as pending_sessions`);
  return counts ?? { sessions: 0, runs: 0, pending_sessions: 0 };
}
