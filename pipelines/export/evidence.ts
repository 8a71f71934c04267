// Collects the events behind each run, for exporters that send them along.
import { excerptsOf } from '../../core/lifecycle/excerpt.js';
import { forwardedContextOf } from '../../core/lifecycle/forwarded-context.js';
import { type Event, sessionKey } from '../../core/model/event.js';
import { groupBy } from '../../core/util/lists.js';
import { type ForwardedSession, forwardedContextSchema } from '../../core/model/forwarded.js';
import type { RunDetail } from '../../core/model/run-detail.js';
import type { Reader } from '../../core/store/db/connection.js';
import { fetchSessions } from '../../core/store/read/events.js';
import { runsOfSessions } from '../../core/store/write/export-state.js';
import { loadSkillContexts } from '../reconstruct/pending-sessions.js';
import type { Route } from '../runtime/wiring.js';

/** For each run, by its id, what another store needs to reach it again. */
export async function evidenceOf(
  db: Reader,
  routes: readonly Route[],
  runs: readonly RunDetail[],
): Promise<Record<string, ForwardedSession>> {
  const sessions = runs.map(({ agent, session_id }) => ({ agent, session_id }));
  const skillContextOf = await loadSkillContexts(db, routes, sessions);
  const wanted = groupBy(runs, sessionKey);
  const siblings = groupBy(await runsOfSessions(db, sessions), sessionKey);
  const byRun: Record<string, ForwardedSession> = {};
  for (const load of await fetchSessions(db, sessions)) {
    const session = load();
    const key = sessionKey(session[0] as Event);
    const excerptOf = excerptsOf(session);
    for (const run of wanted.get(key) ?? []) {
      const events = excerptOf(run);
      // Which skill a step belongs to depends on what the other skills of its turn declare.
      const turns = new Set(events.map((event) => event.turn_id));
      const near = siblings.get(key)?.filter((other) => other.id === run.id || turns.has(other.turn_id)) ?? [];
      byRun[run.id] = {
        events,
        grounds: forwardedContextSchema.safeParse(forwardedContextOf(near, events, skillContextOf(run))).data,
      };
    }
  }
  return byRun;
}
