// Applies new exclusions and redactors to data that is already stored. It comes before any scan, and before any export.
import type { Redaction } from '../../core/privacy/redaction.js';
import { eraseExcluded } from '../../core/store/maintenance/erase.js';
import { markSessions } from '../../core/store/maintenance/forget.js';
import { redactCatalog, redactCheckouts } from '../../core/store/maintenance/redact-catalog.js';
import { readSetting, writeSetting } from '../../core/store/db/settings.js';
import type { Store } from '../../core/store/store.js';
import { type Route, routeOf } from '../runtime/wiring.js';
import { exclusionKey } from './session-filter.js';

const ruleOf = ({ id, redaction }: Route): string => `${id}@${redaction.digest}`;

/** Resolves to whether the rules had changed. */
export async function applyExclusions(store: Store, routes: readonly Route[]): Promise<boolean> {
  const rules = routes.map(ruleOf).join(' ');
  const before = await store.read((db) => readSetting(db, 'redactions'));
  if (before === rules) return false;
  // A pattern may match its own replacement, so nothing passes the same redactors twice.
  const changedFor = (agent: string): Redaction | undefined => {
    const route = routeOf(agent, routes);
    return route && !before?.split(' ').includes(ruleOf(route)) ? route.redaction : undefined;
  };
  await store.write(async (db) => {
    const { skillFolders, inLostWorktrees } = await eraseExcluded(
      db,
      (agent, folder) => routeOf(agent, routes)?.redaction.excludes(folder) ?? false,
    );
    await markSessions(
      db,
      inLostWorktrees.map((session) => exclusionKey(session, routeOf(session.agent, routes) as Route)),
    );
    await redactCatalog(db, changedFor, skillFolders);
    await redactCheckouts(db, changedFor);
    await writeSetting(db, 'redactions', rules);
  });
  return true;
}
