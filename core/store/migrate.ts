// Brings a store's tables and views up to this release's format.
import { UserError } from '../util/errors.js';
import { stableId } from '../model/ids.js';
import type { Reader, Transaction } from './db/connection.js';
import { LAYERS } from './migrations/001-layers.js';
import { RELAY } from './migrations/002-relay.js';
import { IMPORTS } from './migrations/003-imports.js';
import { EXPERIMENTS } from './migrations/004-experiments.js';
import { SENDERS } from './migrations/005-senders.js';
import { FORGOTTEN } from './migrations/006-forgotten.js';
import { BOOKMARKS } from './migrations/007-bookmarks.js';
import { LIVE } from './migrations/008-live.js';
import { ADHERENCE } from './migrations/009-adherence.js';
import { REPOSITORIES } from './migrations/010-repositories.js';
import { STATED_FILES } from './migrations/011-stated-files.js';
import { readSetting, writeSetting } from './db/settings.js';
import { LAST_UNCLEAN_FORMAT, cleanOperands } from './maintenance/clean-operands.js';
import { viewsSql } from './views.js';

/** Migration N is entry N - 1. A released one never changes: add the next. */
const MIGRATIONS: readonly string[] = [
  LAYERS,
  RELAY,
  IMPORTS,
  EXPERIMENTS,
  SENDERS,
  FORGOTTEN,
  BOOKMARKS,
  LIVE,
  ADHERENCE,
  REPOSITORIES,
  STATED_FILES,
];

export const STORE_FORMAT = MIGRATIONS.length;

/** Resolves to the store's format, 0 for an empty file. */
export async function refuseNewer(db: Reader, file: string): Promise<number> {
  const tables = await db.all(`from duckdb_tables() where schema_name = 'state' and table_name = 'migrations'`);
  if (tables.length === 0) return 0;
  const [row] = await db.all<{ format: number }>('select max(number) as format from state.migrations');
  const format = row?.format ?? 0;
  if (format <= STORE_FORMAT) return format;
  throw new UserError(
    `${file} was written by a newer release of sri (store format ${format}; this one reads up to ${STORE_FORMAT}). It is unchanged.`,
    'Upgrade sri, or set SRI_HOME to another folder.',
  );
}

export async function migrate(db: Transaction, file: string): Promise<void> {
  const format = await refuseNewer(db, file);
  for (const [at, migration] of MIGRATIONS.entries()) {
    if (at < format) continue;
    await db.run(migration);
    await db.run('insert into state.migrations values ($1, epoch_ms($2::bigint))', [at + 1, Date.now()]);
  }
  if (format > 0 && format <= LAST_UNCLEAN_FORMAT) await cleanOperands(db);
  // Views hold no data, so they are simply made again whenever their text differs.
  const views = viewsSql();
  if (format === STORE_FORMAT && (await readSetting(db, 'views')) === stableId(views)) return;
  await db.run(views);
  await writeSetting(db, 'views', stableId(views));
}
