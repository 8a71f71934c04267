// Looks on disk for the repositories of the sessions that await the engine, which reads no disk itself.
import os from 'node:os';
import { checkoutsOnDisk } from '../../core/files/git.js';
import type { Store } from '../../core/store/store.js';
import {
  type StoredCheckout,
  loadCheckouts,
  pendingProjects,
  saveCheckouts,
} from '../../core/store/write/checkouts.js';
import { type Checkout, checkoutOf } from '../../core/util/checkouts.js';
import { resolvePath } from '../../core/util/paths.js';
import { type Route, routeOf } from '../runtime/wiring.js';

const keyOf = ({ agent, path }: StoredCheckout): string => `${agent}\0${path}`;

function checkoutsOf(project: string, known: readonly Checkout[]): Checkout[] {
  const found = checkoutsOnDisk(project);
  // A deleted worktree in a tool's folder of this home looks like a worktree of the home itself.
  const isMistaken = found.length === 0 && checkoutOf(project, known)?.repository === resolvePath(os.homedir());
  return isMistaken ? [{ path: project, repository: project }] : found;
}

export async function noteCheckouts(store: Store, routes: readonly Route[]): Promise<void> {
  const projects = await store.read(pendingProjects);
  if (projects.length === 0) return;
  const known = await store.read(loadCheckouts);
  const found = projects.flatMap(({ agent, project }) => {
    const redaction = routeOf(agent, routes)?.redaction;
    if (!redaction) return [];
    return checkoutsOf(project, known)
      .filter(({ path, repository }) => !redaction.excludes(path) && !redaction.excludes(repository))
      .map((checkout) => ({ agent, ...redaction.all(checkout) }));
  });
  const stored = new Map(known.map((each) => [keyOf(each), each.repository]));
  const fresh = [...new Map(found.map((each) => [keyOf(each), each])).values()].filter(
    (each) => stored.get(keyOf(each)) !== each.repository,
  );
  if (fresh.length > 0) await store.write((db) => saveCheckouts(db, fresh));
}
