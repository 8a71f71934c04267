// Stores the engine's results: sessions, runs and links. All of them can be rebuilt from the events.
import { digestOf } from '../../analysis/run-digest.js';
import { type SessionKey, sessionKey } from '../../model/event.js';
import type { Run } from '../../model/run.js';
import type { Reconstruction } from '../../plugin/engine.js';
import { type StoredBookmark, addBookmarks } from './bookmarks.js';
import { type Reader, SESSION_KEY, type Transaction, idIn, packRows, unpack } from '../db/connection.js';
import { dropOrphanContexts } from '../team/forwarded-context.js';

/** A session whose evidence has changed since its findings were made. */
export interface PendingSession extends SessionKey {
  /** Changes that come after this mark leave the session pending. */
  mark: number;
  events: number;
  first_record: number;
  last_record: number;
  /** No event of the session has been replaced, moved or removed since its findings were made. */
  appended: boolean;
  /** The session has a bookmark, and has only grown since. */
  resumable: boolean;
  /** The session got events from a live channel, so someone may be waiting to see it. */
  live: boolean;
  /** The folders on this machine in which its events took place. A sender's session has none. */
  projects: string[];
}

export interface Findings extends Omit<Reconstruction, 'bookmark'> {
  /** Set when the results cover only the session's end, as in a `Resumption`. */
  since?: string;
  bookmark?: StoredBookmark;
}

/** With `liveAfter`, only the sessions that have had a live event since that mark. */
export function pendingSessions(db: Reader, liveAfter?: number): Promise<PendingSession[]> {
  const chosen = liveAfter === undefined ? 'true' : `bool_or(p.live and p.mark > ${Math.trunc(liveAfter)})`;
  return db.all(`
    with pending as (
      select agent, session_id, max(mark)::double as mark, bool_and(appended) as appended, bool_or(live) as live
      from state.pending p group by agent, session_id having ${chosen}),
    sizes as (
      select agent, session_id, count(*) as events, min(record) as first_record, max(record) as last_record,
        list(distinct project) as projects
      from normalized.events semi join pending using (agent, session_id) group by all)
    select agent, session_id, mark, live, appended, coalesce(events, 0)::integer as events,
      coalesce(sizes.first_record, 0)::double as first_record, coalesce(sizes.last_record, 0)::double as last_record,
      appended and bookmarks.agent is not null as resumable,
      if(senders.agent is null, coalesce(list_filter(projects, lambda project: project is not null), []), []) as projects
    from pending left join sizes using (agent, session_id) left join state.bookmarks using (agent, session_id)
    left join evidence.senders using (agent, session_id)
    order by sizes.first_record`);
}

export async function markAllPending(db: Transaction): Promise<void> {
  await db.run(`insert into state.pending by name
    select agent, session_id from normalized.events union select agent, session_id from finding.sessions`);
}

/** Deletes the findings of the sessions that a temporary table lists. */
export async function dropFindings(db: Transaction, table: string): Promise<void> {
  const theirs = `(agent, session_id) in (select agent, session_id from ${table})`;
  await db.run(`
    delete from relationship.links where run_id in (select id from finding.runs where ${theirs});
    delete from finding.runs where ${theirs};
    delete from state.bookmarks where ${theirs};
    delete from finding.sessions where ${theirs}`);
}

/** Deletes the findings that `revised` replaces. A resumed session keeps its earlier runs and its bookmark. */
const DROP_OUTDATED = `
  create or replace temp table outdated as select id from finding.runs join rebuilt using (agent, session_id)
    where since is null or started_at >= since or id in (select id from revised);
  delete from relationship.links where run_id in (from outdated);
  delete from finding.runs where id in (from outdated);
  delete from finding.sessions where (agent, session_id) in (select agent, session_id from rebuilt);
  delete from state.bookmarks where (agent, session_id) in (select agent, session_id from rebuilt where since is null)`;

/** The fields of a run that are also columns. The others are passed only in `body`, or they would double the text. */
const RUN_FIELDS = {
  id: 'varchar',
  agent: 'varchar',
  session_id: 'varchar',
  skill: 'varchar',
  skill_path: 'varchar',
  project: 'varchar',
  repository: 'varchar',
  started_at: 'timestamp',
  duration_ms: 'bigint',
  sender: 'varchar',
  loaded: 'boolean',
  verdict: 'varchar',
  adherence: 'varchar',
  parent_run_id: 'varchar',
  first_boundary: 'varchar',
} satisfies Partial<Record<keyof Run, string>>;

