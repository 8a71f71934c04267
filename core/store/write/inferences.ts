// Stores explainers' answers, one row for each run and explainer, and builds the dossier that explainers read.
import type { Admitted } from '../../analysis/inferences.js';
import type { RunDetail } from '../../model/run-detail.js';
import type { Run } from '../../model/run.js';
import type { Dossier, NearbySkill } from '../../plugin/explainer.js';
import { type Reader, type Transaction, jsonRows, packRows } from '../db/connection.js';
import { findRun, withDetail } from '../read/runs.js';

const HISTORY_RUNS = 200;

export interface StoredAnswer extends Admitted {
  explainer: string;
  /** A digest of the explainer's options and of sri's release. */
  settings: string;
  explained_at: string;
}

/** Projects may hold unrelated skills of one name. A plugin's skill moves to another folder with each release. */
const historyOf = (db: Reader, run: Run): Promise<Run[]> =>
  jsonRows(
    db,
    `select body from finding.runs where id in (
       select id from finding.runs
       where skill = $skill and (skill_path is not distinct from $path or version = $version or contains(skill, ':'))
       order by id <> $id, abs(epoch_ms(started_at) - $time::bigint), id limit ${HISTORY_RUNS})
     order by started_at, id`,
    {
      id: run.id,
      skill: run.skill,
      path: run.skill_path,
      version: run.version?.digest ?? '',
      time: Date.parse(run.started_at),
    },
  );

const skillsBeside = (db: Reader, { agent, project }: Run): Promise<NearbySkill[]> =>
  db.all(
    `select distinct name, description, version from skills
     where agent = $agent and state = 'active' and version is not null
       and (project is null or starts_with($project || '/', project || '/'))
     order by name, version`,
    { agent, project: project ?? '' },
  );

/** Takes a run's id, or the start of it. */
export async function dossierOf(db: Reader, id: string): Promise<{ dossier: Dossier; revision: number }> {
  const [run] = (await withDetail(db, [await findRun(db, id)])) as [RunDetail];
  const [row] = await db.all<{ revision: bigint }>('select revision from finding.runs where id = $1', [run.id]);
  const dossier = { run, history: await historyOf(db, run), skills: await skillsBeside(db, run) };
  return { dossier, revision: Number(row?.revision) };
}

export const storedAnswers = (db: Reader, runId: string, revision: number): Promise<StoredAnswer[]> =>
  jsonRows(db, 'select body from inference.explanations where run_id = $1 and run_revision = $2', [runId, revision]);

/** Stores nothing if the run, or a cited run, was revised or removed while the explainer ran. */
export async function saveAnswer(
  db: Transaction,
  runId: string,
  revision: number,
  answer: StoredAnswer,
): Promise<void> {
  const cited = answer.inferences.flatMap(({ evidence }) => evidence.filter(({ kind }) => kind === 'run'));
  await db.run('delete from inference.explanations where run_id = $1 and explainer = $2', [runId, answer.explainer]);
  await db.run(
    `insert into inference.explanations select id, revision, $3, $4::json -> 0 from finding.runs
     where id = $1 and revision = $2 and not exists (
       select unnest(json_extract_string($5::json, '$[*].id')) except select id from finding.runs)`,
    [runId, revision, answer.explainer, packRows([answer]), packRows(cited)],
  );
}
