// Looks on disk for the repositories of the sessions that await the engine, which reads no disk itself.
import { checkoutsOnDisk } from '../../core/files/git.js';
import type { Store } from '../../core/store/store.js';
import {
  type StoredCheckout,
  loadCheckouts,
  pendingProjects,
  saveCheckouts,
} from '../../core/store/write/checkouts.js';
import { type Route, routeOf } from '../runtime/wiring.js';

const keyOf = ({ agent, path }: StoredCheckout): string => `${agent}\0${path}`;

/** Resolves to all the known checkouts. With `liveAfter`, looks only for the sessions with a live event since that mark. */
export async function noteCheckouts(
  store: Store,
  routes: readonly Route[],
  liveAfter?: number,
): Promise<StoredCheckout[]> {
  const [projects, known] = await store.read(
    async (db) => [await pendingProjects(db, liveAfter), await loadCheckouts(db)] as const,
  );
  const found = projects.flatMap(({ agent, project }) => {
    const redaction = routeOf(agent, routes)?.redaction;
    if (!redaction) return [];
    return checkoutsOnDisk(project)
      .filter(({ path, repository }) => !redaction.excludes(path) && !redaction.excludes(repository))
      .map((checkout) => ({ agent, ...redaction.all(checkout) }));
  });
  const stored = new Map(known.map((each) => [keyOf(each), each.repository]));
  const fresh = [...new Map(found.map((each) => [keyOf(each), each])).values()].filter(
    (each) => stored.get(keyOf(each)) !== each.repository,
  );
  if (fresh.length === 0) return known;
  return store.write(async (db) => {
    await saveCheckouts(db, fresh);
    return loadCheckouts(db);
  });
}
