// Remembers which repository each checkout belongs to, since a worktree is often deleted before its runs are looked at.
import type { Checkout } from '../../util/checkouts.js';
import { type Reader, type Transaction, packRows, unpack } from '../db/connection.js';

export interface StoredCheckout extends Checkout {
  /** The agent whose session led to it, and whose redactors it has passed. */
  agent: string;
}

const CHECKOUTS = unpack({ agent: 'varchar', path: 'varchar', repository: 'varchar' });
const LOCAL = 'anti join evidence.senders using (agent, session_id)';
const within = (path: string, folder: string): string => `starts_with(${path} || '/', ${folder} || '/')`;

export const loadCheckouts = (db: Reader): Promise<StoredCheckout[]> =>
  db.all('select agent, path, repository from evidence.checkouts order by all');

export async function removeCheckouts(db: Transaction, checkouts: readonly StoredCheckout[]): Promise<void> {
  await db.run(`delete from evidence.checkouts where (agent, path) in (select agent, path from ${CHECKOUTS})`, [
    packRows(checkouts),
  ]);
}

/** Earlier sessions in these checkouts are due again if they name another repository. */
export async function saveCheckouts(db: Transaction, checkouts: readonly StoredCheckout[]): Promise<void> {
  await removeCheckouts(db, checkouts);
  await db.run(`insert into evidence.checkouts select distinct * from ${CHECKOUTS}`, [packRows(checkouts)]);
  await db.run(
    `insert into state.pending by name select agent, session_id from (from finding.sessions ${LOCAL}) s
     where exists (from ${CHECKOUTS} c where c.agent = s.agent and ${within('s.project', 'c.path')}
       and c.repository is distinct from (s.body ->> 'repository'))`,
    [packRows(checkouts)],
  );
}

/** Removes the checkouts of the repositories in which no stored session was started. */
export async function dropOrphanCheckouts(db: Transaction): Promise<void> {
  await db.run(`delete from evidence.checkouts where (agent, repository) not in (
    select c.agent, c.repository from evidence.checkouts c
    join (select distinct agent, project from normalized.events) e on e.agent = c.agent and ${within('e.project', 'c.path')})`);
}

/** The remembered checkouts, and the projects that only their own path or session places in a repository. */
export const knownCheckouts = (db: Reader): Promise<StoredCheckout[]> =>
  db.all(`select agent, path, repository from evidence.checkouts
    union select agent, project, body ->> 'repository' as repository from finding.sessions where repository <> project`);
