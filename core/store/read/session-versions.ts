// Reads the versions of skills that are known only from the copies in sessions.
import type { SkillCopy } from '../../model/facts.js';
import { type SkillVersion, versionOfCopy } from '../../model/skill.js';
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
