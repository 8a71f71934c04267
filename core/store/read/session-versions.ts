// Reads the versions of skills that are known only from the copies in sessions.
import type { SkillCopy } from '../../model/facts.js';
import type { Run } from '../../model/run.js';
import { type SkillVersion, versionOfCopy } from '../../model/skill.js';
import type { Agent } from '../../plugin/agent.js';
import { baseName } from '../../util/paths.js';
import { type Reader, jsonRows } from '../db/connection.js';

/** Each version as the first run of it loaded it. */
export async function sessionVersions(db: Reader, digests: readonly string[]): Promise<SkillVersion[]> {
  const facts = await jsonRows<{ copy: SkillCopy; fingerprint?: string }>(
    db,
    `with firsts as (
       select agent, session_id, version from finding.runs where list_contains(string_split($1, ','), version)
       qualify row_number() over (partition by version order by started_at, id) = 1)
     select any_value(fact) from normalized.events join firsts using (agent, session_id)
     where type in ('instruction.loaded', 'tool.completed') and (fact ->> '$.copy.digest') = version group by version`,
    [digests.join(',')],
  );
  return facts.map(({ copy, fingerprint }) => versionOfCopy(copy, fingerprint));
}

/** The copy that the agent loaded last of each skill, by the skill's name. */
export async function latestSessionVersions(db: Reader, { name, traits }: Agent): Promise<Map<string, SkillVersion>> {
  const copies = await jsonRows<{ skill: string | null; copy: SkillCopy }>(
    db,
    `select to_json({skill: any_value(named), copy: any_value(copy)})
     from (select fact -> 'copy' as copy, copy ->> 'digest' as version, occurred_at from normalized.events
           where agent = $1 and type in ('instruction.loaded', 'tool.completed') and contains(fact, '"copy"'))
     left join (select version, any_value(skill) as named from finding.runs where agent = $1 group by all) using (version)
     where version is not null group by version order by max(occurred_at)`,
    [name],
  );
  // A session that has only just been read has no runs yet, so its skills go by their folders.
  const nameOf = (dir = ''): string => [traits.pluginInFolder?.(dir) ?? [], baseName(dir)].flat().join(':');
  return new Map(copies.map(({ skill, copy }) => [skill ?? nameOf(copy.dir), versionOfCopy(copy)]));
}

/** The versions that these runs have from their sessions. None is read where no expectations file could apply to it. */
export async function sessionVersionsOf(db: Reader, runs: readonly Run[]): Promise<SkillVersion[]> {
  const digests = runs.flatMap(({ version }) => (version?.basis === 'session' ? version.digest : []));
  const isNeeded = digests.length > 0 && (await db.all('from evidence.stated_files limit 1')).length > 0;
  return isNeeded ? sessionVersions(db, [...new Set(digests)]) : [];
}
