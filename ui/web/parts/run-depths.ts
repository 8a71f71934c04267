// Orders runs as a tree, for the nested run table.
import { groupBy } from '../../../core/util/lists.js';
import type { Run } from '../../../core/model/run.js';

/** Each run after its parent, with its depth. A run whose parent is not among them is at the top. */
export function runDepths<Item extends Pick<Run, 'id' | 'parent_run_id'>>(runs: readonly Item[]): Map<Item, number> {
  const ids = new Set<string | null>(runs.map(({ id }) => id));
  const children = groupBy(runs, (run) => run.parent_run_id);
  const depths = new Map<Item, number>();
  const add = (run: Item, depth: number): void => {
    if (depths.has(run)) return;
    depths.set(run, depth);
    for (const child of children.get(run.id) ?? []) add(child, depth + 1);
  };
  // The second pass over all runs adds those whose parents form a loop.
  for (const run of [...runs.filter((each) => !ids.has(each.parent_run_id)), ...runs]) add(run, 0);
  return depths;
}
