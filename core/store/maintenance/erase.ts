// Deletes sessions and skills from every table, for exclusions and for `sri forget`.
import { inMainCheckout } from '../../util/checkouts.js';
import { groupBy } from '../../util/lists.js';
import type { SessionKey } from '../../model/event.js';
import { type Reader, SESSION_KEY, type Transaction, packRows, unpack } from '../db/connection.js';
import { dropOrphanCheckouts, knownCheckouts, removeCheckouts } from '../write/checkouts.js';
import { dropFindings, markAllPending } from '../write/findings.js';
import { loadStatedFiles, removeStatedFiles } from '../write/stated-files.js';

export interface SkillPlace {
  agent: string;
  path: string;
  project: string | null;
}

export async function eraseSessions(db: Transaction, sessions: readonly SessionKey[]): Promise<void> {
  await db.run(`create or replace temp table erased as from ${unpack(SESSION_KEY)}`, [packRows(sessions)]);
  const theirs = '(agent, session_id) in (from erased)';
  await db.run(`
    delete from inference.explanations where run_id in (select id from finding.runs where ${theirs});
    delete from evidence.records where number in (select record from normalized.events where ${theirs});
    delete from normalized.events where ${theirs};
    delete from evidence.records where number in (select record from evidence.copies where ${theirs});
    delete from evidence.copies where ${theirs};
    delete from evidence.grounds where ${theirs};
    delete from evidence.senders where ${theirs};
    delete from state.pending where ${theirs}`);
  await db.run(`
    create or replace temp table unused as
      select id from evidence.sources where id not in (select source_id from normalized.cited_events)
        and id not in (select source_id from evidence.records where number in (select record from evidence.copies));
    delete from evidence.records where source_id in (from unused);
    delete from evidence.sources where id in (from unused);
    -- An adapter's saved state names the project.
    update state.checkpoints set body = json_merge_patch(body, '{"state": null}')
      where (body ->> 'source_id') in (from unused)`);
  await dropFindings(db, 'erased');
  await dropOrphanCheckouts(db);
}

/** Removes all snapshots of these skills, and the versions that were seen nowhere else. */
export async function eraseSkills(db: Transaction, skills: readonly SkillPlace[]): Promise<void> {
  await db.run(
    `delete from evidence.skill_sightings s using ${unpack({ agent: 'varchar', path: 'varchar', project: 'varchar' })} p
     where s.agent = p.agent and s.path = p.path and (s.body ->> 'project') is not distinct from p.project`,
    [packRows(skills)],
  );
  await db.run(`
    create or replace temp table unseen as
      select digest from evidence.skill_versions except select body ->> 'digest' from evidence.skill_sightings;
    delete from evidence.skill_versions where digest in (from unseen);
    insert into state.pending by name select distinct agent, session_id from finding.runs where version in (from unseen)`);
}

export async function loadExcludedKeys(db: Reader): Promise<string[]> {
  return (await db.all<{ key: string }>('select key from state.excluded_sessions')).map((row) => row.key);
}

export interface Erased {
  skillFolders: string[];
  /** The sessions that only the store could tell to be of an excluded repository. */
  inLostWorktrees: SessionKey[];
}

/** Removes the stored sessions and skills whose folder is now excluded. */
export async function eraseExcluded(
  db: Transaction,
  isListed: (agent: string, folder: string) => boolean,
): Promise<Erased> {
  // A worktree goes with its repository, also once it is deleted and only the store knows of it.
  const checkouts = await knownCheckouts(db);
  const checkoutsOf = groupBy(checkouts, ({ agent }) => agent);
  const excludes = (agent: string, folder: string): boolean =>
    isListed(agent, folder) || isListed(agent, inMainCheckout(folder, checkoutsOf.get(agent)));
  await removeCheckouts(
    db,
    checkouts.filter(({ agent, path }) => excludes(agent, path)),
  );
  const sessions = await db.all<SessionKey & { project: string }>(
    'select distinct agent, session_id, project from normalized.events where project is not null',
  );
  const toErase = sessions.filter(({ agent, project }) => excludes(agent, project));
  if (toErase.length > 0) await eraseSessions(db, toErase);

  // A skill outside a project may have a separate snapshot for each project.
  const places = await db.all<SkillPlace & { folders: string[] }>(`
    select distinct agent, path, body ->> 'project' as project,
      [path, body ->> 'real_path', if((body ->> 'per_project')::boolean, coalesce(project, path), path)] as folders
    from evidence.skill_sightings`);
  const skills = places.filter(({ agent, folders }) => folders.some((folder) => excludes(agent, folder)));
  const files = (await loadStatedFiles(db, null)).filter(
    ({ agent, path, folder }) =>
      excludes(agent, folder ?? path) || skills.some((skill) => skill.agent === agent && skill.path === folder),
  );
  await removeStatedFiles(db, files);
  if (skills.length > 0) await eraseSkills(db, skills);
  if (skills.length + files.length > 0) await markAllPending(db);
  return {
    skillFolders: skills.map(({ path }) => path),
    inLostWorktrees: toErase.filter(({ agent, project }) => !isListed(agent, project)),
  };
}
