// Stores the context of forwarded events by session, so that it cannot affect another session or the list of skills.
import { type SessionKey, sessionKey } from '../../model/event.js';
import { stableId } from '../../model/ids.js';
import { groupBy } from '../../util/lists.js';
import { type ForwardedContext, forwardedVersion } from '../../model/forwarded.js';
import type { SkillVersion } from '../../model/skill.js';
import { type Reader, SESSION_KEY, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';

export interface SessionContext extends SessionKey {
  body: ForwardedContext;
}

export async function addForwardedContexts(db: Transaction, sent: readonly SessionContext[]): Promise<void> {
  await db.run(
    `create or replace temp table new_grounds as
     select distinct * from ${unpack({ ...SESSION_KEY, id: 'varchar', body: 'json' })}
     anti join evidence.grounds using (agent, session_id, id)`,
    [packRows(sent.map((each) => ({ ...each, id: stableId(JSON.stringify(each.body)) })))],
  );
  await db.run(`
    insert into evidence.grounds from new_grounds;
    insert into state.pending by name select distinct agent, session_id from new_grounds;
    drop table new_grounds`);
}

export async function fetchForwardedContexts(
  db: Reader,
  sessions: readonly SessionKey[],
): Promise<(session: SessionKey) => ForwardedContext[]> {
  const rows = await jsonRows<SessionContext>(
    db,
    `select to_json({agent: agent, session_id: session_id, body: body})
     from evidence.grounds semi join ${unpack(SESSION_KEY)} using (agent, session_id) order by id`,
    [packRows(sessions)],
  );
  const bySession = groupBy(rows, sessionKey);
  return (session) => bySession.get(sessionKey(session))?.map((row) => row.body) ?? [];
}

/** Each version as it was sent with the first run that used it. */
export async function forwardedVersions(db: Reader, digests: readonly string[]): Promise<SkillVersion[]> {
  const sent = await jsonRows<ForwardedContext['versions'][number]>(
    db,
    `with firsts as (
       select agent, session_id, version from finding.runs where list_contains(string_split($1, ','), version)
       qualify row_number() over (partition by version order by started_at, id) = 1)
     select sent from (
       select version, unnest(json_extract(body, '$.versions[*]')) as sent from evidence.grounds join firsts using (agent, session_id))
     where (sent ->> 'digest') = version order by (sent ->> 'extractor_version')::integer`,
    [digests.join(',')],
  );
  return sent.map(forwardedVersion);
}

export async function dropOrphanContexts(db: Transaction): Promise<void> {
  await db.run(`delete from evidence.grounds g where not exists (
    from normalized.events e where e.agent = g.agent and e.session_id = g.session_id)`);
}
