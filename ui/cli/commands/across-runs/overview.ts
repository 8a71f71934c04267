// `sri overview`: prints what needs attention, and counts the verdicts.
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { overviewView } from '../../render/overview-view.js';
import { print, printJson } from '../../terminal.js';
import { type FilterOptions, filterOf, noRunsWords } from '../runs/runs.js';

export function showOverview(options: GlobalOptions & FilterOptions & { limit?: number }): Promise<void> {
  return withBackend(options, async (ask) => {
    const filter = filterOf(options);
    if (options.json) return printJson(await ask('overview', { ...filter, limit: options.limit }));
    const overview = await ask('overview', filter);
    print(overview.runs === 0 ? await noRunsWords(ask, filter) : overviewView(overview, options.limit));
  });
}
