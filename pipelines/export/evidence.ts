import { excerptsOf } from '../../core/lifecycle/excerpt.js';
import { groundsOf } from '../../core/lifecycle/forwarded-context.js';
import { type Event, sessionKey } from '../../core/model/event.js';
import { groupBy } from '../../core/util/lists.js';
import { type Parcel, groundsSchema } from '../../core/model/forwarded.js';
import type { RunDetail } from '../../core/model/run-detail.js';
import type { Reader } from '../../core/store/db/connection.js';
import { fetchSessions } from '../../core/store/read/events.js';
import { runsOfSessions } from '../../core/store/write/export-state.js';
import { loadKnowledge } from '../reconstruct/pending-sessions.js';
import type { Route } from '../runtime/wiring.js';

/** For each run, by its id, what another store needs to reach it again. */
export async function evidenceOf(
  db: Reader,
  routes: readonly Route[],
  runs: readonly RunDetail[],
): Promise<Record<string, Parcel>> {
  const sessions = runs.map(({ agent, session_id }) => ({ agent, session_id }));
  const knowledgeOf = await loadKnowledge(db, routes, sessions);
  const wanted = groupBy(runs, sessionKey);
  const siblings = groupBy(await runsOfSessions(db, sessions), sessionKey);
  const parcels: Record<string, Parcel> = {};
  for (const load of await fetchSessions(db, sessions)) {
    const session = load();
    const key = sessionKey(session[0] as Event);
    const excerptOf = excerptsOf(session);
    for (const run of wanted.get(key) ?? []) {
      const events = excerptOf(run);
      // Which skill a step belongs to depends on what the other skills of its turn declare.
      const turns = new Set(events.map((event) => event.turn_id));
      const near = siblings.get(key)?.filter((other) => other.id === run.id || turns.has(other.turn_id)) ?? [];
      parcels[run.id] = { events, grounds: groundsSchema.safeParse(groundsOf(near, events, knowledgeOf(run))).data };
    }
  }
  return parcels;
}
