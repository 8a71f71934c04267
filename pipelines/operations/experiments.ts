// sri launches no agent: it takes the results of trials that were run elsewhere.
import fs from 'node:fs/promises';
import path from 'node:path';
import { minimizeTrials } from '../../core/analysis/experiments/minimize.js';
import { controlAmong, findExperiment } from '../../core/analysis/experiments/report.js';
import { readTrials } from '../../core/analysis/experiments/trials-file.js';
import { UserError, causeOf } from '../../core/util/errors.js';
import { SKILL_NAME } from '../../core/model/facts.js';
import { groupBy, plural, unique } from '../../core/util/lists.js';
import {
  type ExperimentRow,
  type Trial,
  dropExperiment,
  listExperiments,
  saveExperiment,
  trialsOf,
} from '../../core/store/write/experiments.js';
import type { Runtime } from '../runtime/runtime.js';

type Parts = Pick<Runtime, 'clock' | 'store' | 'wiring'>;

export interface TrialsRequest {
  /** Together they hold all of the experiment's trials. */
  paths: string[];
  /** The first file's name unless told. */
  name?: string;
  skill?: string;
  control?: string;
  /** Allows the loss of stored trials that the files do not have. */
  replace?: boolean;
}

const contentOf = (file: string): Promise<Buffer> =>
  fs.readFile(file).catch((error: unknown) => {
    throw new UserError(`Cannot read ${file}: ${causeOf(error)}.`, 'Give a CSV or JSON Lines file of trials.');
  });

function countLost(stored: readonly Trial[], fresh: readonly Trial[]): number {
  const keyOf = ({ task, arm, session_id, passed }: Trial): string => JSON.stringify([task, arm, session_id, passed]);
  const kept = groupBy(fresh, keyOf);
  return stored.filter((trial) => kept.get(keyOf(trial))?.pop() === undefined).length;
}

export async function importTrials(runtime: Parts, request: TrialsRequest): Promise<ExperimentRow> {
  const name = request.name ?? path.parse(request.paths[0] ?? '').name;
  if (!SKILL_NAME.test(name)) throw new UserError('An experiment needs a short name.', 'Give one with --name.');
  const files = await Promise.all(unique(request.paths).map(async (file) => readTrials(await contentOf(file), file)));
  const redactions = runtime.wiring.routes.map((route) => route.redaction);
  const trials = minimizeTrials(files.flat(), redactions);
  const arms = unique(trials.map((trial) => trial.arm));
  return runtime.store.write(async (db) => {
    const lost = countLost(await trialsOf(db, name), trials);
    if (lost > 0 && !request.replace) {
      throw new UserError(
        `The experiment "${name}" has ${plural(lost, 'trial')} that this import would lose. Nothing was imported.`,
        'Give all of its files at once, choose another --name, or add --replace.',
      );
    }
    const earlier = (await listExperiments(db)).find((each) => each.name === name && !request.replace);
    const experiment = {
      name,
      skill: request.skill ?? earlier?.skill ?? null,
      control: controlAmong(arms, request.control ?? earlier?.control),
      imported_at: new Date(runtime.clock()).toISOString(),
    };
    await saveExperiment(db, experiment, trials);
    return findExperiment(db, name);
  });
}

export const removeExperiment = (runtime: Parts, name: string): Promise<ExperimentRow> =>
  runtime.store.write(async (db) => {
    const removed = await findExperiment(db, name);
    await dropExperiment(db, name);
    return removed;
  });
