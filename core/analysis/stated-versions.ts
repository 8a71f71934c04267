// Gives stored versions as their runs are checked against them: with the expectations files applied.
import { applyStated } from '../expectations/stated/fit.js';
import { type SkillInUse, filesFor } from '../expectations/stated/select.js';
import type { SkillProblem, SkillVersion } from '../model/skill.js';
import { type Reader, jsonRows } from '../store/db/connection.js';
import { type RunFilter, conditions } from '../store/read/runs.js';
import { knownCheckouts } from '../store/write/checkouts.js';
import { versionsOf } from '../store/write/skill-catalog.js';
import { loadStatedFiles } from '../store/write/stated-files.js';

export interface StatedVersion {
  version: SkillVersion;
  /** Errors and stale entries. */
  problems: SkillProblem[];
}

type Use = Omit<SkillInUse, 'folders'> & { digest: string; agent: string; folder: string | null };

/** For each version, its latest run and then the folders that have held it. */
function usesOf(db: Reader, digests: readonly string[], filter: RunFilter): Promise<Use[]> {
  const { where, params } = conditions(filter);
  return jsonRows(
    db,
    `select to_json({digest: digest, agent: agent, skill: skill, folder: folder, project: project}) from (
       select version as digest, agent, skill, skill_path as folder, project, 0 as rank, started_at as time
       from finding.runs where ${where} and sender is null
       qualify row_number() over (partition by version order by started_at desc, id) = 1
       union all
       select body ->> 'digest', agent, body ->> 'name', path, body ->> 'project', 1, since from evidence.skill_sightings)
     where list_contains(string_split($digests, ','), digest) order by rank, time desc`,
    { ...params, digests: digests.join(',') },
  );
}

/** A project's file holds only there, so a version is given as in the project of the skill's latest run. */
export async function statedVersionsOf(
  db: Reader,
  digests: readonly string[],
  filter: RunFilter,
): Promise<Map<string, StatedVersion>> {
  const versions = await versionsOf(db, digests);
  const files = await loadStatedFiles(db, null);
  const [uses, checkouts] = files.length > 0 ? [await usesOf(db, digests, filter), await knownCheckouts(db)] : [[], []];
  return new Map(
    [...versions].map(([digest, version]) => {
      const own = uses.filter((use) => use.digest === digest);
      const { agent, skill = '', project = null } = own[0] ?? {};
      const used = {
        skill,
        folders: own.flatMap(({ folder }) => folder ?? []),
        project: project ?? uses.find((use) => use.project !== null)?.project ?? null,
      };
      const theirs = files.filter((file) => file.agent === agent);
      return [digest, applyStated(version, filesFor(theirs.length > 0 ? theirs : files, used, checkouts))];
    }),
  );
}
