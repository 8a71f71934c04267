// `sri check --expectations FILE`: a dry run of that file over a skill's stored runs. It neither scans nor writes.
import path from 'node:path';
import { readStatedText } from '../../../../core/expectations/stated/read-file.js';
import { UserError } from '../../../../core/util/errors.js';
import { withBackend } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { trialView } from '../../render/trial-view.js';
import { printResult } from '../../terminal.js';
import { type FilterOptions, filterOf } from './runs.js';

export async function tryExpectations(given: string, options: GlobalOptions & FilterOptions): Promise<void> {
  const { skill } = options;
  if (skill === undefined) throw new UserError('--expectations needs --skill NAME: the skill that the file is for.');
  const file = path.resolve(given);
  const read = await readStatedText(file);
  const trial = await withBackend(options, (ask) =>
    ask('try_expectations', { filter: { ...filterOf(options), skill }, file, ...read }),
  );
  if (trial.problems.some(({ severity }) => severity === 'error')) process.exitCode = 1;
  printResult(options, trial, trialView);
}
