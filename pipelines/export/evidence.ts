// Collects the events behind each run, for exporters that send them along.
import { excerptsOf } from '../../core/lifecycle/excerpt.js';
import { forwardedContextOf } from '../../core/lifecycle/forwarded-context.js';
import { type Event, sessionKey } from '../../core/model/event.js';
import { groupBy } from '../../core/util/lists.js';
import { type ForwardedSession, forwardedContextSchema } from '../../core/model/forwarded.js';
import type { RunDetail } from '../../core/model/run-detail.js';
import type { Run } from '../../core/model/run.js';
import type { Reader } from '../../core/store/db/connection.js';
import { sessionsInPages } from '../../core/store/read/events.js';
import { detailOf, linksOf } from '../../core/store/read/runs.js';
import { runsOfSessions } from '../../core/store/write/export-state.js';
import { sessionVersionsOf } from '../../core/store/read/session-versions.js';
import { loadSkillContexts } from '../reconstruct/pending-sessions.js';
import type { Route } from '../runtime/wiring.js';

/** The runs with their timelines, and for each, by its id, what another store needs to reach it again. */
export async function withEvidence(
  db: Reader,
  routes: readonly Route[],
  runs: readonly Run[],
): Promise<{ runs: RunDetail[]; evidence: Record<string, ForwardedSession> }> {
  const sessions = runs.map(({ agent, session_id }) => ({ agent, session_id }));
  const skillContextOf = await loadSkillContexts(db, routes, sessions);
  const siblings = groupBy(await runsOfSessions(db, sessions), sessionKey);
  const copies = await sessionVersionsOf(db, [...siblings.values()].flat());
  const wanted = groupBy(runs, sessionKey);
  const runsOf = (session: readonly Event[]): Run[] => wanted.get(sessionKey(session[0] as Event)) ?? [];
  const linked: Awaited<ReturnType<typeof linksOf>> = new Map();
  const evidence: Record<string, ForwardedSession> = {};
  for await (const page of sessionsInPages(db, sessions)) {
    const byId = new Map<string, Event>();
    for (const session of page) for (const event of session) byId.set(event.id, event);
    const stored = (id: string): Event => byId.get(id) as Event;
    for (const [id, links] of await linksOf(db, page.flatMap(runsOf), stored)) linked.set(id, links);
    for (const session of page) {
      const excerptOf = excerptsOf(session, stored);
      for (const run of runsOf(session)) {
        const events = excerptOf(new Set(linked.get(run.id)?.map(({ event }) => event.id)));
        // Which skill a step belongs to depends on what the other skills of its turn declare.
        const turns = new Set(events.map((event) => event.turn_id));
        const near = siblings.get(sessionKey(run))?.filter((other) => other.id === run.id || turns.has(other.turn_id));
        const context = forwardedContextOf(near ?? [], events, skillContextOf(run), copies);
        evidence[run.id] = { events, grounds: forwardedContextSchema.safeParse(context).data };
      }
    }
  }
  // The timelines come last, when the memory that ordering a long session took is free again.
  return { runs: runs.map((run) => detailOf(run, linked.get(run.id))), evidence };
}
