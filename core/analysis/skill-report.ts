// Builds the report on one skill: where it is installed, its versions, and how often each expectation was met.
import { verbFor } from '../model/expectation-names.js';
import { isCalled } from '../lifecycle/runs/load-signals.js';
import { NotFound } from '../util/errors.js';
import type { Expectation } from '../model/expectation.js';
import { type Reader, jsonRows } from '../store/db/connection.js';
import type { RunFilter } from '../store/read/runs.js';
import { isoColumn } from '../store/view-columns.js';
import { unique } from '../util/lists.js';
import { type Tally, tally } from './overview.js';
import { type CheckRate, type RunGroup, runGroups } from './run-groups.js';
import { copiesOfVersions } from './skill-copies.js';
import { type KnownAgents, type SkillRow, loadSkills } from './skills.js';
import { statedVersionsOf } from './stated-versions.js';
import { rate } from './statistics.js';
import { type VersionChanges, byName, versionChanges } from './version-changes.js';

export interface SkillRequest extends Pick<RunFilter, 'agent' | 'project' | 'since' | 'sender'> {
  /** With or without its plugin's prefix. */
  name: string;
}

export interface VersionReport extends Tally, Pick<RunGroup, 'ok' | 'verified' | 'duration_ms' | 'tokens'> {
  digest: string;
  /** When its files were written, or its first run if that is earlier. */
  since: string;
  /** Whether it is on disk now. */
  current: boolean;
  last_run_at: string | null;
  description: string | null;
  files: string[];
  expectations: (Expectation & CheckRate)[];
  /** The `copy` that it is a version of, and that copy's folder. Copies that share a name have separate histories. */
  copy: string | null;
  path: string | null;
  /** The version of the same copy that came before it, which `changes` are from. */
  previous: string | null;
  changes: VersionChanges | null;
}

export interface SkillReport extends Tally {
  name: string;
  /** The copy that runs comes first. */
  installs: SkillRow[];
  /** By copy in that order, then newest first. Each has the runs that were checked against it. */
  versions: VersionReport[];
  /** The version to look at first: the present one of the copy that runs. */
  main_version: string | null;
}

function installedVersions(db: Reader, paths: readonly string[]): Promise<{ digest: string; since: string }[]> {
  return jsonRows(
    db,
    `select to_json({digest: digest, since: ${isoColumn('min(since)')}})
     from (select body ->> 'digest' as digest, path, since from evidence.skill_sightings)
     where list_contains(from_json($1, '["varchar"]'), path) and digest is not null group by digest`,
    [JSON.stringify(paths)],
  );
}

const canRun = ({ state }: SkillRow): boolean => state === 'active' || state === 'user_only' || state === 'runs_only';

const runningFirst = (a: SkillRow, b: SkillRow): number =>
  Number(canRun(b)) - Number(canRun(a)) ||
  (b.last_run_at ?? '').localeCompare(a.last_run_at ?? '') ||
  Number(a.state === 'removed') - Number(b.state === 'removed');

function withRate(name: string, expectation: Expectation, group: RunGroup | undefined): Expectation & CheckRate {
  const unrun = { name, verb: verbFor(expectation), satisfied: null, violated: 0, needs_review: 0, not_evaluable: 0 };
  const measured = group?.checks.find((check) => check.name === name);
  const step = { ...unrun, ...measured, ...expectation };
  if (!expectation.only_if) return step;
  // A run in which the condition did not hold did not miss the step.
  const taken = step.satisfied?.count ?? 0;
  return { ...step, satisfied: rate(taken, taken + step.violated + step.needs_review) };
}

export async function skillReport(db: Reader, request: SkillRequest, agents: KnownAgents): Promise<SkillReport> {
  const { name, ...filter } = request;
  const index = await loadSkills(db, agents, filter.agent);
  const exact = index.entries.filter(({ row }) => row.name === name);
  const entries = exact.length > 0 ? exact : index.entries.filter(({ row }) => isCalled(row.name, name));
  const rows = entries.map(({ row }) => row).sort(runningFirst);
  const installs = rows.filter(({ state }) => state !== 'runs_only');
  const folders = entries.flatMap((entry) => entry.installs);
  const { groups, cells } = await runGroups(db, { ...filter, skill: name }, 'checked_version');
  if (installs.length === 0 && groups.length === 0) {
    const scope = filter.agent === undefined ? '' : ` for ${filter.agent}`;
    throw new NotFound(`No skill "${name}" is installed or has run${scope}.`, '`sri skills` lists them.');
  }
  const dates = [
    ...(await installedVersions(
      db,
      folders.map(({ path }) => path),
    )),
    ...groups.flatMap(({ key, first_at }) => (key === null ? [] : { digest: key, since: first_at })),
  ].sort((a, b) => a.since.localeCompare(b.since));
  const known = await statedVersionsOf(
    db,
    dates.map(({ digest }) => digest),
    { ...filter, skill: name },
  );
  const copiesOf = await copiesOfVersions(db, index);
  const history = dates.flatMap(({ digest, since }, at) => {
    const version = known.get(digest)?.version;
    return version && dates.findIndex((each) => each.digest === digest) === at
      ? { version, since, copies: copiesOf(digest) }
      : [];
  });
  const versions = history.map(({ version, since, copies }, at): VersionReport => {
    const { digest, description, files } = version;
    const group = groups.find(({ key }) => key === digest);
    const { ok = null, verified = null, duration_ms = null, tokens = null, last_at = null } = group ?? {};
    const holder = rows.find(({ copy }) => copies.includes(copy));
    const copy = holder?.copy ?? copies[0] ?? null;
    const before = history.slice(0, at).findLast((each) => copy !== null && each.copies.includes(copy))?.version;
    return {
      digest,
      since,
      current: folders.some((skill) => skill.version === digest && skill.state !== 'removed'),
      ...tally(cells.filter(({ key }) => key === digest)),
      last_run_at: last_at,
      ok,
      verified,
      duration_ms,
      tokens,
      description,
      files,
      expectations: [...byName(version)].map(([step, expectation]) => withRate(step, expectation, group)),
      copy,
      path: holder?.path ?? null,
      previous: before?.digest ?? null,
      changes: before ? versionChanges(before, version) : null,
    };
  });
  const order = unique([...rows, ...versions].map(({ copy }) => copy));
  versions.reverse().sort((a, b) => order.indexOf(a.copy) - order.indexOf(b.copy));
  const main = versions.find(({ digest }) => digest === rows[0]?.version) ?? versions[0];
  return { name, ...tally(cells), installs, versions, main_version: main?.digest ?? null };
}
