// Indexes runs by skill folder. Most steps touch no skill's files, so the index keeps attribution linear.
import { isAbsolute } from '../../util/paths.js';
import type { Action, MatchContext } from '../checks/matching.js';

const ancestorsOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index) || '/');

/** A loop may hold thousands of runs of one skill, so a step's candidates are tested and never listed. */
export interface Candidates<Run> {
  isEmpty: boolean;
  has(run: Run): boolean;
}

const NONE = { isEmpty: true, has: () => false };
const ALL = { isEmpty: false, has: () => true };

/** Returns a function that gives the runs whose files a step may touch. They may be too many, but never too few. */
export function candidateRunsOf<Run extends MatchContext>(runs: readonly Run[]): (action: Action) => Candidates<Run> {
  const folders = new Set(runs.flatMap((run) => run.definition.folders));
  const anyRelative = [...folders].some((folder) => !isAbsolute(folder));

  return (action) => {
    const { script, reads = [], uses = [], imports = [] } = action.step;
    const paths = [...(script === undefined ? [] : [script]), ...reads, ...uses, ...imports];
    if (paths.some((path) => action.call.cwdAssumed || !isAbsolute(path))) return ALL;
    const near = paths.flatMap(ancestorsOf).filter((folder) => folders.has(folder));
    if (paths.length === 0 || (near.length === 0 && !anyRelative)) return NONE;
    return {
      isEmpty: false,
      has: (run) => run.definition.folders.some((folder) => near.includes(folder) || !isAbsolute(folder)),
    };
  };
}
