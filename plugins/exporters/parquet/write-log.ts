// Records which runs this server wrote to which day of a lake, so that the writer can withdraw a moved or deleted run
// without searching the lake. Holds only hashes, dates and senders.
import { randomBytes } from 'node:crypto';
import type { SessionKey } from '../../../core/model/event.js';
import { stableId } from '../../../core/model/ids.js';
import type { Run } from '../../../core/model/run.js';
import { type Reader, SESSION_KEY, type Transaction, packRows, unpack } from '../../../core/store/db/connection.js';

export interface Entry {
  id: string;
  day: string;
  sender: string | null;
}

/** A session as the store has it now. */
export interface SessionRuns extends SessionKey {
  first_day: string;
  ids: string[];
}

const ENTRIES = unpack({ id: 'varchar', day: 'varchar', session: 'varchar', sender: 'varchar' });
const hashOf = ({ agent, session_id }: SessionKey): string => stableId(agent, session_id);

export const dayOf = (time: string | number): string => new Date(time).toISOString().slice(0, 10);
export const DAY_MS = 86_400_000;

export const sessionsOf = (store: Reader, runs: readonly Run[]): Promise<SessionRuns[]> =>
  store.all(
    `select agent, session_id, any_value((s.body ->> 'started_at')[:10]) as first_day, list(r.id) as ids
     from (from finding.sessions semi join ${unpack(SESSION_KEY)} using (agent, session_id)) s
     join finding.runs r using (agent, session_id) group by agent, session_id`,
    [packRows(runs.map(({ agent, session_id }) => ({ agent, session_id })))],
  );

/** Returns this server's name in the lake, and a revision above all its earlier ones, even if the clock was set back. */
export async function nextRevision(db: Transaction, now: number): Promise<{ writer: string; revision: number }> {
  await db.run(`
    create table if not exists writer as select '${randomBytes(4).toString('hex')}' as writer, 0::double as revision;
    create table if not exists written (id varchar, day varchar, session varchar, sender varchar)`);
  const [row] = await db.all<{ writer: string; revision: number }>(
    'update writer set revision = greatest(revision + 1, $1::double) returning *',
    [String(now)],
  );
  return row as { writer: string; revision: number };
}

/** Records the runs about to be written, and returns their sessions' earlier entries that are now outdated. */
export async function recordRuns(
  db: Transaction,
  runs: readonly Run[],
  sessions: readonly SessionRuns[],
): Promise<Entry[]> {
  const entries = [
    packRows(runs.map((run) => ({ id: run.id, day: dayOf(run.started_at), session: hashOf(run), sender: run.sender }))),
  ];
  const earlier = await db.all<Entry & { session: string }>(
    `from written where session in (select session from ${ENTRIES})`,
    entries,
  );
  await db.run(`insert into written from ${ENTRIES} anti join written using (id, day)`, entries);
  const days = new Map(runs.map((run) => [run.id, dayOf(run.started_at)]));
  const current = new Map(sessions.map((session) => [hashOf(session), session]));
  return earlier.filter(({ id, day, session }) => {
    if (days.has(id)) return days.get(id) !== day;
    const now = current.get(session);
    // A run from before all that the store still has was taken by its retention, and the lake may keep it.
    return now !== undefined && !now.ids.includes(id) && day >= now.first_day;
  });
}

export const deleteEntries = (db: Transaction, entries: readonly Entry[]): Promise<number> =>
  db.run(`delete from written where (id, day) in (select id, day from ${ENTRIES})`, [packRows(entries)]);

export const deleteEntriesBefore = (db: Transaction, day: string): Promise<number> =>
  db.run('delete from written where day < $1', [day]);
