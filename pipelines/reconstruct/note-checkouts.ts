// Looks on disk for the repositories of the sessions that await the engine, which reads no disk itself.
import { checkoutsOnDisk } from '../../core/files/git.js';
import type { Store } from '../../core/store/store.js';
import { type StoredCheckout, saveCheckouts } from '../../core/store/write/checkouts.js';
import type { PendingSession } from '../../core/store/write/findings.js';
import { groupBy, unique } from '../../core/util/lists.js';
import { type Route, routeOf } from '../runtime/wiring.js';

const keyOf = ({ agent, path }: StoredCheckout): string => `${agent}\0${path}`;

/** Stores the checkouts of these sessions that are new or have changed. Resolves to whether there were any. */
export async function noteCheckouts(
  store: Store,
  routes: readonly Route[],
  sessions: readonly PendingSession[],
  known: readonly StoredCheckout[],
): Promise<boolean> {
  const found = [...groupBy(sessions, ({ agent }) => agent)].flatMap(([agent, own]) => {
    const redaction = routeOf(agent, routes)?.redaction;
    if (!redaction) return [];
    return unique(own.flatMap(({ projects }) => projects))
      .flatMap(checkoutsOnDisk)
      .filter(({ path, repository }) => !redaction.excludes(path) && !redaction.excludes(repository))
      .map((checkout) => ({ agent, ...redaction.all(checkout) }));
  });
  const stored = new Map(known.map((each) => [keyOf(each), each.repository]));
  const fresh = [...new Map(found.map((each) => [keyOf(each), each])).values()].filter(
    (each) => stored.get(keyOf(each)) !== each.repository,
  );
  if (fresh.length > 0) await store.write((db) => saveCheckouts(db, fresh));
  return fresh.length > 0;
}
