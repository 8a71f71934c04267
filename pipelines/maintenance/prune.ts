// Removes old sessions, for `sri prune` and the service's retention job.
import { UserError } from '../../core/util/errors.js';
import { type Counts, countOf, removeSessions, sessionsEndedBefore } from '../../core/store/maintenance/forget.js';
import { markPruned } from '../../core/store/maintenance/pruned.js';
import type { Reader } from '../../core/store/db/connection.js';
import type { SessionKey } from '../../core/model/event.js';
import type { Runtime } from '../runtime/runtime.js';
import { rewriteIfDue } from './compact.js';

const DAY_MS = 86_400_000;

export interface PruneRequest {
  /** In place of the config's `retention_days`. */
  days?: number;
  dry_run?: boolean;
}

export interface PruneReport extends Counts {
  days: number;
  /** Sessions whose last event is earlier than this are removed, each as a whole. */
  before: string;
  dry_run: boolean;
}

export async function prune(
  runtime: Pick<Runtime, 'config' | 'clock' | 'store' | 'scheduler' | 'scanner'>,
  request: PruneRequest,
): Promise<PruneReport> {
  const { store } = runtime;
  const { days = runtime.config.retention_days, dry_run = false } = request;
  if (days === undefined) {
    throw new UserError(
      'No retention is set, so everything is kept.',
      'Give --days, or set retention_days in the config (`sri config init` makes one).',
    );
  }
  if (!(days >= 1)) throw new UserError('Retention is one day or more.');
  const before = Math.max(0, Math.floor(runtime.clock() - days * DAY_MS));
  const select = async (db: Reader): Promise<[SessionKey[], PruneReport]> => {
    const sessions = await sessionsEndedBefore(db, before);
    return [sessions, { days, before: new Date(before).toISOString(), dry_run, ...(await countOf(db, sessions)) }];
  };
  await runtime.scheduler.catchUp();
  if (dry_run) return (await store.read(select))[1];
  return runtime.scanner.runExclusive(async () => {
    const report = await store.write(async (db) => {
      const [sessions, selected] = await select(db);
      if (sessions.length === 0) return selected;
      await markPruned(db, sessions);
      await removeSessions(db, sessions);
      return selected;
    });
    await rewriteIfDue(store);
    return report;
  });
}
