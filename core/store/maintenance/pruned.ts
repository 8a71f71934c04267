// Remembers how far each session was pruned, by a hash of its id, so that reading its file again restores nothing.
import type { SessionKey } from '../../model/event.js';
import { SESSION_KEY, type Transaction, packRows, unpack } from '../db/connection.js';

const SETTING = `'pruned ' || md5(agent || ' ' || session_id)`;

/** Call it before the sessions' events are removed. */
export async function markPruned(db: Transaction, sessions: readonly SessionKey[]): Promise<void> {
  await db.run(
    `insert or replace into state.settings
     select name, greatest(last, value::bigint)::varchar from (
       select ${SETTING} as name, epoch_ms(max(occurred_at)) as last
       from normalized.events semi join ${unpack(SESSION_KEY)} using (agent, session_id) group by agent, session_id)
     left join (from state.settings where name ^@ 'pruned ') using (name)`,
    [packRows(sessions)],
  );
}

/** Drops the staged events that were pruned. What a session adds later stays, and so does all that the user imports. */
export async function dropPruned(db: Transaction): Promise<void> {
  await db.run(`delete from staged using state.settings
    where name ^@ 'pruned ' and name = ${SETTING} and not source_id ^@ 'i_'
      -- An event with no clock takes its file's time, which a touch moves.
      and (time_source = 'file' or epoch_ms(occurred_at) <= try_cast(value as bigint))`);
}
