// Tells which installed folders and which runs are one copy of a skill, across agents, links, worktrees and upgrades.
import type { Friction } from '../model/run.js';
import type { InstalledSkill } from '../model/skill.js';
import { type Reader, jsonRows } from '../store/db/connection.js';
import { FRICTION_SUM, isoColumn } from '../store/view-columns.js';
import { knownCheckouts } from '../store/write/checkouts.js';
import { inMainCheckout } from '../util/checkouts.js';
import { groupBy } from '../util/lists.js';
import { baseName, isAbsolute, isWithin } from '../util/paths.js';

/** One agent's view of one folder, as of the last scan. */
export interface Install extends Omit<InstalledSkill, 'digest' | 'changed_at' | 'consent'> {
  copy: string;
  description: string | null;
  version: string | null;
}

export interface Use {
  runs: number;
  failures: number;
  ok_unchecked: number;
  friction: Friction;
}

/** Runs that are alike in all that places them. */
export interface RunCell extends Use, Record<'skill_path' | 'project' | 'repository' | 'version', string | null> {
  agent: string;
  skill: string;
  loaded: boolean;
  last_run_at: string;
  copy: string;
  /** The repository that holds the skill, for a copy that no scan has found. */
  owner?: string;
}

export interface SkillCopies {
  installs: Install[];
  /** The latest first. */
  cells: RunCell[];
  /** A path in a worktree as the same path in the main checkout. */
  inMain(this: void, path: string): string;
}

const INSTALLS = `
  select to_json(row) from (
    select * exclude (runs, failures, ok_unchecked, friction, last_run_at) from skills
    join (select agent, path, arg_max(body ->> 'real_path', since) as real_path,
            coalesce(bool_or((body ->> 'per_project')::boolean), false) as per_project
          from evidence.skill_sightings group by all) using (agent, path)) as row
  order by name, agent, path, project`;

const CELLS = `
  select to_json(cell) from (
    select agent, skill, skill_path, project, repository, version, loaded, count(*) as runs,
      count(*) filter (verdict = 'failed') as failures,
      count(*) filter (verdict = 'ok' and adherence = 'unchecked') as ok_unchecked,
      ${FRICTION_SUM} as friction, ${isoColumn('max(started_at)')} as last_run_at
    from finding.runs group by all) as cell
  order by last_run_at desc, skill, agent`;

/** A plugin's folder changes with each upgrade, so its skills go by name. */
const pluginCopy = (name: string): string => `plugin:${name}`;

type InMain = SkillCopies['inMain'];

/** Whether sessions in a folder are offered the skill. */
export function reaches(
  { project, per_project }: Pick<Install, 'project' | 'per_project'>,
  folder: string | null,
  inMain: InMain,
): boolean {
  if (project === null) return true;
  if (folder === null) return false;
  return per_project ? folder === project : isWithin(folder, project) || isWithin(inMain(folder), inMain(project));
}

/** For a run whose folder no scan has found: the installed skill of its name that has its text, or that it must mean. */
function namesakeOf(cell: RunCell, named: readonly Install[], inMain: InMain): Install | undefined {
  const present = named.filter(({ state }) => state !== 'removed');
  const near = present.filter((each) => each.agent === cell.agent && reaches(each, cell.project, inMain));
  const same = [...near, ...present].find(({ version }) => version !== null && version === cell.version);
  if (same || isAbsolute(cell.skill_path ?? '')) return same;
  return near.find(({ state }) => state !== 'shadowed');
}

/** Each member of a team has the repository in another place, so only its name counts. */
function placeUnscanned(cells: readonly RunCell[], inMain: InMain): void {
  const located = cells.filter(({ skill_path }) => skill_path !== null);
  for (const [path, own] of groupBy(located, ({ skill_path }) => inMain(skill_path ?? ''))) {
    const owned = own.every(({ repository }) => repository !== null && isWithin(path, repository));
    for (const cell of own) {
      cell.owner = owned ? (cell.repository ?? undefined) : undefined;
      cell.copy = `runs:${cell.skill}:${baseName(cell.owner ?? '')}`;
    }
  }
  const named = groupBy(located, ({ skill }) => skill);
  for (const cell of cells.filter(({ skill_path }) => skill_path === null)) {
    const like = named.get(cell.skill)?.find(({ owner }) => owner === undefined || owner === cell.repository);
    cell.copy = like?.copy ?? `runs:${cell.skill}:`;
  }
}

export async function loadCopies(db: Reader): Promise<SkillCopies> {
  const checkouts = await knownCheckouts(db);
  const mapped = new Map<string, string>();
  const inMain: InMain = (path) => {
    if (!mapped.has(path)) mapped.set(path, inMainCheckout(path, checkouts));
    return mapped.get(path) as string;
  };
  const installs = (await jsonRows<Install>(db, INSTALLS)).map((each) => ({
    ...each,
    copy: each.scope === 'plugin' ? pluginCopy(each.name) : inMain(each.real_path),
  }));
  const byPath = new Map(installs.flatMap((each) => [each.real_path, each.path].map((at) => [inMain(at), each])));
  const byName = groupBy(installs, ({ name }) => name);
  const cells = await jsonRows<RunCell>(db, CELLS);
  const unscanned: RunCell[] = [];
  for (const cell of cells) {
    const install = byPath.get(inMain(cell.skill_path ?? '')) ?? namesakeOf(cell, byName.get(cell.skill) ?? [], inMain);
    const copy = install?.copy ?? (cell.skill.includes(':') ? pluginCopy(cell.skill) : undefined);
    if (copy === undefined) unscanned.push(cell);
    else cell.copy = copy;
  }
  placeUnscanned(unscanned, inMain);
  return { installs, cells, inMain };
}

/** The copies that have had each version, on disk or in a run. */
export async function copiesOfVersions(
  db: Reader,
  { installs, cells }: SkillCopies,
): Promise<(digest: string) => string[]> {
  const copyAt = new Map(installs.map(({ path, copy }) => [path, copy]));
  const seen = await db.all<{ path: string; version: string | null }>(
    `select distinct path, body ->> 'digest' as version from evidence.skill_sightings`,
  );
  const all = [...cells, ...seen.map(({ path, version }) => ({ version, copy: copyAt.get(path) ?? path }))];
  const byVersion = groupBy(all, ({ version }) => version);
  return (digest) => [...new Set(byVersion.get(digest)?.map(({ copy }) => copy))];
}
