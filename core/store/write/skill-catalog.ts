// The history of skill definitions. A scan only ever adds sightings, so an edit cannot reach an old run.
import { isDeepStrictEqual } from 'node:util';
import type { InstalledSkill, Problem, SkillHistory, SkillSighting, SkillVersion } from '../../model/skill.js';
import type { Services } from '../../plugin/plugin.js';
import {
  EXTRACTOR_VERSION,
  type Extraction,
  type Recall,
  isExtractionProblem,
} from '../../skills/expectations/extraction.js';
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';
import { relayedVersions } from '../team/forwarded-context.js';
import { readSetting, writeSetting } from '../db/settings.js';

const sightingsOf = (db: Reader, agent: string | null): Promise<SkillSighting[]> =>
  jsonRows(
    db,
    'select body from evidence.skill_sightings where agent = coalesce($1, agent) order by since, path, agent',
    [agent],
  );

/** Of one agent, or with null of them all. */
export async function skillHistory(db: Reader, agent: string | null): Promise<SkillHistory> {
  const versions = await jsonRows<SkillVersion>(
    db,
    `select body from evidence.skill_versions
     where digest in (select body ->> 'digest' from evidence.skill_sightings where agent = coalesce($1, agent))
     order by extractor_version`,
    [agent],
  );
  return {
    sightings: await sightingsOf(db, agent),
    versions: new Map(versions.map((version) => [version.digest, version])),
  };
}

/** Each as its newest extractor read it. */
export async function versionsOf(db: Reader, digests: readonly string[]): Promise<Map<string, SkillVersion>> {
  const versions = await jsonRows<SkillVersion>(
    db,
    `select body from evidence.skill_versions where list_contains(string_split($1, ','), digest) order by extractor_version`,
    [digests.join(',')],
  );
  const missing = digests.filter((digest) => !versions.some((version) => version.digest === digest));
  const relayed = missing.length > 0 ? await relayedVersions(db, missing) : [];
  return new Map([...relayed, ...versions].map((version) => [version.digest, version]));
}

type Remembered = Pick<Extraction, 'expectations'> & { path: string; digest: string; problems: Problem[] };

async function latestExtractions(db: Reader): Promise<Map<string, Remembered>> {
  const rows = await jsonRows<Remembered>(
    db,
    `select to_json({path: s.path, digest: v.digest, expectations: v.body -> 'expectations', problems: s.body -> 'problems'})
     from (from evidence.skill_sightings qualify row_number() over (partition by path order by since desc) = 1) s
     join evidence.skill_versions v on v.digest = (s.body ->> 'digest')
     where v.extractor_version = $1 and (s.body ->> 'state') <> 'removed'`,
    [EXTRACTOR_VERSION],
  );
  return new Map(rows.map((row) => [row.path, row]));
}

/**
 * Reading a skill for expectations is most of a scan that finds nothing new, so the stored result is used again.
 * The store is read at the first question, if one comes. It only saves time, so a failed read is no fault.
 */
export function recallFrom(store: Services['store']): Recall {
  let latest: Promise<Map<string, Remembered> | undefined> | undefined;
  return async (folder, digest) => {
    latest ??= store.read(latestExtractions).catch(() => undefined);
    const known = (await latest)?.get(folder);
    if (known?.digest !== digest) return undefined;
    return { expectations: known.expectations, problems: known.problems.filter(isExtractionProblem) };
  };
}

const essence = ({ changed_at, ...skill }: InstalledSkill): unknown =>
  JSON.parse(JSON.stringify({ ...skill, since: 0, seen_at: 0 }));

const keyOf = ({ path, project, per_project }: InstalledSkill): string => (per_project ? `${path}\0${project}` : path);

function nextSighting(
  skill: InstalledSkill,
  last: SkillSighting | undefined,
  lastLook: number,
  now: number,
): SkillSighting[] {
  if (last && isDeepStrictEqual(essence(last), essence(skill))) return [];
  // New files have been in force since they were written. So has consent since it was given. Any other change is
  // known only from now.
  const consented = skill.consent?.changed_at === last?.consent?.changed_at ? undefined : skill.consent?.changed_at;
  const since = Math.min(last?.digest === skill.digest ? (consented ?? now) : Math.round(skill.changed_at), now);
  // A folder that is moved or linked into place keeps its files' old times, but the last look saw what it replaced.
  return [{ ...skill, seen_at: now, since: Math.max(since, last ? Math.max(last.since, lastLook) + 1 : 1) }];
}

/** The sessions that are judged by the skills of the agent `$1`. An agent with none of its own is judged by everyone's. */
const JUDGED_BY_ITS_SKILLS = '(agent = $1 or agent not in (select agent from evidence.skill_sightings))';

export async function recordCatalog(
  db: Transaction,
  found: { agent: string; skills: readonly InstalledSkill[]; versions: readonly SkillVersion[]; now: number },
): Promise<void> {
  const { agent, skills, now } = found;
  const latest = new Map((await sightingsOf(db, agent)).map((sighting) => [keyOf(sighting), sighting]));
  // Most machines have only one or two of the agents.
  if (latest.size + skills.length === 0) return;
  const lastLook = Number((await readSetting(db, `catalog ${agent}`)) ?? 0);
  const present = new Map(skills.map((skill) => [keyOf(skill), skill]));
  const removed = [...latest.values()]
    .filter((last) => !present.has(keyOf(last)))
    .map((last): InstalledSkill => ({ ...last, state: 'removed', shadowed_by: null, problems: [] }));
  const added = [...present.values(), ...removed].flatMap((skill) =>
    nextSighting(skill, latest.get(keyOf(skill)), lastLook, now),
  );
  await writeSetting(db, `catalog ${agent}`, String(now));
  const extracted = await addVersions(db, found.versions);
  await insertSightings(db, added);
  const changed = [...added, ...skills.filter((skill) => extracted.has(skill.digest ?? ''))];
  if (changed.length === 0) return;
  // The engine may be at work on these with the skills as they were, and the runs that it finds are not stored yet.
  await db.run(
    `insert into state.pending by name select distinct agent, session_id from state.pending where ${JUDGED_BY_ITS_SKILLS}`,
    [agent],
  );
  await db.run(
    `with changed as (from ${unpack({ name: 'varchar', path: 'varchar' }, '$2')})
     insert into state.pending by name select distinct agent, session_id from finding.runs
     where (${JUDGED_BY_ITS_SKILLS} and (skill in (select name from changed) or skill_path in (select path from changed)))
       or (body ->> '$.version.digest') in (select unnest(string_split($3, ',')))`,
    [agent, packRows(changed), [...extracted].join(',')],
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

export async function insertSightings(db: Transaction, sightings: readonly SkillSighting[]): Promise<void> {
  if (sightings.length === 0) return;
  await db.run(
    `insert into evidence.skill_sightings select agent, path, epoch_ms(since), body
     from ${unpack({ agent: 'varchar', path: 'varchar', since: 'bigint', body: 'json' })}`,
    [packRows(sightings.map((body) => ({ ...body, body })))],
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
