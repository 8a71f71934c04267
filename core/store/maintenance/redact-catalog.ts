// Brings the stored history of the skills under redactors that have changed.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../util/lists.js';
import type { SkillSighting, SkillVersion } from '../../model/skill.js';
import { fileOf } from '../../plugin/receiver.js';
import type { Redaction } from '../../privacy/redaction.js';
import { redactSkill } from '../../privacy/skills.js';
import { type VersionRow, insertSightings, insertVersions } from '../write/skill-catalog.js';
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';
import { markAllPending } from '../write/findings.js';

/** Undefined for an agent whose redactors are as they were. */
type RedactionOf = (agent: string) => Redaction | undefined;

/** What the engine matches against events. */
const placeOf = ({ name, path, real_path, project }: SkillSighting): object => ({ name, path, real_path, project });
const termsOf = ({ files, expectations }: SkillVersion): object => ({ files, expectations });

const historyKey = ({ agent, path }: SkillSighting): string => `${agent} ${path}`;

const wouldChange = (value: object, redaction: Redaction): boolean =>
  !isDeepStrictEqual(value, redaction.all(structuredClone(value)));

/** Whether a run of this version rests on events that will stay as they are, though the redactors would change them. */
async function hasUnredactedRuns(db: Reader, digest: string | null, redaction: Redaction): Promise<boolean> {
  const events = `normalized.cited_events
    semi join (select agent, session_id from finding.runs where version = $1) using (agent, session_id)`;
  const sources = await db.all<{ id: string; uri: string | null; is_scanned: boolean }>(
    `select id, uri, channel = 'transcript' and not id ^@ 'i_' as is_scanned from evidence.sources
     where id in (select source_id from ${events})`,
    [digest ?? ''],
  );
  const lasting = sources.filter(({ uri, is_scanned }) => !is_scanned || !fs.existsSync(fileOf(uri ?? '')));
  if (lasting.length === 0) return false;
  const held = await jsonRows<object>(
    db,
    `select distinct to_json({project: project, fact: fact}) from ${events}
     where source_id in (from ${unpack({ id: 'varchar' }, '$2')})`,
    [digest ?? '', packRows(lasting)],
  );
  return held.some((each) => wouldChange(each, redaction));
}

/** A run is dated within its folder's whole history, so each spelling that events have of the folder keeps all of it. */
async function redactHistory(
  db: Reader,
  history: readonly SkillSighting[],
  redaction: Redaction,
  { erased, histories }: { erased: readonly string[]; histories: ReadonlyMap<string, readonly SkillSighting[]> },
): Promise<SkillSighting[]> {
  let isHeld = false;
  if (history.some((each) => wouldChange(placeOf(each), redaction)))
    for (const digest of new Set(history.map((each) => each.digest)))
      isHeld ||= await hasUnredactedRuns(db, digest, redaction);
  return history.flatMap((each) => {
    const redacted = redactSkill(each, redaction, erased);
    const held = isHeld ? [{ ...redacted, ...placeOf(each) }] : [];
    if (redacted.path === each.path) return isHeld ? held : [redacted];
    // A history that was held before has been copied already, and has since only ended.
    const copy = histories.get(historyKey(redacted));
    const isCopied = copy && (each.state === 'removed' || copy.some(({ since }) => since === each.since));
    return isCopied ? held : [...held, redacted];
  });
}

async function redactVersion(db: Reader, version: SkillVersion, redactions: Iterable<Redaction>): Promise<VersionRow> {
  const body = structuredClone(version);
  let isHeld = false;
  for (const redaction of redactions) {
    isHeld ||= wouldChange(termsOf(version), redaction) && (await hasUnredactedRuns(db, version.digest, redaction));
    redaction.all(body);
  }
  // Filed under no extractor, a version that is still on disk is read again, which undoes a pattern that was taken back.
  return isHeld
    ? { ...version, body: { ...body, ...termsOf(version) } }
    : { digest: version.digest, extractor_version: 0, body };
}

/** `erased` are the folders of the skills that have just been excluded. */
export async function redactCatalog(
  db: Transaction,
  redactionOf: RedactionOf,
  erased: readonly string[],
): Promise<void> {
  const stored = await jsonRows<SkillSighting>(db, 'select body from evidence.skill_sightings order by since');
  if (!stored.some(({ agent }) => redactionOf(agent))) return;

  const sightings: SkillSighting[] = [];
  const histories = groupBy(stored, historyKey);
  for (const history of histories.values()) {
    const redaction = redactionOf((history[0] as SkillSighting).agent);
    sightings.push(...(redaction ? await redactHistory(db, history, redaction, { erased, histories }) : history));
  }
  await db.run('delete from evidence.skill_sightings');
  await insertSightings(db, sightings);

  const seen = groupBy(stored, ({ digest }) => digest ?? '');
  const versions: VersionRow[] = [];
  for (const version of await jsonRows<SkillVersion>(
    db,
    'select body from evidence.skill_versions qualify row_number() over (partition by digest order by extractor_version desc) = 1',
  )) {
    const redactions = (seen.get(version.digest) ?? []).flatMap(({ agent }) => redactionOf(agent) ?? []);
    const distinct = new Map(redactions.map((redaction) => [redaction.digest, redaction]));
    if (distinct.size > 0) versions.push(await redactVersion(db, version, distinct.values()));
  }
  await db.run(`delete from evidence.skill_versions where digest in (from ${unpack({ digest: 'varchar' })})`, [
    packRows(versions),
  ]);
  await insertVersions(db, versions);
  await markAllPending(db);
}
