// Filters, lists and finds stored runs, and adds their timelines.
import { homedir } from 'node:os';
import { type LinkedEvent, timelineOf } from '../../lifecycle/timeline.js';
import type { Event } from '../../model/event.js';
import { NotFound, UserError } from '../../util/errors.js';
import { groupBy, interning } from '../../util/lists.js';
import { CHANNEL_LABELS, type RunDetail, type RunSource, type TimelineEntry } from '../../model/run-detail.js';
import { FRICTION_KINDS } from '../../model/friction.js';
import { type Totals, totalsOf } from '../../model/run-status.js';
import type { Run } from '../../model/run.js';
import type { Adherence, Stage, Verdict } from '../../model/vocabulary.js';
import { type Reader, idOut, jsonRows, packRows, unpack } from '../db/connection.js';
import { EVENT_JSON, type StoredSource, citedAmong } from './events.js';

export interface RunFilter {
  /** The plugin's prefix may be left out, unless another skill has exactly that name. */
  skill?: string;
  agent?: string;
  sender?: string;
  /** A path, which includes the folders below it, or a folder's name, in any case. A repository includes its worktrees. */
  project?: string;
  /** Milliseconds since 1970. */
  since?: number;
  until?: number;
  session?: string;
  /** The whole digest of the version that the run was checked against. */
  version?: string;
  verdicts?: Verdict[];
  adherence?: Adherence[];
  boundary?: Stage;
  /** The message of the run's most severe finding. Counts in it, such as "1 of 3", are ignored. */
  finding?: string;
  friction?: boolean;
  limit?: number;
}

/** `~` is this user's home folder, or a usual one, since a run may be from another machine. */
const USUAL_HOME = '^(/home/[^/]+|([a-z]:)?/users/[^/]+|/root)/';

function isProject(column: string, project: string): string {
  const path = `lower(${column}) || '/'`;
  if (!project.startsWith('~/')) return `starts_with(${path}, $project) or ends_with(${path}, '/' || $project)`;
  return `starts_with(${path}, $home || $project[2:]) or starts_with(regexp_replace(${path}, '${USUAL_HOME}', '~/'), $project)`;
}

const folded = (path: string): string => path.trim().toLowerCase().replaceAll('\\', '/').replace(/\/+$/, '');

/** A step that is missing for 1 of 3 tasks in one run and for 2 of 2 in another is one problem. */
export const withoutCounts = (message: string): string => `regexp_replace(${message}, '[0-9]+ of [0-9]+', '')`;

/** A failed run's failed steps are its failure, and no friction besides. */
export const HAS_FRICTION = `${FRICTION_KINDS.join(' + ')} > if(verdict = 'failed', failed_steps, 0)`;

/** A load of a name that the agent did not know shows no skill of that name. */
const HAS_EXACT_NAME = `(exists (from finding.runs named where named.skill = $skill and named.loaded)
  or exists (from evidence.skill_sightings seen where (seen.body ->> 'name') = $skill))`;

