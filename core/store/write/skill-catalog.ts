// Stores the history of skill definitions. A scan only adds snapshots, so an edit cannot change an old run.
import { isDeepStrictEqual } from 'node:util';
import type { InstalledSkill, SkillProblem, SkillHistory, SkillSnapshot, SkillVersion } from '../../model/skill.js';
import type { StatedFile } from '../../model/stated-file.js';
import type { Services } from '../../plugin/plugin.js';
import {
  EXTRACTOR_VERSION,
  type Extraction,
  type ExtractionCache,
  isExtractionProblem,
} from '../../expectations/version.js';
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';
import { sessionVersions } from '../read/session-versions.js';
import { forwardedVersions } from '../team/forwarded-context.js';
import { type AgentsFile, loadStatedFiles, saveStatedFiles } from './stated-files.js';
import { readSetting, writeSetting } from '../db/settings.js';

const snapshotsOf = (db: Reader, agent: string | null): Promise<SkillSnapshot[]> =>
  jsonRows(
    db,
    'select body from evidence.skill_sightings where agent = coalesce($1, agent) order by since, path, agent',
    [agent],
  );

export async function skillHistory(db: Reader, agent: string | null): Promise<SkillHistory> {
  const versions = await jsonRows<SkillVersion>(
    db,
    `select body from evidence.skill_versions
     where digest in (select body ->> 'digest' from evidence.skill_sightings where agent = coalesce($1, agent))
     order by extractor_version`,
    [agent],
  );
  return {
    sightings: await snapshotsOf(db, agent),
    versions: new Map(versions.map((version) => [version.digest, withLineWords(version, versions)])),
    stated: await loadStatedFiles(db, agent),
  };
}

/** A version that an earlier release stored has no `line_words`, but a later one with the same text may. */
function withLineWords(version: SkillVersion, all: readonly SkillVersion[]): SkillVersion {
  if (version.line_words !== undefined) return version;
  const same = all.find(({ fingerprint, line_words }) => line_words && fingerprint === version.fingerprint);
  return same ? { ...version, line_words: same.line_words } : version;
}

/** Each version as the newest extractor read it. */
export async function versionsOf(db: Reader, digests: readonly string[]): Promise<Map<string, SkillVersion>> {
  const versions = await jsonRows<SkillVersion>(
    db,
    `select body from evidence.skill_versions where list_contains(string_split($1, ','), digest) order by extractor_version`,
    [digests.join(',')],
  );
  const missing = digests.filter((digest) => !versions.some((version) => version.digest === digest));
  const forwarded =
    missing.length > 0 ? [...(await sessionVersions(db, missing)), ...(await forwardedVersions(db, missing))] : [];
  return new Map([...forwarded, ...versions].map((version) => [version.digest, withLineWords(version, versions)]));
}

type StoredExtraction = Pick<Extraction, 'expectations'> & { path: string; digest: string; problems: SkillProblem[] };

async function latestExtractions(db: Reader): Promise<Map<string, StoredExtraction>> {
  const rows = await jsonRows<StoredExtraction>(
    db,
    `select to_json({path: s.path, digest: v.digest, expectations: v.body -> 'expectations', problems: s.body -> 'problems'})
     from (from evidence.skill_sightings qualify row_number() over (partition by path order by since desc) = 1) s
     join evidence.skill_versions v on v.digest = (s.body ->> 'digest')
     where v.extractor_version = $1 and ((s.body ->> 'state') <> 'removed' or (s.body ->> 'unlisted') = 'true')`,
    [EXTRACTOR_VERSION],
  );
  return new Map(rows.map((row) => [row.path, row]));
}

/**
 * Reuses stored extractions, since extracting is most of a scan that finds nothing new. The store is read on first use.
 * The cache only saves time, so a failed read is ignored.
 */
export function extractionCache(store: Services['store']): ExtractionCache {
  let latest: Promise<Map<string, StoredExtraction> | undefined> | undefined;
  return async (folder, digest) => {
    latest ??= store.read(latestExtractions).catch(() => undefined);
    const known = (await latest)?.get(folder);
    if (known?.digest !== digest) return undefined;
    return { expectations: known.expectations, problems: known.problems.filter(isExtractionProblem) };
  };
}

/** Two config folders may share a skill, which is no change to it. */
const comparable = ({ changed_at, profile, ...skill }: InstalledSkill): unknown =>
  JSON.parse(JSON.stringify({ ...skill, hasProfile: profile !== undefined, since: 0, seen_at: 0 }));

const keyOf = ({ path, project, per_project }: InstalledSkill): string => (per_project ? `${path}\0${project}` : path);

function nextSnapshot(
  skill: InstalledSkill,
  last: SkillSnapshot | undefined,
  lastScan: number,
  now: number,
): SkillSnapshot[] {
  if (last && isDeepStrictEqual(comparable(last), comparable(skill))) return [];
  // Changed files date from when they were written, and consent from when it was given. Any other change dates from
  // now.
  const consented = skill.consent?.changed_at === last?.consent?.changed_at ? undefined : skill.consent?.changed_at;
  const since = Math.min(last?.digest === skill.digest ? (consented ?? now) : Math.round(skill.changed_at), now);
  // A folder that is moved or linked into place keeps its files' old times, but the last scan saw what it replaced.
  return [{ ...skill, seen_at: now, since: Math.max(since, last ? Math.max(last.since, lastScan) + 1 : 1) }];
}

