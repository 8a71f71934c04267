// Stores experiments and their trials.
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';

export interface Trial {
  task: string;
  arm: string;
  session_id: string | null;
  passed: boolean;
}

export interface Experiment {
  name: string;
  /** Null where the user has not named them. */
  skill: string | null;
  control: string | null;
  imported_at: string;
}

export interface ExperimentRow extends Experiment {
  arms: string[];
  tasks: number;
  trials: number;
}

export interface ObservedTrial extends Trial {
  /** The skills that loaded in its session. Null when that session is not in the store. */
  loaded: string[] | null;
}

/** Newest first. */
export const listExperiments = (db: Reader): Promise<ExperimentRow[]> =>
  jsonRows(
    db,
    `select to_json(row) from (
       select name, skill, control, strftime(imported_at, '%Y-%m-%dT%H:%M:%S.%gZ') as imported_at,
         list(distinct arm order by arm) as arms, count(distinct task) as tasks, count(*) as trials
       from experiment.experiments join experiment.trials on experiment = name group by all) as row
     order by imported_at desc, name`,
  );

/** In the order of their file. */
export const trialsOf = (db: Reader, name: string): Promise<ObservedTrial[]> =>
  jsonRows(
    db,
    `with own as (from experiment.trials where experiment = $1),
     seen as (
       select session_id, coalesce(list(distinct skill) filter (loaded), []) as loaded
       from finding.sessions left join finding.runs using (agent, session_id)
       where session_id in (select session_id from own) group by all)
     select to_json({task: task, arm: arm, session_id: session_id, passed: passed, loaded: loaded})
     from own left join seen using (session_id) order by number`,
    [name],
  );

export async function dropExperiment(db: Transaction, name: string): Promise<void> {
  await db.run('delete from experiment.trials where experiment = $1', [name]);
  await db.run('delete from experiment.experiments where name = $1', [name]);
}

const TRIALS = unpack({ number: 'integer', task: 'varchar', arm: 'varchar', session_id: 'varchar', passed: 'boolean' });

export async function saveExperiment(db: Transaction, experiment: Experiment, trials: readonly Trial[]): Promise<void> {
  const { name, skill, control, imported_at } = experiment;
  await dropExperiment(db, name);
  await db.run('insert into experiment.experiments values ($1, $2, $3, $4::timestamp)', [
    name,
    skill,
    control,
    imported_at,
  ]);
  await db.run(`insert into experiment.trials by name select $2 as experiment, * from ${TRIALS}`, [
    packRows(trials.map((trial, number) => ({ ...trial, number }))),
    name,
  ]);
}
