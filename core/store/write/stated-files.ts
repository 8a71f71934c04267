// Stores the compiled expectations files. Unlike a version, a file is replaced when it changes, and holds for past runs.
import type { StatedFile } from '../../model/stated-file.js';
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';

export type AgentsFile = StatedFile & { agent: string };

/** With null, those of every agent. */
export const loadStatedFiles = (db: Reader, agent: string | null): Promise<AgentsFile[]> =>
  jsonRows(db, 'select body from evidence.stated_files where agent = coalesce($1, agent) order by id, agent', [agent]);

export async function removeStatedFiles(db: Transaction, files: readonly AgentsFile[]): Promise<void> {
  if (files.length === 0) return;
  await db.run(
    `delete from evidence.stated_files where (agent, id) in (from ${unpack({ agent: 'varchar', id: 'varchar' })})`,
    [packRows(files.map(({ agent, file_id }) => ({ agent, id: file_id })))],
  );
}

export async function saveStatedFiles(db: Transaction, files: readonly AgentsFile[]): Promise<void> {
  if (files.length === 0) return;
  await removeStatedFiles(db, files);
  await db.run(`insert into evidence.stated_files from ${unpack({ agent: 'varchar', id: 'varchar', body: 'json' })}`, [
    packRows(files.map((body) => ({ agent: body.agent, id: body.file_id, body }))),
  ]);
}
