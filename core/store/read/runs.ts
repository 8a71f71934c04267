import { type LinkedEvent, timelineOf } from '../../lifecycle/timeline.js';
import { NotFound, UserError } from '../../util/errors.js';
import { groupBy } from '../../util/lists.js';
import { CHANNEL_LABELS, type RunDetail, type RunSource } from '../../model/run-detail.js';
import type { Run } from '../../model/run.js';
import type { Stage, Verdict } from '../../model/vocabulary.js';
import { type Reader, jsonRows, packRows, unpack } from '../db/connection.js';
import { EVENT_JSON, type Source, citedAmong } from './events.js';

export interface RunFilter {
  /** With or without its plugin's prefix. */
  skill?: string;
  agent?: string;
  sender?: string;
  /** An absolute path, which includes the folders below it, or a project folder's name. */
  project?: string;
  /** Milliseconds since 1970. */
  since?: number;
  until?: number;
  session?: string;
  verdicts?: Verdict[];
  boundary?: Stage;
  limit?: number;
}

export function conditions(filter: RunFilter): { where: string; params: Record<string, string | number> } {
  const clauses = {
    skill: `(skill = $skill or ends_with(skill, ':' || $skill))`,
    agent: 'agent = $agent',
    sender: 'sender = $sender',
    project: `(starts_with(project || '/', rtrim($project, '/') || '/') or ends_with(project, '/' || $project))`,
    since: 'started_at >= epoch_ms($since::bigint)',
    until: 'started_at < epoch_ms($until::bigint)',
    session: 'session_id = $session',
    boundary: 'first_boundary = $boundary',
    verdicts: `list_contains(string_split($verdicts, ','), verdict)`,
  };
  const values = { ...filter, verdicts: filter.verdicts?.join(',') };
  const params: Record<string, string | number> = {};
  const used = ['true'];
  for (const [name, clause] of Object.entries(clauses)) {
    const value = values[name as keyof typeof clauses];
    if (value === undefined) continue;
    params[name] = value;
    used.push(clause);
  }
  return { where: used.join(' and '), params };
}

/** Newest first. */
export function listRuns(db: Reader, filter: RunFilter = {}): Promise<Run[]> {
  const { where, params } = conditions(filter);
  const limit = filter.limit === undefined ? '' : `limit ${Math.trunc(filter.limit)}`;
  return jsonRows(db, `select body from finding.runs where ${where} order by started_at desc, id ${limit}`, params);
}

export async function countRuns(db: Reader, filter: RunFilter = {}): Promise<Record<Verdict, number>> {
  const { where, params } = conditions(filter);
  const rows = await db.all<{ verdict: Verdict; runs: number }>(
    `select verdict, count(*)::integer as runs from finding.runs where ${where} group by all`,
    params,
  );
  const counts = { failed: 0, incomplete: 0, needs_review: 0, ok: 0 };
  for (const { verdict, runs } of rows) counts[verdict] = runs;
  return counts;
}

/** Finds a run by its id or by the start of it. */
export async function findRun(db: Reader, id: string): Promise<Run> {
  const prefix = id.toLowerCase().replace(/^(r_)?/, 'r_');
  const [run, ...others] = await jsonRows<Run>(
    db,
    'select body from finding.runs where starts_with(id, $1) order by id limit 5',
    [prefix],
  );
  if (!run) throw new NotFound(`No run has an id that starts with "${id}".`, '`sri runs` lists them.');
  if (others.length === 0) return run;
  const some = [run, ...others].map((match) => `${match.id} (${match.skill})`).join(', ');
  throw new UserError(`"${id}" starts the id of several runs, such as ${some}.`, 'Give more of the id.');
}

/** Runs that are new or have changed since a revision, oldest change first. */
export function runsAfter(db: Reader, revision: number, limit: number): Promise<{ revision: number; run: Run }[]> {
  return jsonRows(
    db,
    'select to_json({revision: revision, run: body}) from finding.runs where revision > $1::bigint order by revision limit $2',
    [revision, limit],
  );
}

type SourcedLink = LinkedEvent & { source: Source };

export async function withDetail(db: Reader, runs: readonly Run[]): Promise<RunDetail[]> {
  const linked = await jsonRows<SourcedLink>(
    db,
    `with links as materialized (
       select run_id, event_id, kind, basis, grade as link_grade from relationship.links
       where run_id in (from ${unpack({ id: 'varchar' })}))
     select to_json({run_id: run_id, kind: kind, basis: basis, grade: link_grade, event: ${EVENT_JSON}, source: source})
     from links join ${citedAmong('select event_id from links')} on id = event_id`,
    [packRows(runs.map(({ id }) => ({ id })))],
  );
  const byRun = groupBy(linked, (link) => link.run_id);
  return runs.map((run) => {
    const links = byRun.get(run.id) ?? [];
    return { ...run, timeline: timelineOf(run, links), sources: sourcesOf(links) };
  });
}

function sourcesOf(links: readonly SourcedLink[]): RunSource[] {
  return [...groupBy(links, (link) => link.source.id).values()]
    .map((citing) => {
      const { source } = citing[0] as SourcedLink;
      return {
        ...source,
        label: CHANNEL_LABELS[source.channel],
        events: new Set(citing.map(({ event }) => event.id)).size,
      };
    })
    .sort((a, b) => b.events - a.events || a.id.localeCompare(b.id));
}
