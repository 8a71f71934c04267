// Lists the folders from which sessions loaded skills, by the agent's own session files on this machine.
import path from 'node:path';
import type { Agent } from '../../plugin/agent.js';
import type { LoadedFolder } from '../../plugin/receiver.js';
import { type Reader, packRows, unpack } from '../db/connection.js';

const NAMED = `select fact ->> 'dir' as dir, fact ->> 'skill' as skill, * exclude (fact) from normalized.events
  where agent = $1 and type in ('instruction.loaded', 'skill.activated')`;

/** An agent with no skill tool loads a skill by reading its file. */
const READ = `select unnest(regexp_extract_all(fact, '"([^"]+)/SKILL\\.md"', 1)) as dir, null as skill, * exclude (fact)
  from normalized.events where agent = $1 and type ^@ 'tool.' and contains(fact, '/SKILL.md"')`;

/** A path that was sent, pushed or imported from elsewhere is another machine's, and must not choose what is read here. */
export async function loadedFoldersOf(
  db: Reader,
  agent: Agent,
  sessionFolders: readonly string[],
): Promise<LoadedFolder[]> {
  // Most machines have only one or two of the agents, and the query below is slow to plan.
  if ((await db.all('select 1 from normalized.events where agent = $1 limit 1', [agent.name])).length === 0) return [];
  const { traits } = agent;
  const rows = await db.all<LoadedFolder & { is_read: boolean }>(
    `with loads as materialized (
       select *, false as is_read from (${NAMED}) ${'skillInFolder' in traits ? `union all select *, true from (${READ})` : ''}),
     own as (
       select s.id from evidence.sources s semi join (from ${unpack({ prefix: 'varchar' }, '$2')}) f on s.uri ^@ f.prefix
       where s.channel = 'transcript'),
     calls as (select session_id, call_id, min(skill) as skill from loads group by all)
     select dir, min(coalesce(l.skill, c.skill)) as skill, min(project) as project, bool_and(is_read) as is_read
     from loads l
     anti join evidence.senders using (agent, session_id)
     left join calls c using (session_id, call_id)
     where dir is not null and record in (select number from evidence.records where source_id in (from own))
     group by dir order by dir`,
    [agent.name, packRows(sessionFolders.map((folder) => ({ prefix: folder + path.sep })))],
  );
  return rows.flatMap(({ dir, skill, project, is_read }) => {
    const name = is_read ? traits.skillInFolder?.(dir) : skill;
    return path.isAbsolute(dir) && name !== undefined ? [{ dir, skill: name, project }] : [];
  });
}
