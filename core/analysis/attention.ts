// Builds the overview's "needs attention" list, by grouping runs that have the same finding or friction.
import { FRICTION_KINDS, frictionWords } from '../model/friction.js';
import { groupBy } from '../util/lists.js';
import type { Friction } from '../model/run.js';
import type { Stage, Verdict } from '../model/vocabulary.js';
import { type Reader, jsonRows, packRows, unpack } from '../store/db/connection.js';
import { FRICTION_SUM, isoColumn } from '../store/view-columns.js';
import { HAS_FRICTION, type RunFilter, conditions, withoutCounts } from '../store/read/runs.js';
import type { CoverageGap } from './coverage.js';
import { stageBits } from './run-digest.js';

/** In the order in which they are listed. */
export const ATTENTION_KINDS = ['finding', 'friction', 'unknown_skill'] as const;

/** Runs of one skill that went wrong in the same way, or that had friction. */
export interface AttentionItem {
  kind: (typeof ATTENTION_KINDS)[number];
  skill: string;
  /** The verdict that the finding calls for. For friction, the verdict of the latest run. */
  verdict: Verdict;
  code: string;
  message: string;
  stage: Stage | null;
  first_boundary: Stage | null;
  runs: number;
  first_at: string;
  latest_run: string;
  latest_at: string;
  /** The version that it first appeared in, where an earlier version ran without it. */
  since_version: string | null;
  /** False when the skill has since run in another version, and without it. */
  in_latest_version: boolean;
}

const GAPS = unpack({ agent: 'varchar', channels: 'varchar', stages: 'utinyint' }, '$gaps');

const gapRows = (gaps: readonly CoverageGap[]): object[] =>
  [...groupBy(gaps, (gap) => `${gap.agent} ${gap.channels.join()}`).values()].map((own) => ({
    agent: own[0]?.agent,
    channels: own[0]?.channels.join(),
    stages: stageBits(own.map((gap) => gap.stage)),
  }));

/** The name of the repository that holds the skill, or '' for a skill that lies outside it. */
export const OWNER = `if(starts_with(skill_path, project || '/') or starts_with(skill_path, repository || '/'),
  parse_filename(repository), '') as owner`;

/** The runs that are alike in all that the list tells apart. This is the only pass over all of them. */
const cellsSql = (where: string): string => `
  select skill, agent, ${OWNER}, version, verdict, first_boundary, attention, finding_code as code,
    finding_message as words, finding_stage as stage, channels, doubted_stages, ${HAS_FRICTION} as has_friction,
    count(*) as runs, min(started_at) as first_at, max(started_at) as latest_at, arg_max(id, started_at) as latest_run,
    ${FRICTION_KINDS.map((kind) => `sum(${kind}) as ${kind}`).join(', ')}
  from finding.runs where ${where} group by all`;

// Each agent and each repository may have its own copy of a skill, and versions succeed one another only within a copy.
const VERSIONS = `
  select skill, agent, owner, arg_min(version, first_at) as oldest, arg_max(version, latest_at) as newest
  from cells group by all`;

const ITEM_COLUMNS = `skill, arg_max_null(first_boundary, latest_at) as first_boundary,
  sum(runs) as runs, ${isoColumn('min(first_at)')} as first_at,
  arg_max(latest_run, latest_at) as latest_run, ${isoColumn('max(latest_at)')} as latest_at,
  arg_min_null(nullif(version, oldest), first_at) as since_version,
  bool_or(coalesce(version = newest, true)) as in_latest_version`;

/** Each run counts once, under its worst finding, unless all its findings lie in a coverage gap. */
const FINDINGS = `
  select if(attention = 'unknown_skill', attention, 'finding') as kind,
    if(attention = 'unknown_skill', 'failed', attention) as verdict, code, arg_max(words, latest_at) as message, stage,
    ${ITEM_COLUMNS}
  from cells join versions using (skill, agent, owner) left join ${GAPS} gaps using (agent, channels)
  where attention is not null and not (doubted_stages > 0 and doubted_stages & coalesce(gaps.stages, 0) = doubted_stages)
  group by attention, code, stage, skill, ${withoutCounts('words')}`;

const FRICTION = `
  select arg_max(verdict, latest_at) as verdict, ${FRICTION_SUM} as friction, ${ITEM_COLUMNS}
  from cells join versions using (skill, agent, owner) where has_friction group by all`;

interface Rows {
  findings: AttentionItem[] | null;
  friction: (Omit<AttentionItem, 'kind' | 'code' | 'message' | 'stage'> & { friction: Friction })[] | null;
}

/** Failures come first, then what needs review, then each skill's friction, and last the names that are no skill. */
export async function needsAttention(
  db: Reader,
  filter: RunFilter,
  gaps: readonly CoverageGap[],
): Promise<AttentionItem[]> {
  const { where, params } = conditions(filter);
  const [rows] = await jsonRows<Rows>(
    db,
    `with cells as (${cellsSql(where)}), versions as (${VERSIONS})
     select to_json({
       findings: (select list(item order by verdict <> 'failed', not in_latest_version, latest_at desc, skill, message)
                  from (${FINDINGS}) as item),
       friction: (select list(item order by not in_latest_version, runs desc, latest_at desc, skill)
                  from (${FRICTION}) as item)})`,
    { ...params, gaps: packRows(gapRows(gaps)) },
  );
  const friction = (rows?.friction ?? []).map(
    ({ friction: sum, ...item }): AttentionItem => ({
      kind: 'friction',
      code: 'friction',
      message: `Friction: ${frictionWords(sum)}.`,
      stage: null,
      ...item,
    }),
  );
  return [...(rows?.findings ?? []), ...friction].sort(
    (a, b) => ATTENTION_KINDS.indexOf(a.kind) - ATTENTION_KINDS.indexOf(b.kind),
  );
}
