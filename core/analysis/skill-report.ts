// One skill: where it is installed, its versions, and how often each of their expectations was met.
import { verbFor } from '../lifecycle/checks.js';
import { isCalled } from '../lifecycle/runs/load-signals.js';
import { NotFound } from '../util/errors.js';
import type { Expectation } from '../model/skill.js';
import { versionsOf } from '../store/write/skill-catalog.js';
import { type Reader, jsonRows } from '../store/db/connection.js';
import type { RunFilter } from '../store/read/runs.js';
import { type Tally, tally } from './overview.js';
import { type CheckRate, type RunGroup, runGroups } from './run-groups.js';
import { type SkillRow, isoColumn, listSkills } from './skills.js';
import { type VersionChanges, expectationKey, versionChanges } from './version-changes.js';

export interface SkillRequest extends Pick<RunFilter, 'agent' | 'project' | 'since'> {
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
  /** From the version before it. */
  changes: VersionChanges | null;
}

export interface SkillReport extends Tally {
  name: string;
  installs: SkillRow[];
  /** Newest first, each with the runs that were judged by it. */
  versions: VersionReport[];
}

function sightedVersions(db: Reader, { name, agent }: SkillRequest): Promise<{ digest: string; since: string }[]> {
  return jsonRows(
    db,
    `select to_json({digest: digest, since: ${isoColumn('min(since)')}})
     from (select body ->> 'digest' as digest, body ->> 'name' as name, agent, since from evidence.skill_sightings)
     where (name = $1 or ends_with(name, ':' || $1)) and agent = coalesce($2, agent) and digest is not null group by digest`,
    [name, agent ?? null],
  );
}

function withRate(expectation: Expectation, group: RunGroup | undefined): Expectation & CheckRate {
  const unrun = { verb: verbFor(expectation), satisfied: null, violated: 0, needs_review: 0, not_evaluable: 0 };
  const measured = group?.checks.find((check) => expectationKey(check) === expectationKey(expectation));
  return { ...unrun, ...measured, ...expectation };
}

export async function skillReport(db: Reader, request: SkillRequest): Promise<SkillReport> {
  const { name, ...filter } = request;
  const installs = (await listSkills(db, { agent: filter.agent, all: true })).filter((skill) =>
    isCalled(skill.name, name),
  );
  const { groups, cells } = await runGroups(db, { ...filter, skill: name }, 'judged_version');
  if (installs.length === 0 && groups.length === 0) {
    const scope = filter.agent === undefined ? '' : ` for ${filter.agent}`;
    throw new NotFound(`No skill "${name}" is installed or has run${scope}.`, '`sri skills` lists them.');
  }
  const dates = [
    ...(await sightedVersions(db, request)),
    ...groups.flatMap(({ key, first_at }) => (key === null ? [] : { digest: key, since: first_at })),
  ].sort((a, b) => a.since.localeCompare(b.since));
  const known = await versionsOf(
    db,
    dates.map(({ digest }) => digest),
  );
  const history = dates.flatMap(({ digest, since }, at) => {
    const version = known.get(digest);
    return version && dates.findIndex((each) => each.digest === digest) === at ? { version, since } : [];
  });
  const versions = history.map(({ version, since }, at): VersionReport => {
    const { digest, description, files, expectations } = version;
    const group = groups.find(({ key }) => key === digest);
    const { ok = null, verified = null, duration_ms = null, tokens = null, last_at = null } = group ?? {};
    const before = history[at - 1]?.version;
    return {
      digest,
      since,
      current: installs.some((skill) => skill.version === digest && skill.state !== 'removed'),
      ...tally(cells.filter(({ key }) => key === digest)),
      last_run_at: last_at,
      ok,
      verified,
      duration_ms,
      tokens,
      description,
      files,
      expectations: expectations.map((expectation) => withRate(expectation, group)),
      changes: before ? versionChanges(before, version) : null,
    };
  });
  return { name, ...tally(cells), installs, versions: versions.reverse() };
}
