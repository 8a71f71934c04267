// Records imports, and undoes them. The id of each source that an import read starts with the import's id.
import { randomBytes } from 'node:crypto';
import { fileOf } from '../../plugin/receiver.js';
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';
import { dropOrphanContexts } from '../team/forwarded-context.js';
import { PAGE_IDS, idPages } from '../db/id-pages.js';
import { rank } from './staging.js';

export interface ImportedFile {
  file: string;
  /** The SHA-256 of its bytes. Null if it was not read to its end. */
  digest: string | null;
  profile: string;
  profile_version: number;
}

export interface PastImport {
  id: string;
  imported_at: string;
  files: ImportedFile[];
  records: number;
  rejected: number;
  new_events: number;
  runs: number;
  complete: boolean;
}

export const newImportId = (): string => `i_${randomBytes(4).toString('hex')}`;

/** Newest first. */
export const listImports = (db: Reader): Promise<PastImport[]> =>
  jsonRows(db, 'select body from evidence.imports order by imported_at desc, id');

export async function saveImport(db: Transaction, body: PastImport): Promise<void> {
  await db.run('delete from evidence.imports where id = $1', [body.id]);
  await db.run(
    `insert into evidence.imports from ${unpack({ id: 'varchar', imported_at: 'timestamp', body: 'json' })}`,
    [packRows([{ ...body, body }])],
  );
}

/** The files of an import of which some event is stored. Undefined when it has no event at all. */
export async function filesInUse(db: Reader, { id, files }: PastImport): Promise<ImportedFile[] | undefined> {
  const sources = await db.all<{ uri: string | null }>('select uri from evidence.sources where id ^@ $1', [id]);
  const used = new Set(sources.flatMap(({ uri }) => (uri === null ? [] : [uri, fileOf(uri)])));
  return sources.length === 0 ? undefined : files.filter(({ file }) => used.has(file));
}

/** Drops from these imports' lists the files that have no events left, since a file's name may reveal its content. */
export async function forgetFilesOfImports(db: Transaction, ids: readonly string[]): Promise<void> {
  for (const past of (await listImports(db)).filter(({ id }) => ids.includes(id))) {
    const files = await filesInUse(db, past);
    if (files) await saveImport(db, { ...past, files });
    else await db.run('delete from evidence.imports where id = $1', [past.id]);
  }
}

/** Whether an import read some format in a later version than an earlier import did. Its events may then hold more. */
export async function readsLaterVersion(db: Reader, id: string, earlier: string): Promise<boolean> {
  const later = await db.all(
    `select 1 from evidence.sources new join evidence.sources old using (adapter)
     where new.id ^@ $1 and old.id ^@ $2 and new.adapter_version > old.adapter_version limit 1`,
    [id, earlier],
  );
  return later.length > 0;
}

const RECORDS_OF_IMPORT = 'select number from evidence.records where starts_with(source_id, $1)';

/** The runs that an import shows, whether or not it was the first to, by skill. */
export function runsOfImport(db: Reader, id: string): Promise<{ skill: string; runs: number }[]> {
  return db.all(
    `with loads as materialized (
       select id, record from (select id, record from normalized.events union all select id, record from evidence.copies)
       where id in (select event_id from relationship.links where kind = 'activation')),
     own as materialized (${RECORDS_OF_IMPORT} and number in (select record from loads)),
     held as (select id from loads where record in (from own))
     select skill, count(*)::integer as runs from finding.runs
     where id in (select run_id from relationship.links where kind = 'activation' and event_id in (from held))
     group by skill order by runs desc, skill`,
    [id],
  );
}

/** Resolves to the number of events that no other source holds, and that are now gone. */
export async function removeImport(db: Transaction, id: string): Promise<number> {
  await db.run(`create or replace temp table undone as ${RECORDS_OF_IMPORT}`, [id]);
  await db.run(`
    delete from evidence.copies where record in (from undone);
    create or replace temp table heirs as
      select record from (
        select c.*, r.locator, r.replayed, coalesce(r.adapter_version, s.adapter_version) as adapter_version from evidence.copies c
        join evidence.records r on r.number = c.record join evidence.sources s on s.id = r.source_id
        where c.id in (select id from normalized.events where record in (from undone))) heir
      qualify row_number() over (partition by id order by ${rank('heir')}, record) = 1;
    insert into state.pending by name
      select agent, session_id from normalized.events where record in (from undone)
      union select agent, session_id from evidence.copies where record in (from heirs)`);
  const removed = await db.run('delete from normalized.events where record in (from undone)');
  const restored = await db.run('insert into normalized.events from evidence.copies where record in (from heirs)');
  await db.run(`
    delete from evidence.copies where record in (from heirs);
    delete from evidence.records where number in (from undone);
    drop table undone; drop table heirs`);
  await db.run('delete from evidence.sources where starts_with(id, $1)', [id]);
  await db.run('delete from evidence.imports where id = $1', [id]);
  await dropOrphanContexts(db);
  return removed - restored;
}

export async function countMissing(from: Reader, other: Reader): Promise<number> {
  let missing = 0;
  for await (const page of idPages(from, 'normalized.events')) {
    const [row] = await other.all<{ n: number }>(
      `select count(*)::integer as n from (${PAGE_IDS}) anti join normalized.events using (id)`,
      [page],
    );
    missing += row?.n ?? 0;
  }
  return missing;
}
