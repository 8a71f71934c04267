// Implements `sri forget`: selects what to remove, and stores the tombstones that keep it from being read again.
import type { SessionKey } from '../../model/event.js';
import { unique } from '../../util/lists.js';
import { isWithin } from '../../util/paths.js';
import { type ForgottenProject, type ForgottenProjects, forgottenSessionKey } from '../../privacy/forgotten.js';
import { type Reader, SESSION_KEY, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';
import { type SkillPlace, eraseSessions, eraseSkills, loadExcludedKeys } from './erase.js';
import { PAGE_IDS, idPages } from '../db/id-pages.js';
import { loadCheckouts, removeCheckouts } from '../write/checkouts.js';
import { forgetFilesOfImports } from '../write/imports.js';
import { writeSetting } from '../db/settings.js';

/** Set from a removal until the file has been compacted, so that a kill between the two cannot skip the compaction. */
export const REWRITE_DUE = 'rewrite due';

export interface Selection {
  sessions: SessionKey[];
  skills: SkillPlace[];
}

export interface Counts {
  sessions: number;
  runs: number;
  events: number;
}

const THEIRS = `semi join ${unpack(SESSION_KEY)} using (agent, session_id)`;
/** An import keeps its own copy of an event, which may name another session than the original does. */
const ALL_EVENTS = '(from normalized.events union all by name from evidence.copies)';

const inJson = (text: string): string => JSON.stringify(text).slice(1, -1);

export const loadForgottenProjects = (db: Reader): Promise<ForgottenProject[]> =>
  db.all('select key, epoch_ms(forgotten_at)::double as forgotten_at from state.forgotten_projects');

export async function markProjects(db: Transaction, projects: readonly ForgottenProject[]): Promise<void> {
  await db.run(
    `insert into state.forgotten_projects
     select key, epoch_ms(forgotten_at) from ${unpack({ key: 'varchar', forgotten_at: 'bigint' })}
     except from state.forgotten_projects`,
    [packRows(projects)],
  );
}

export async function markSessions(db: Transaction, keys: readonly string[]): Promise<void> {
  await db.run(
    `insert into state.excluded_sessions from ${unpack({ key: 'varchar' })} except from state.excluded_sessions`,
    [packRows(keys.map((key) => ({ key })))],
  );
}

/** Makes another store reject everything that this one has forgotten or excluded. */
export async function copyTombstones(from: Reader, to: Transaction): Promise<void> {
  await markSessions(to, await loadExcludedKeys(from));
  await markProjects(to, await loadForgottenProjects(from));
  for await (const page of idPages(from, 'state.forgotten_events'))
    await to.run(`insert into state.forgotten_events ${PAGE_IDS} except from state.forgotten_events`, [page]);
}

export const storedSessions = (db: Reader): Promise<SessionKey[]> =>
  db.all(`select distinct agent, session_id from ${ALL_EVENTS} order by all`);

export async function storedProjects(db: Reader): Promise<string[]> {
  const rows = await db.all<{ project: string }>(`
    from (select project from ${ALL_EVENTS} union select body ->> 'project' from evidence.skill_sightings
      union select body ->> 'repository' from finding.sessions)
    where project is not null order by project`);
  return rows.map(({ project }) => project);
}

export const sessionsEndedBefore = (db: Reader, time: number): Promise<SessionKey[]> =>
  db.all(`select agent, session_id from ${ALL_EVENTS} group by all having epoch_ms(max(occurred_at)) < $1::bigint`, [
    time,
  ]);

/** Applies the rule of `ForgottenProjects.hold` to stored data. */
export async function selectInProjects(db: Reader, projects: ForgottenProjects): Promise<Selection> {
  if (projects.isEmpty) return { sessions: [], skills: [] };
  const places = await db.all<SessionKey & { path: string; time: number }>(`
    with placeless as (select agent, session_id from ${ALL_EVENTS} group by all having count(project) = 0)
    select agent, session_id, path, epoch_ms(min(occurred_at))::double as time from (
      select agent, session_id, occurred_at, project as path from ${ALL_EVENTS} where project is not null
      union all
      select agent, session_id, occurred_at,
        json_extract_string(unnest(regexp_extract_all(fact, '"(?:/|[A-Za-z]:/)(?:[^"\\\\]|\\\\.)*"')), '$')
      from ${ALL_EVENTS} semi join placeless using (agent, session_id))
    group by all`);
  const snapshots = await jsonRows<SkillPlace & { since: number }>(db, 'select body from evidence.skill_sightings');
  const distinct = <Row>(rows: Row[]): Row[] =>
    unique(rows.map((row) => JSON.stringify(row))).map((row) => JSON.parse(row) as Row);
  return {
    sessions: distinct(
      places
        .filter(({ path, time }) => projects.cover(path, time))
        .map(({ agent, session_id }) => ({ agent, session_id })),
    ),
    skills: distinct(
      snapshots
        .filter(({ path, project, since }) => projects.cover(path, since) || projects.cover(project, since))
        .map(({ agent, path, project }) => ({ agent, path, project })),
    ),
  };
}

export async function countOf(db: Reader, sessions: readonly SessionKey[]): Promise<Counts> {
  const [counts] = await db.all<Omit<Counts, 'sessions'>>(
    `select (select count(*) from finding.runs ${THEIRS})::integer as runs,
       (select count(*) from normalized.events ${THEIRS})::integer as events`,
    [packRows(sessions)],
  );
  return { sessions: sessions.length, runs: 0, events: 0, ...counts };
}

/** The sessions, other than these, whose events name a path in one of the folders. */
export async function sessionsNaming(
  db: Reader,
  folders: readonly string[],
  but: readonly SessionKey[],
): Promise<string[]> {
  const rows = await db.all<{ session_id: string }>(
    `select distinct session_id from normalized.events anti join ${unpack(SESSION_KEY)} using (agent, session_id)
     where exists (from ${unpack({ start: 'varchar' }, '$2')} where contains(fact, start || '/') or contains(fact, start || '"'))
     order by all`,
    [packRows(but), packRows(folders.map((folder) => ({ start: `"${inJson(folder)}` })))],
  );
  return rows.map(({ session_id }) => session_id);
}

/** Erases sessions with all that was derived from them or names their files. They may be read again. */
export async function removeSessions(db: Transaction, sessions: readonly SessionKey[]): Promise<void> {
  const theirs = [packRows(sessions)];
  const imports = await db.all<{ id: string }>(
    `select distinct split_part(source_id, '.', 1) as id from evidence.records
     where source_id ^@ 'i_' and number in (select record from ${ALL_EVENTS} ${THEIRS})`,
    theirs,
  );
  // The explanation of one run cites the others of its skill.
  await db.run(
    `delete from inference.explanations e where run_id not in (select id from finding.runs)
       or exists (from finding.runs ${THEIRS} where contains(e.body, id))`,
    theirs,
  );
  await eraseSessions(db, sessions);
  await forgetFilesOfImports(
    db,
    imports.map(({ id }) => id),
  );
  await writeSetting(db, REWRITE_DUE, 'yes');
}

async function removeSkills(db: Transaction, skills: readonly SkillPlace[], folders: readonly string[]): Promise<void> {
  await eraseSkills(db, skills);
  // A skill that lies elsewhere may link into the project, or be shadowed from it.
  for (const folder of folders) {
    await db.run('delete from evidence.stated_files where contains(body, $1)', [inJson(`${folder}/`)]);
    await db.run(
      `update evidence.skill_sightings set body = replace(body, $1, '[forgotten]/') where contains(body, $1)`,
      [inJson(`${folder}/`)],
    );
  }
}

/** Removes sessions and skills permanently. `folders` are the spellings of their project, if a project is removed. */
export async function forgetSelection(
  db: Transaction,
  { sessions, skills }: Selection,
  folders: readonly string[],
): Promise<void> {
  const theirs = [packRows(sessions)];
  // Some channels report a subagent as a session of its own.
  const threads = await db.all<SessionKey>(
    `select distinct agent, thread_id as session_id from ${ALL_EVENTS} ${THEIRS} where thread_id is not null`,
    theirs,
  );
  await markSessions(db, [...sessions, ...threads].map(forgottenSessionKey));
  // A fork's file repeats its parent's records, under its own session's id.
  await db.run(`insert into state.forgotten_events select distinct id from normalized.events ${THEIRS}`, theirs);
  await removeSessions(db, sessions);
  await removeSkills(db, skills, folders);
  const checkouts = await loadCheckouts(db);
  await removeCheckouts(
    db,
    checkouts.filter(({ path }) => folders.some((folder) => isWithin(path, folder))),
  );
  await db.run(
    `update experiment.trials set session_id = null where session_id in (select session_id from ${unpack(SESSION_KEY)})`,
    theirs,
  );
  await db.run('delete from inference.explanations');
  const texts = [...folders, ...sessions.map(({ session_id }) => session_id)];
  await db.run(
    `update state.checkpoints set body = json_merge_patch(body, '{"state": null}')
     where exists (from ${unpack({ text: 'varchar' })} where contains(body ->> 'state', text))`,
    [packRows(texts.map((text) => ({ text: inJson(text) })))],
  );
}
