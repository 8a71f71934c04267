// `sri compare`: compares two runs, or one skill's runs by version, agent or model.
import type { Grouping } from '../../../../core/analysis/compare-groups.js';
import { UserError } from '../../../../core/util/errors.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { comparisonView } from '../../render/comparison-view.js';
import { groupsView } from '../../render/groups-view.js';
import { print, printJson, printResult } from '../../terminal.js';
import { type FilterOptions, filterOf, noRunsWords } from '../runs/runs.js';

type Options = GlobalOptions & FilterOptions & { sameTask?: boolean; by?: Grouping };

async function compareRuns(a: string, b: string, options: Options): Promise<void> {
  const comparison = await withBackend(options, (ask) => ask('compare', { a, b, same_task: options.sameTask }));
  printResult(options, comparison, comparisonView);
}

function compareGroups(skill: string, options: Options): Promise<void> {
  return withBackend(options, async (ask) => {
    const filter = { ...filterOf(options), skill };
    const comparison = await ask('compare_groups', { ...filter, by: options.by });
    if (options.json) printJson(comparison);
    else print(comparison.groups.length === 0 ? await noRunsWords(ask, filter) : groupsView(comparison));
  });
}

export function compare(a: string | undefined, b: string | undefined, options: Options): Promise<void> {
  const grouping = [options.by, ...Object.values(filterOf(options))].some((value) => value !== undefined);
  if (a !== undefined && b !== undefined && !grouping) return compareRuns(a, b, options);
  if (a === undefined && options.skill !== undefined && !options.sameTask) return compareGroups(options.skill, options);
  throw new UserError(
    'Give either two runs or one skill.',
    'sri compare RUN RUN [--same-task], or sri compare --skill NAME [--by version|agent|model]',
  );
}