export function conditions(filter: RunFilter): { where: string; params: Record<string, string | number | boolean> } {
  const project = filter.project === undefined ? undefined : `${folded(filter.project)}/`;
  const clauses = {
    skill: `(skill = $skill or (ends_with(skill, ':' || $skill) and not ${HAS_EXACT_NAME}))`,
    agent: 'agent = $agent',
    sender: 'sender = $sender',
    project: `(${isProject('project', project ?? '')} or ${isProject('repository', project ?? '')})`,
    since: 'started_at >= epoch_ms($since::bigint)',
    until: 'started_at < epoch_ms($until::bigint)',
    session: 'session_id = $session',
    version: 'version = $version',
    boundary: 'first_boundary = $boundary',
    finding: `attention is not null and ${withoutCounts('finding_message')} = ${withoutCounts('$finding')}`,
    friction: `(${HAS_FRICTION}) = $friction`,
    verdicts: `list_contains(string_split($verdicts, ','), verdict)`,
    adherence: `list_contains(string_split($adherence, ','), adherence)`,
  };
  const values = { ...filter, project, verdicts: filter.verdicts?.join(','), adherence: filter.adherence?.join(',') };
  const params: Record<string, string | number | boolean> = project?.startsWith('~/')
    ? { home: folded(homedir()) }
    : {};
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

export async function countRuns(db: Reader, filter: RunFilter = {}): Promise<Totals> {
  const { where, params } = conditions(filter);
  const counted = `select verdict, adherence, count(*)::integer as runs from finding.runs where ${where} group by all`;
  return totalsOf(await db.all(counted, params));
}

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

interface SourcedLink extends LinkedEvent {
  source: StoredSource;
}

/** Gives the events of the runs' sessions, where the caller holds them already. */
type KnownEvent = (id: string) => Event | undefined;

const LINKS_AT_ONCE = 4000;
const REPEATED = ['agent', 'session_id', 'turn_id', 'call_id', 'project', 'adapter'] as const;

/** A run may have 100,000 links. They are read in pages, and share what they repeat, which bounds the memory. */
export async function linksOf(
  db: Reader,
  runs: readonly Run[],
  known?: KnownEvent,
): Promise<Map<string, SourcedLink[]>> {
  const ids = packRows(runs.map(({ id }) => ({ id })));
  const [links, sources, shared] = [[] as SourcedLink[], new Map<string, StoredSource>(), interning()];
  for (let after = -1, more = true; more; ) {
    const page = await jsonRows<SourcedLink & { place: number; size: number }>(
      db,
      `with links as materialized (
         select rowid as place, run_id, event_id, kind, basis, grade as link_grade from relationship.links
         where run_id in (from ${unpack({ id: 'varchar' })}) and rowid > $2::bigint order by rowid limit ${LINKS_AT_ONCE})
       select to_json({place: place, size: (select count(*) from links), run_id: run_id, kind: kind, basis: basis,
         grade: link_grade, event: ${known ? `{id: ${idOut('id')}}` : EVENT_JSON}, source: source})
       from links join ${citedAmong('select event_id from links')} on id = event_id`,
      [ids, after],
    );
    for (const { place, run_id, kind, basis, grade, event, source } of page) {
      after = Math.max(after, place);
      if (!sources.has(source.id)) sources.set(source.id, source);
      if (!known) for (const key of REPEATED) event[key] = shared(event[key] as string);
      const held = known ? known(event.id) : event;
      if (!held) continue;
      links.push({
        run_id: shared(run_id),
        kind,
        basis: shared(basis),
        grade,
        event: held,
        source: sources.get(source.id) ?? source,
      });
    }
    more = page[0]?.size === LINKS_AT_ONCE;
  }
  return groupBy(links, (link) => link.run_id);
}

export function detailOf(run: Run, links: readonly SourcedLink[] = []): RunDetail {
  const timeline = timelineOf(run, links);
  return { ...run, timeline, sources: sourcesOf(links, timeline) };
}

export async function withDetail(db: Reader, runs: readonly Run[]): Promise<RunDetail[]> {
  const links = await linksOf(db, runs);
  return runs.map((run) => detailOf(run, links.get(run.id)));
}

function sourcesOf(links: readonly SourcedLink[], timeline: readonly TimelineEntry[]): RunSource[] {
  const [sources, counts] = [new Set<StoredSource>(), new Map<string, number>()];
  for (const { source } of links) sources.add(source);
  for (const { evidence } of timeline)
    for (const { source_id } of evidence) counts.set(source_id, (counts.get(source_id) ?? 0) + 1);
  return [...sources]
    .map((source) => ({ ...source, label: CHANNEL_LABELS[source.channel], events: counts.get(source.id) ?? 0 }))
    .sort((a, b) => b.events - a.events || a.id.localeCompare(b.id));
}
