// `sri experiment`: imports, lists, reports and removes experiments.
import path from 'node:path';
import { plural } from '../../../../core/util/lists.js';
import type { ExperimentRow } from '../../../../core/store/write/experiments.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { experimentTable, experimentView } from '../../render/experiment-view.js';
import { asArgument } from '../../render/words.js';
import { color, plain, print, printJson, printResult } from '../../terminal.js';

type Options = GlobalOptions & { skill?: string; control?: string };

const sizeWords = ({ trials, tasks, arms }: ExperimentRow): string =>
  `${plural(trials, 'trial')} of ${plural(tasks, 'task')}, in ${plural(arms.length, 'arm')} (${arms.join(', ')})`;

export function importTrials(files: string[], options: Options & { name?: string; replace?: boolean }): Promise<void> {
  return withBackend(options, async (ask) => {
    const { name, skill, control, replace } = options;
    const paths = files.map((file) => path.resolve(file));
    const stored = await ask('experiment_import', { paths, name, skill, control, replace });
    if (options.json) return printJson(stored);
    const needsControl = stored.control === null && stored.arms.length > 1;
    print(
      plain(`${stored.name} has ${sizeWords(stored)}.`),
      color.dim(`Next: sri experiment report ${asArgument(stored.name)}${needsControl ? ' --control ARM' : ''}`),
    );
  });
}

export async function listExperiments(options: GlobalOptions): Promise<void> {
  const experiments = await withBackend(options, (ask) => ask('experiments', {}));
  const none = 'No experiments are stored. `sri experiment import FILE` takes trials: task, arm, passed, session_id.';
  printResult(options, experiments, () => (experiments.length > 0 ? experimentTable(experiments) : none));
}

export async function reportExperiment(name: string, options: Options & { pairedOnly?: boolean }): Promise<void> {
  const request = { name, skill: options.skill, control: options.control, paired_only: options.pairedOnly };
  printResult(options, await withBackend(options, (ask) => ask('experiment_report', request)), experimentView);
}

export async function removeExperiment(name: string, options: GlobalOptions): Promise<void> {
  const removed = await withBackend(options, (ask) => ask('experiment_remove', { name }));
  printResult(options, removed, () => plain(`Removed ${name}, with its ${sizeWords(removed)}.`));
}
