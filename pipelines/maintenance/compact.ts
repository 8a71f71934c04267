// Rewrites the store's file, so that what was removed is gone from its bytes, also after a removal was cut short.
import { UserError, causeOf } from '../../core/util/errors.js';
import { REWRITE_DUE } from '../../core/store/maintenance/forget.js';
import { readSetting } from '../../core/store/db/settings.js';
import type { Store } from '../../core/store/store.js';

export const isRewriteDue = async (store: Store): Promise<boolean> =>
  (await store.read((db) => readSetting(db, REWRITE_DUE))) !== undefined;

export async function rewriteIfDue(store: Store): Promise<void> {
  if (!(await isRewriteDue(store))) return;
  try {
    await store.replaceWith(store);
  } catch (error) {
    throw new UserError(
      `The rows are deleted, but their bytes are still in ${store.file}: ${causeOf(error)}`,
      'Writing it anew takes free space as large as the file. Run the command again to finish.',
    );
  }
  await store.write((db) => db.run('delete from state.settings where name = $1', [REWRITE_DUE]));
}
