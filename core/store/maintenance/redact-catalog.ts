// Applies changed redactors to the stored history of skills, and to the remembered checkouts.
import fs from 'node:fs';
import { isDeepStrictEqual } from 'node:util';
import { groupBy } from '../../util/lists.js';
import type { SkillSnapshot, SkillVersion } from '../../model/skill.js';
import { fileOf } from '../../plugin/receiver.js';
import type { Redaction } from '../../privacy/redaction.js';
import { redactSkill } from '../../privacy/skills.js';
import { type VersionRow, insertSnapshots, insertVersions } from '../write/skill-catalog.js';
import { type Reader, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';
import { loadCheckouts, removeCheckouts, saveCheckouts } from '../write/checkouts.js';
import { markAllPending } from '../write/findings.js';
import { loadStatedFiles, saveStatedFiles } from '../write/stated-files.js';

/** Returns undefined for an agent whose redactors have not changed. */
type RedactionOf = (agent: string) => Redaction | undefined;

/** The fields that the engine matches against events. */
const identityOf = ({ name, path, real_path, project }: SkillSnapshot): object => ({ name, path, real_path, project });
const matchedOf = ({ files, expectations }: SkillVersion): object => ({ files, expectations });

const historyKey = ({ agent, path }: SkillSnapshot): string => `${agent} ${path}`;

const wouldChange = (value: object, redaction: Redaction): boolean =>
  !isDeepStrictEqual(value, redaction.all(structuredClone(value)));

/** Whether a run of this version has events that the redactors would change, but whose source cannot be read again. */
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
  history: readonly SkillSnapshot[],
  redaction: Redaction,
  { erased, histories }: { erased: readonly string[]; histories: ReadonlyMap<string, readonly SkillSnapshot[]> },
): Promise<SkillSnapshot[]> {
  let isHeld = false;
  if (history.some((each) => wouldChange(identityOf(each), redaction)))
    for (const digest of new Set(history.map((each) => each.digest)))
      isHeld ||= await hasUnredactedRuns(db, digest, redaction);
  return history.flatMap((each) => {
    const redacted = redactSkill(each, redaction, erased);
    const held = isHeld ? [{ ...redacted, ...identityOf(each) }] : [];
    if (redacted.path === each.path) return isHeld ? held : [redacted];
    // A history that an earlier pass kept unredacted has been copied already. Only its removal can be new.
    const copy = histories.get(historyKey(redacted));
    const isCopied = copy && (each.state === 'removed' || copy.some(({ since }) => since === each.since));
    return isCopied ? held : [...held, redacted];
  });
}

async function redactVersion(db: Reader, version: SkillVersion, redactions: Iterable<Redaction>): Promise<VersionRow> {
  const body = structuredClone(version);
  let isHeld = false;
  for (const redaction of redactions) {
    isHeld ||= wouldChange(matchedOf(version), redaction) && (await hasUnredactedRuns(db, version.digest, redaction));
    redaction.all(body);
  }
  // With extractor version 0, a skill that is still on disk is read again, which undoes a pattern that was removed.
  return isHeld
    ? { ...version, body: { ...body, ...matchedOf(version) } }
    : { digest: version.digest, extractor_version: 0, body };
}

/** `erased` are the folders of the skills that have just been excluded. */
export async function redactCatalog(
  db: Transaction,
  redactionOf: RedactionOf,
  erased: readonly string[],
): Promise<void> {
  // Without its digest, a file that is still on disk is compiled again, which undoes a pattern that was removed.
  const files = await loadStatedFiles(db, null);
  await saveStatedFiles(
    db,
    files.flatMap((file) => redactionOf(file.agent)?.all({ ...file, digest: '' }) ?? []),
  );

  const stored = await jsonRows<SkillSnapshot>(db, 'select body from evidence.skill_sightings order by since');
  if (!stored.some(({ agent }) => redactionOf(agent))) return;

  const snapshots: SkillSnapshot[] = [];
  const histories = groupBy(stored, historyKey);
  for (const history of histories.values()) {
    const redaction = redactionOf((history[0] as SkillSnapshot).agent);
    snapshots.push(...(redaction ? await redactHistory(db, history, redaction, { erased, histories }) : history));
  }
  await db.run('delete from evidence.skill_sightings');
  await insertSnapshots(db, snapshots);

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

export async function redactCheckouts(db: Transaction, redactionOf: RedactionOf): Promise<void> {
  const changed = (await loadCheckouts(db)).filter((each) => {
    const redaction = redactionOf(each.agent);
    return redaction && wouldChange(each, redaction);
  });
  if (changed.length === 0) return;
  await removeCheckouts(db, changed);
  await saveCheckouts(
    db,
    changed.map((each) => redactionOf(each.agent)?.all(each) ?? each),
  );
  await markAllPending(db);
}
