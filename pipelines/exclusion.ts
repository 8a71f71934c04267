import type { Redaction } from '../core/privacy/redaction.js';
import { eraseExcluded } from '../core/store/maintenance/erase.js';
import { redactCatalog } from '../core/store/maintenance/redact-catalog.js';
import { readSetting, writeSetting } from '../core/store/db/settings.js';
import { type SettleOptions, routeOf } from './reconstruct/pending-sessions.js';
import type { Route } from './runtime/wiring.js';

const ruleOf = ({ id, redaction }: Route): string => `${id}@${redaction.digest}`;

/** What cannot be read again is reached here: a project that is excluded later, and the history of the skills. */
export async function applyExclusions({ store, routes }: Pick<SettleOptions, 'store' | 'routes'>): Promise<void> {
  const rules = routes.map(ruleOf).join(' ');
  const before = await store.read((db) => readSetting(db, 'redactions'));
  if (before === rules) return;
  // A pattern may match its own replacement, so nothing passes the same redactors twice.
  const changedFor = (agent: string): Redaction | undefined => {
    const route = routeOf(agent, routes);
    return route && !before?.split(' ').includes(ruleOf(route)) ? route.redaction : undefined;
  };
  await store.write(async (db) => {
    const erased = await eraseExcluded(
      db,
      (agent, folder) => routeOf(agent, routes)?.redaction.excludes(folder) ?? false,
    );
    await redactCatalog(db, changedFor, erased);
    await writeSetting(db, 'redactions', rules);
  });
}
