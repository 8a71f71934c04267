// `sri runs`, `sri show` and `sri verify`, and the run filter that other commands share.
import { UserError } from '../../../../core/util/errors.js';
import { headlineOf } from '../../../../core/model/run-status.js';
import type { Adherence, Verdict } from '../../../../core/model/vocabulary.js';
import type { RunFilter } from '../../../../core/store/read/runs.js';
import type { Client } from '../../../../pipelines/operations/index.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { runTable } from '../../render/run-table.js';
import { runView } from '../../render/run-view.js';
import { countWords } from '../../render/words.js';
import { note, plain, print, printJson, printResult } from '../../terminal.js';
import { exportChanges } from '../collection/scan.js';

const TABLE_ROWS = 50;

export type FilterOptions = Pick<RunFilter, 'skill' | 'agent' | 'sender' | 'project' | 'since'>;

export const filterOf = ({ skill, agent, sender, project, since }: FilterOptions): RunFilter => ({
  skill,
  agent,
  sender,
  project,
  since,
});

export function filterWords({ since, verdicts, adherence, skill, agent, sender, project }: RunFilter): string {
  const given = {
    skill,
    agent,
    sender,
    project,
    since: since && new Date(since).toISOString(),
    verdict: verdicts?.join(','),
    adherence: adherence?.join(','),
  };
  return Object.entries(given)
    .flatMap(([name, value]) => (value ? [`--${name} ${value}`] : []))
    .join(' ');
}

export async function noRunsWords(ask: Client, filter: RunFilter): Promise<string> {
  const all = await ask('totals', {});
  return all.runs === 0
    ? 'No skill runs are stored. `sri scan` reads your sessions, and `sri demo` shows samples.'
    : `No run matches ${plain(filterWords(filter))}. The store has ${countWords(all)}.`;
}

export function listRuns(
  options: GlobalOptions & FilterOptions & { verdict?: Verdict[]; adherence?: Adherence[]; limit?: number },
): Promise<void> {
  return withBackend(options, async (ask) => {
    const filter = { ...filterOf(options), verdicts: options.verdict, adherence: options.adherence };
    const runs = await ask('runs', { ...filter, limit: options.limit ?? (options.json ? undefined : TABLE_ROWS) });
    if (options.json) return printJson(runs);
    if (runs.length === 0) return print(await noRunsWords(ask, filter));
    print(runTable(runs));
    const { runs: matching } = await ask('totals', filter);
    if (matching > runs.length) note(`The latest ${runs.length} of ${matching}. --limit shows more.`);
  });
}

export async function showRun(id: string, options: GlobalOptions & { evidence?: boolean }): Promise<void> {
  const run = await withBackend(options, (ask) => ask('run', { id }));
  printResult(options, run, () => runView(run, options.evidence));
}

export function verifyRun(
  id: string,
  options: GlobalOptions & { passed?: boolean; failed?: boolean; by: string },
): Promise<void> {
  if (!options.passed && !options.failed) throw new UserError('Say what the verifier found: --passed or --failed.');
  return withBackend(options, async (ask) => {
    const run = await ask('verify', { run: id, passed: options.passed === true, by: options.by });
    await exportChanges(ask);
    printResult(options, run, () => plain(`${run.id} (${run.skill}) is now ${headlineOf(run)}. ${run.summary}`));
  });
}
