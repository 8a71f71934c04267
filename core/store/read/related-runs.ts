// Loads a run with its parent and children.
import type { RunDetail } from '../../model/run-detail.js';
import { type RunOutline, outlineOf } from '../../model/run-status.js';
import type { Run } from '../../model/run.js';
import { type Reader, jsonRows } from '../db/connection.js';
import { findRun, withDetail } from './runs.js';

export interface RunWithRelated extends RunDetail {
  parent: RunOutline | null;
  /** The runs of the skills that this one loaded, oldest first. */
  children: RunOutline[];
}

export async function findRunWithRelated(db: Reader, id: string): Promise<RunWithRelated> {
  const [run] = (await withDetail(db, [await findRun(db, id)])) as [RunDetail];
  // Rows are chosen first, so that only their bodies are read.
  const related = await jsonRows<Run>(
    db,
    `select body from finding.runs where rowid in (select rowid from finding.runs where parent_run_id = $1 or id = $2)
     order by started_at, id`,
    [run.id, run.parent_run_id ?? ''],
  );
  const parent = related.find((each) => each.id === run.parent_run_id);
  return {
    ...run,
    parent: parent ? outlineOf(parent) : null,
    children: related.filter((each) => each !== parent).map(outlineOf),
  };
}