export const RUNS = unpack({
  ...RUN_FIELDS,
  body: 'json',
  version: 'varchar',
  channels: 'varchar',
  attention: 'varchar',
  finding_stage: 'varchar',
  finding_code: 'varchar',
  finding_message: 'varchar',
  expected_stages: 'utinyint',
  missing_stages: 'utinyint',
  doubted_stages: 'utinyint',
  refusals: 'integer',
  interrupts: 'integer',
  skill_edits: 'integer',
  failed_steps: 'integer',
});

const rowOf = (run: Run): object => ({
  ...Object.fromEntries(Object.keys(RUN_FIELDS).map((name) => [name, run[name as keyof Run]])),
  body: run,
  ...digestOf(run),
});

export const packRuns = (runs: readonly Run[]): string => packRows(runs.map(rowOf));

const LINKS = unpack({ run_id: 'varchar', event_id: 'varchar', kind: 'varchar', basis: 'varchar', grade: 'varchar' });
const SESSIONS = unpack({ ...SESSION_KEY, project: 'varchar', body: 'json' });

/**
 * Lists the sessions in the temporary table `rebuilt`, and returns their findings. Skips a session whose mark is gone:
 * it was erased or reconstructed again after its events were fetched, and these findings would undo that.
 */
async function stillDue(
  db: Transaction,
  sessions: readonly PendingSession[],
  results: readonly Findings[],
): Promise<readonly Findings[]> {
  const resumed = new Map(results.map(({ session, since }) => [sessionKey(session), since]));
  const count = await db.run(
    `create or replace temp table rebuilt as from ${unpack({ ...SESSION_KEY, mark: 'bigint', since: 'timestamp' })}
     semi join state.pending using (agent, session_id, mark)`,
    [packRows(sessions.map((session) => ({ ...session, since: resumed.get(sessionKey(session)) })))],
  );
  if (count === sessions.length) return results;
  const due = new Set((await db.all<SessionKey>('select agent, session_id from rebuilt')).map(sessionKey));
  return results.filter(({ session }) => due.has(sessionKey(session)));
}

/** Also deletes all else that was concluded earlier of the sessions in `rebuilt`. */
async function replaceRuns(db: Transaction, results: readonly Findings[]): Promise<void> {
  // A run that has not changed keeps its revision, so that it is not exported again.
  await db.run(
    `create or replace temp table revised as
     select new.*, case when old.body::varchar = new.body::varchar then old.revision else nextval('finding.revision') end as revision
     from ${RUNS} new left join (from finding.runs semi join rebuilt using (agent, session_id)) old using (id)`,
    [packRuns(results.flatMap((result) => result.runs))],
  );
  await db.run(`${DROP_OUTDATED}; insert into finding.runs by name from revised`);
  await db.run(`insert into relationship.links select * replace (${idIn('event_id')} as event_id) from ${LINKS}`, [
    packRows(results.flatMap((result) => result.relationships)),
  ]);
}

const hasEarlierFindings = async (db: Reader): Promise<boolean> =>
  (await db.all('select 1 from finding.sessions semi join rebuilt using (agent, session_id) limit 1')).length > 0;

export async function replaceFindings(
  db: Transaction,
  sessions: readonly PendingSession[],
  found: readonly Findings[],
): Promise<void> {
  const results = await stillDue(db, sessions, found);
  // Most sessions of a first scan are new and have no run, and the statements for runs are slow to plan.
  if (results.some(({ runs }) => runs.length > 0) || (await hasEarlierFindings(db))) await replaceRuns(db, results);
  await addBookmarks(
    db,
    results.flatMap((result) => result.bookmark ?? []),
  );
  if (sessions.some((session) => session.events === 0)) await dropOrphanContexts(db);
  await db.run(`insert into finding.sessions from ${SESSIONS}`, [
    packRows(
      results.map(({ session: body }) => ({
        agent: body.agent,
        session_id: body.session_id,
        project: body.project,
        body,
      })),
    ),
  ]);
  await db.run(
    'delete from state.pending p using rebuilt s where p.agent = s.agent and p.session_id = s.session_id and p.mark <= s.mark',
  );
}
