// Deletes the collected data, for `sri uninstall --purge`.
import fs from 'node:fs';
import path from 'node:path';
import { UserError } from '../../core/util/errors.js';
import { scratchFolder } from '../../core/store/maintenance/compact.js';
import { damagedFolder } from '../../core/store/maintenance/set-aside.js';
import { tryLock } from '../../core/store/db/lock.js';
import { snapshotFolder } from '../../core/store/team/snapshot.js';
import { storeFile } from '../../core/store/db/file-path.js';
import { lossFolder } from '../../plugins/receivers/hooks/dropped-events.js';
import { queueFolder } from '../../plugins/receivers/hooks/queue.js';

/** Named one by one: SRI_HOME also holds the user's config, and may hold anything else. */
export const collectedData = (state: string): string[] =>
  [
    storeFile(state),
    `${storeFile(state)}.wal`,
    `${storeFile(state)}.tmp`,
    snapshotFolder(storeFile(state)),
    scratchFolder(storeFile(state)),
    damagedFolder(storeFile(state)),
    queueFolder(state),
    lossFolder(state),
    path.join(state, 'prompt.key'),
  ].filter((file) => fs.existsSync(file));

/** Runs `first`, then deletes all that was collected. It does neither while another process has the store. */
export async function purge(state: string, first: () => void): Promise<void> {
  const folder = path.dirname(storeFile(state));
  const release = fs.existsSync(folder) ? await tryLock(folder) : () => undefined;
  if (!release) throw new UserError('The store is in use, so nothing was changed.', 'Run `sri stop` first.');
  try {
    first();
    for (const file of collectedData(state)) fs.rmSync(file, { recursive: true, force: true });
  } finally {
    release();
  }
}
