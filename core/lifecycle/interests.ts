// Most steps concern no skill in particular. Finding that out once for a session keeps attribution linear.
import { groupBy, unique } from '../util/lists.js';
import { isAbsolute } from '../util/paths.js';
import type { Expectation } from '../model/skill.js';
import { type Action, type MatchContext, attempts, isBundled } from './checks/matching.js';

const ancestorsOf = (path: string): string[] =>
  Array.from(path.matchAll(/\//g), ({ index }) => path.slice(0, index) || '/');

/** Narrows the runs that a step may touch the files of, or meet an expectation of. It never leaves one out. */
export function interestsOf<Run extends MatchContext>(runs: readonly Run[]): (action: Action) => ReadonlySet<Run> {
  const everyone = new Set(runs);
  const homes = runs.flatMap((run) => run.definition.folders.map((folder) => ({ folder, run })));
  const byFolder = groupBy(homes, ({ folder }) => folder);
  const homeless = homes.filter(({ folder }) => !isAbsolute(folder));
  const wishes = runs.flatMap((run) => {
    const { version } = run.definition;
    return (version?.expectations ?? []).filter((each) => !isBundled(each, version)).map((wish) => ({ wish, run }));
  });
  const alike = [...groupBy(wishes, ({ wish }) => `${wish.kind} ${wish.target}`).values()] as [
    { wish: Expectation; run: Run },
  ][];

  return (action) => {
    const { script, reads = [], uses = [] } = action.step;
    const paths = [...(script === undefined ? [] : [script]), ...reads, ...uses];
    if (paths.some((path) => action.call.cwdAssumed || !isAbsolute(path))) return everyone;
    const near = unique(paths.flatMap(ancestorsOf)).flatMap((folder) => byFolder.get(folder) ?? []);
    const asking = alike.filter(([{ wish, run }]) => attempts(wish, action, run)).flat();
    return new Set([...near, ...(paths.length > 0 ? homeless : []), ...asking].map(({ run }) => run));
  };
}
