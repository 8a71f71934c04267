// Writes and restores backups. A backup is a store's file, so any DuckDB client can read it.
import fs from 'node:fs';
import path from 'node:path';
import { UserError, causeOf, codeOf, messageOf } from '../../util/errors.js';
import { isWithin } from '../../util/paths.js';
import { ForgottenProjects, forgottenSessionKey } from '../../privacy/forgotten.js';
import type { Reader, Transaction } from '../db/connection.js';
import { isDamagedStore, storeError } from '../db/damage.js';
import { scratchFolder, syncFolder } from './compact.js';
import { loadExcludedKeys } from './erase.js';
import {
  type Counts,
  REWRITE_DUE,
  copyTombstones,
  forgetSelection,
  loadForgottenProjects,
  selectInProjects,
  storedSessions,
} from './forget.js';
import { refuseNewer } from '../migrate.js';
import { storeFile } from '../db/file-path.js';
import { Store, peek } from '../store.js';

/** Exporters and live streams follow these sequences, and would skip a number that came twice. */
const SEQUENCES = ['evidence.record_number', 'finding.revision'];

async function countAll(db: Reader): Promise<Counts> {
  const [counts] = await db.all<Counts>(`select
    (select count(distinct (agent, session_id)) from normalized.events)::integer as sessions,
    (select count(*) from finding.runs)::integer as runs, (select count(*) from normalized.events)::integer as events`);
  return counts as Counts;
}

function refuseOwnFolder(store: Store, file: string): void {
  const real = (folder: string): string => fs.realpathSync(folder).replaceAll('\\', '/');
  let nearest = file;
  while (!fs.existsSync(nearest) && nearest !== path.dirname(nearest)) nearest = path.dirname(nearest);
  if (isWithin(real(nearest), real(path.dirname(store.file))))
    throw new UserError(`${file} is in the store's own folder.`, 'Keep backups elsewhere.');
}

/** Moves a file, or copies it across disks. The target gets its name only once it is complete. */
async function moveOut(from: string, to: string): Promise<void> {
  const partial = `${to}.${process.pid}.partial`;
  try {
    await fs.promises.rename(from, partial).catch(async (error: unknown) => {
      if (codeOf(error) !== 'EXDEV') throw error;
      await fs.promises.copyFile(from, partial);
    });
    const handle = await fs.promises.open(partial, 'r+');
    await handle.sync().finally(() => handle.close());
    fs.renameSync(partial, to);
    syncFolder(path.dirname(to));
  } finally {
    fs.rmSync(partial, { force: true });
  }
}

export async function writeBackup(
  store: Store,
  file: string,
  { replace, makeFolder }: { replace: boolean; makeFolder: boolean },
): Promise<Counts> {
  try {
    refuseOwnFolder(store, file);
    if (makeFolder) fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
    if (fs.existsSync(file) && !replace)
      throw new UserError(`${file} exists already.`, 'Give another name, or --force to replace it.');
    return await store.withCopy(async (copy) => {
      const counts = await peek(copy, countAll);
      await moveOut(copy, file);
      return counts;
    });
  } catch (error) {
    if (error instanceof UserError) throw error;
    throw new UserError(`Cannot write ${file}: ${causeOf(error)}.`, 'Check that folder and the free space.');
  }
}

/** Opens a private copy of a backup, brought to this release's format. */
async function openBackup(file: string, folder: string): Promise<Store> {
  const copy = storeFile(folder);
  fs.mkdirSync(path.dirname(copy), { recursive: true, mode: 0o700 });
  await fs.promises.copyFile(file, copy, fs.constants.COPYFILE_FICLONE);
  fs.chmodSync(copy, 0o600);
  // A store that was copied by hand keeps its latest commits beside it.
  if (fs.existsSync(`${file}.wal`)) await fs.promises.copyFile(`${file}.wal`, `${copy}.wal`);
  const format = await peek(copy, (db) => refuseNewer(db, file)).catch((error: unknown) => {
    if (error instanceof UserError || /newer version|can only read version/i.test(messageOf(error))) throw error;
    return 0;
  });
  if (format === 0) throw new Error('it is damaged, or is not a file that `sri backup` wrote');
  return (await Store.tryOpen(folder)) as Store;
}

/** Removes from a restored backup what was forgotten after it was made. Resolves to the number of such sessions. */
async function carryTombstones(live: Reader, db: Transaction): Promise<number> {
  const keys = new Set(await loadExcludedKeys(live));
  const projects = await loadForgottenProjects(live);
  await copyTombstones(live, db);
  const covered = await selectInProjects(db, new ForgottenProjects(projects));
  const toErase = new Set([...keys, ...covered.sessions.map(forgottenSessionKey)]);
  const sessions = (await storedSessions(db)).filter((session) => toErase.has(forgottenSessionKey(session)));
  if (sessions.length + covered.skills.length > 0) await forgetSelection(db, { sessions, skills: covered.skills }, []);
  return sessions.length;
}

async function continueSequences(live: Transaction, db: Transaction): Promise<void> {
  for (const name of SEQUENCES) {
    const next = async (of: Reader): Promise<number> =>
      Number((await of.all<{ n: bigint }>(`select nextval('${name}') as n`))[0]?.n);
    await db.run(`create or replace sequence ${name} start ${Math.max(await next(live), await next(db))}`);
  }
}

/** The store changes only in the last step, once every row of the backup has been read. */
export async function restoreBackup(store: Store, file: string): Promise<Counts & { left_forgotten: number }> {
  const folder = path.join(scratchFolder(store.file), 'restoring');
  let backup: Store | undefined;
  try {
    refuseOwnFolder(store, file);
    const opened = (backup = await openBackup(file, folder));
    const left_forgotten = await opened.write((db) => store.read((live) => carryTombstones(live, db)));
    const counts = await opened.read(countAll);
    await store.replaceWith(opened, (live) =>
      opened.write(async (db) => {
        await continueSequences(live, db);
        await db.run('delete from state.settings where name = $1', [REWRITE_DUE]);
      }),
    );
    return { ...counts, left_forgotten };
  } catch (error) {
    if (error instanceof UserError && !error.message.includes(folder)) throw error;
    const isDamaged = isDamagedStore(storeError(error, file) ?? error);
    const cause = isDamaged ? 'it is damaged' : causeOf(error).replaceAll(storeFile(folder), file);
    throw new UserError(`Cannot restore ${file}: ${cause}.`, 'The store is unchanged.');
  } finally {
    await backup?.close();
    fs.rmSync(folder, { recursive: true, force: true });
  }
}
