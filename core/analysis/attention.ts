import { groupBy } from '../util/lists.js';
import type { Stage, Verdict } from '../model/vocabulary.js';
import { type Reader, jsonRows, packRows, unpack } from '../store/db/connection.js';
import { type RunFilter, conditions } from '../store/read/runs.js';
import type { CoverageGap } from './coverage.js';
import { stageBits } from './run-digest.js';
import { isoColumn } from './skills.js';

/** Runs of one skill that went wrong in the same way. */
export interface AttentionItem {
  skill: string;
  verdict: Verdict;
  code: string;
  message: string;
  /** Of the latest of them. */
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

/**
 * Each run counts once, under its gravest finding. Failures come first. A turn that merely stopped needs no one,
 * and neither does a run whose every finding lies in a coverage gap.
 */
export async function needsAttention(
  db: Reader,
  filter: RunFilter,
  gaps: readonly CoverageGap[],
): Promise<AttentionItem[]> {
  const { where, params } = conditions(filter);
  const [items] = await jsonRows<AttentionItem[] | null>(
    db,
    // Each agent may have its own copy of a skill, so versions succeed one another only within an agent.
    `with versions as (
       select skill, agent, arg_min(version, first_at) as oldest, arg_max(version, latest_at) as newest
       from (select skill, agent, version, min(started_at) as first_at, max(started_at) as latest_at
             from finding.runs where ${where} group by all)
       group by all),
     cells as (
       select skill, agent, version, verdict, finding_code as code, finding_message as message, first_boundary,
         channels, doubted_stages, count(*) as runs, min(started_at) as first_at, max(started_at) as latest_at,
         arg_max(id, started_at) as latest_run
       from finding.runs where ${where} and verdict in ('failed', 'needs_review') group by all),
     repeats as (
       select skill, verdict, code, message, arg_max_null(first_boundary, latest_at) as first_boundary,
         sum(runs) as runs, ${isoColumn('min(first_at)')} as first_at,
         arg_max(latest_run, latest_at) as latest_run, ${isoColumn('max(latest_at)')} as latest_at,
         arg_min_null(nullif(version, oldest), first_at) as since_version,
         bool_or(coalesce(version = newest, true)) as in_latest_version
       from cells join versions using (skill, agent) left join ${GAPS} gaps using (agent, channels)
       where not (doubted_stages > 0 and doubted_stages & coalesce(gaps.stages, 0) = doubted_stages)
       group by all)
     select to_json(list(repeats order by verdict <> 'failed', not in_latest_version, latest_at desc, skill, message))
     from repeats`,
    { ...params, gaps: packRows(gapRows(gaps)) },
  );
  return items ?? [];
}
