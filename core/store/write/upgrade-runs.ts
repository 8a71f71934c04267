// Gives the runs that an earlier release stored the fields and columns that they lack. The engine makes most of them
// again, but not before they may be read, and never those of an agent that has no adapter in the config.
import { type EngineRun, withDefaults } from '../../model/run-defaults.js';
import { type Transaction, jsonRows } from '../db/connection.js';
import { RUNS, packRuns } from './findings.js';

const BATCH = 2000;

/** Upgrades one batch, and resolves to whether more may be left. Each run keeps its revision. */
export async function upgradeRuns(db: Transaction): Promise<boolean> {
  const rows = await db.all<{ row: bigint }>(
    `select rowid as row from finding.runs where adherence is null or (repository is null and project is not null)
     limit ${BATCH}`,
  );
  if (rows.length === 0) return false;
  const chosen = `rowid in (select unnest([${rows.map(({ row }) => row).join()}]))`;
  const runs = await jsonRows<EngineRun>(db, `select body from finding.runs where ${chosen}`);
  await db.run(
    `create or replace temp table upgraded as
     from ${RUNS} join (select id, revision from finding.runs where ${chosen}) using (id)`,
    [packRuns(runs.map(withDefaults))],
  );
  await db.run(`
    delete from finding.runs where ${chosen};
    insert into finding.runs by name from upgraded;
    drop table upgraded`);
  return rows.length === BATCH;
}
