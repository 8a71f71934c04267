import type { Problem, SkillScope, SkillState } from '../model/skill.js';
import { type Reader, jsonRows } from '../store/db/connection.js';

/** A row of `sri skills`. */
export interface SkillRow {
  name: string;
  agent: string;
  scope: SkillScope;
  project: string | null;
  path: string;
  state: SkillState;
  shadowed_by: string | null;
  description: string | null;
  version: string | null;
  listing_tokens: number;
  runs: number;
  failures: number;
  last_run_at: string | null;
  problems: Problem[];
}

export interface SkillFilter {
  agent?: string;
  /** Only those that are listed to the model and have never run, costliest first. */
  unused?: boolean;
  /** Those that are no longer on disk too. */
  all?: boolean;
}

export const isoColumn = (column: string): string => `strftime(${column}, '%Y-%m-%dT%H:%M:%S.%gZ')`;

export async function listSkills(db: Reader, { agent, unused, all }: SkillFilter = {}): Promise<SkillRow[]> {
  const rows = await jsonRows<SkillRow>(
    db,
    `select to_json(row) from (select * replace (${isoColumn('last_run_at')} as last_run_at) from skills) as row order by name, agent, path, project`,
  );
  const shown = rows.filter((row) => (agent === undefined || row.agent === agent) && (all || row.state !== 'removed'));
  if (!unused) return shown;
  return shown
    .filter((row) => row.runs === 0 && row.state === 'active')
    .sort((a, b) => b.listing_tokens - a.listing_tokens);
}
