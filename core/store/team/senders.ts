// Keeps senders apart. A session, and the id of an event, belong to whoever sent them first. What another sender
// calls by the same name is stored under a name of its own, so nobody can change or displace another's evidence.
import { type SessionKey, sessionKey } from '../../model/event.js';
import { type Reader, SESSION_KEY, type Transaction, packRows, unpack } from '../db/connection.js';

export interface Claim extends SessionKey {
  sender: string;
}

export const claimKey = (claim: Claim): string => `${claim.sender}\0${sessionKey(claim)}`;

/** No id from outside can take this form: one with a space in it is hashed. */
export const senderScoped = (sent: Claim): Claim => ({ ...sent, session_id: `${sent.session_id} (${sent.sender})` });

export const idAsSent = ({ session_id }: SessionKey): string => session_id.split(' ')[0] as string;

const CLAIMS = unpack({ ...SESSION_KEY, sender: 'varchar' });

export async function fetchSenders(db: Reader, sessions: readonly SessionKey[]): Promise<Map<string, string>> {
  const rows = await db.all<Claim>(`from evidence.senders semi join ${unpack(SESSION_KEY)} using (agent, session_id)`, [
    packRows(sessions),
  ]);
  return new Map(rows.map((row) => [sessionKey(row), row.sender]));
}

/** Resolves to the stored id of each claim's session, by the claim's key, where that is not the id that was sent. */
export async function claimSessions(db: Transaction, claims: readonly Claim[]): Promise<Map<string, string>> {
  const owners: Map<string, string | null> = await fetchSenders(db, [...claims, ...claims.map(senderScoped)]);
  const unclaimed = claims.filter((claim) => !owners.has(sessionKey(claim)));
  if (unclaimed.length > 0) {
    const local = await db.all<SessionKey>(
      `from (select agent, session_id from finding.sessions union all select agent, session_id from state.pending)
       semi join ${unpack(SESSION_KEY)} using (agent, session_id)`,
      [packRows(unclaimed)],
    );
    for (const session of local) owners.set(sessionKey(session), null);
  }
  const renamed = new Map<string, string>();
  const added: Claim[] = [];
  for (const claim of claims) {
    const owner = owners.get(sessionKey(claim));
    const isTaken = (owner !== undefined && owner !== claim.sender) || owners.has(sessionKey(senderScoped(claim)));
    const stored = isTaken ? senderScoped(claim) : claim;
    if (isTaken) renamed.set(claimKey(claim), stored.session_id);
    if (!owners.has(sessionKey(stored))) added.push(stored);
    owners.set(sessionKey(stored), claim.sender);
  }
  if (added.length > 0) await db.run(`insert into evidence.senders from ${CLAIMS}`, [packRows(added)]);
  return renamed;
}

export async function renameStaged(
  db: Transaction,
  claims: readonly Claim[],
  renamed: ReadonlyMap<string, string>,
): Promise<void> {
  const rows = claims.map((claim) => ({ ...claim, name: renamed.get(claimKey(claim)) })).filter(({ name }) => name);
  await db.run(
    `update staged s set session_id = r.name from ${unpack({ ...SESSION_KEY, sender: 'varchar', name: 'varchar' })} r
     where s.sender = r.sender and s.agent = r.agent and s.session_id = r.session_id`,
    [packRows(rows)],
  );
}

/** Gives new ids to staged events whose ids are another's. Resolves to their number: the new ids need the same check. */
export function separateIds(db: Transaction): Promise<number> {
  return db.run(`
    update staged s set id = md5_number_lower(id || ' ' || sender) where sender is not null and record in (
      with held as (
        select id, sender from (from normalized.events semi join staged using (id))
        left join evidence.senders using (agent, session_id))
      select record from staged new join held using (id) where held.sender is distinct from new.sender
      union all
      select record from staged anti join held using (id)
      qualify sender <> min(coalesce(sender, '')) over (partition by id))`);
}
