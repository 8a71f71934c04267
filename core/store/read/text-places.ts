// Finds where on this machine the text of a version may be read again. The text itself is never stored.
import type { Reader } from '../db/connection.js';

const MAX_SESSION_FILES = 5;

/** A sender's folders are not on this disk, whatever they are called. */
const OWN_RUNS = '(from finding.runs where version = $1 and sender is null)';

/** The folders, and command files, that have held the version. The latest first. */
export async function foldersOfVersion(db: Reader, digest: string): Promise<string[]> {
  const rows = await db.all<{ path: string }>(
    `select path from (
       select path, since as time from evidence.skill_sightings where (body ->> 'digest') = $1
       union all select skill_path, started_at from ${OWN_RUNS} where skill_path is not null)
     group by path order by max(time) desc limit 20`,
    [digest],
  );
  return rows.map(({ path }) => path);
}

/** The sources in which the version's latest runs show a skill's text. */
export const sourcesOfVersion = (db: Reader, digest: string): Promise<{ adapter: string; uri: string }[]> =>
  db.all(
    `select s.adapter, s.uri
     from (from normalized.events semi join ${OWN_RUNS} using (agent, session_id)
           where type in ('instruction.loaded', 'tool.completed') and contains(fact, '"copy"')) e
     join evidence.records r on r.number = e.record join evidence.sources s on s.id = r.source_id
     where s.uri is not null group by all order by max(e.occurred_at) desc limit ${MAX_SESSION_FILES}`,
    [digest],
  );
