// Loads one session with its runs.
import { NotFound, UserError } from '../../util/errors.js';
import type { Run, Session } from '../../model/run.js';
import { type Reader, jsonRows } from '../db/connection.js';
import { listRuns } from './runs.js';

export interface SessionDetail extends Session {
  /** Oldest first. */
  runs: Run[];
}

export async function findSession(db: Reader, { id, agent }: { id: string; agent?: string }): Promise<SessionDetail> {
  const found = await jsonRows<Session>(
    db,
    'select body from finding.sessions where session_id = $1 and agent = coalesce($2, agent) order by agent',
    [id, agent ?? null],
  );
  const [session] = found;
  if (!session) throw new NotFound(`No session has the id "${id}".`);
  if (found.length > 1)
    throw new UserError(
      `Several agents have a session "${id}": ${found.map((each) => each.agent).join(', ')}.`,
      'Name the agent.',
    );
  return { ...session, runs: (await listRuns(db, { session: id, agent: session.agent })).reverse() };
}