/** The sessions that are checked against the skills of the agent `$1`. An agent with no skills uses all agents' skills. */
const USES_AGENT_SKILLS = '(agent = $1 or agent not in (select agent from evidence.skill_sightings))';

export async function recordCatalog(
  db: Transaction,
  found: {
    agent: string;
    skills: readonly InstalledSkill[];
    versions: readonly SkillVersion[];
    now: number;
    /** Whether a skill lies where this scan did not look. */
    isElsewhere?: (skill: InstalledSkill) => boolean;
  },
): Promise<void> {
  const { agent, now, isElsewhere } = found;
  const latest = new Map((await snapshotsOf(db, agent)).map((snapshot) => [keyOf(snapshot), snapshot]));
  const isKept = (last?: SkillSnapshot): boolean => !!last && last.state !== 'removed' && !!isElsewhere?.(last);
  const skills = found.skills.filter((skill) => !skill.unlisted || !isKept(latest.get(keyOf(skill))));
  // Most machines have only one or two of the agents.
  if (latest.size + skills.length === 0) return;
  const lastScan = Number((await readSetting(db, `catalog ${agent}`)) ?? 0);
  const present = new Map(skills.map((skill) => [keyOf(skill), skill]));
  const removed = [...latest.values()]
    .filter((last) => !present.has(keyOf(last)) && last.state !== 'removed' && !isKept(last))
    .map((last): InstalledSkill => ({ ...last, state: 'removed', shadowed_by: null, problems: [] }));
  const added = [...present.values(), ...removed].flatMap((skill) =>
    nextSnapshot(skill, latest.get(keyOf(skill)), lastScan, now),
  );
  await writeSetting(db, `catalog ${agent}`, String(now));
  const extracted = await addVersions(db, found.versions);
  await insertSnapshots(db, added);
  const changed = [...added, ...skills.filter((skill) => extracted.has(skill.digest ?? ''))];
  await markRunsPending(db, agent, changed, [...extracted]);
}

/** Replaces the stored files that differ from these, and has the runs of their skills checked again. */
export async function recordStatedFiles(db: Transaction, agent: string, files: readonly StatedFile[]): Promise<void> {
  const stored = new Map((await loadStatedFiles(db, agent)).map((file) => [file.file_id, file]));
  const changed = files
    .map((file) => JSON.parse(JSON.stringify({ ...file, agent })) as AgentsFile)
    .filter((file) => !isDeepStrictEqual(file, stored.get(file.file_id)));
  await saveStatedFiles(db, changed);
  const skills = changed.flatMap((file) => [file, stored.get(file.file_id) ?? file]);
  await markRunsPending(
    db,
    agent,
    skills.map(({ skill, folder }) => ({ name: skill, path: folder ?? '' })),
    [],
  );
}

async function markRunsPending(
  db: Transaction,
  agent: string,
  changed: readonly Pick<InstalledSkill, 'name' | 'path'>[],
  digests: readonly string[],
): Promise<void> {
  if (changed.length === 0) return;
  // The engine may be reconstructing these sessions with the old skills, and their runs are not stored yet.
  await db.run(
    `insert into state.pending by name select distinct agent, session_id, true as appended
     from state.pending where ${USES_AGENT_SKILLS}`,
    [agent],
  );
  await db.run(
    `with changed as (from ${unpack({ name: 'varchar', path: 'varchar' }, '$2')})
     insert into state.pending by name select distinct agent, session_id from finding.runs
     where (${USES_AGENT_SKILLS} and (skill in (select name from changed) or skill_path in (select path from changed)))
       or (body ->> '$.version.digest') in (select unnest(string_split($3, ',')))`,
    [agent, packRows(changed), digests.join(',')],
  );
}

/** Resolves to the digests that are new, or that a newer extractor has read again. */
async function addVersions(db: Transaction, versions: readonly SkillVersion[]): Promise<Set<string>> {
  const known = await db.all<{ digest: string; newest: number }>(
    'select digest, max(extractor_version) as newest from evidence.skill_versions group by all',
  );
  const newest = new Map(known.map((row) => [row.digest, row.newest]));
  const fresh = new Map(
    versions
      .filter((version) => version.extractor_version > (newest.get(version.digest) ?? -1))
      .map((body) => [body.digest, { digest: body.digest, extractor_version: body.extractor_version, body }]),
  );
  await insertVersions(db, [...fresh.values()]);
  return new Set(fresh.keys());
}

export async function insertSnapshots(db: Transaction, snapshots: readonly SkillSnapshot[]): Promise<void> {
  if (snapshots.length === 0) return;
  await db.run(
    `insert into evidence.skill_sightings select agent, path, epoch_ms(since), body
     from ${unpack({ agent: 'varchar', path: 'varchar', since: 'bigint', body: 'json' })}`,
    [packRows(snapshots.map((body) => ({ ...body, body })))],
  );
}

export interface VersionRow {
  digest: string;
  extractor_version: number;
  body: SkillVersion;
}

export async function insertVersions(db: Transaction, versions: readonly VersionRow[]): Promise<void> {
  if (versions.length === 0) return;
  const rows = unpack({ digest: 'varchar', extractor_version: 'integer', body: 'json' });
  await db.run(`insert into evidence.skill_versions from ${rows}`, [packRows(versions)]);
}
