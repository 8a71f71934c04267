// Many runs at a glance. It reads only the plain columns of finding.runs.
import { groupBy } from '../util/lists.js';
import type { Stage, Verdict } from '../model/vocabulary.js';
import { type Reader, jsonRows } from '../store/db/connection.js';
import { type RunFilter, conditions } from '../store/read/runs.js';
import { type AttentionItem, needsAttention } from './attention.js';
import { type CoverageGap, type CoverageRow, coverageGaps } from './coverage.js';

export interface Tally {
  runs: number;
  verdicts: Record<Verdict, number>;
  /** Runs by their first boundary. A stage that is no run's is left out. */
  boundaries: Partial<Record<Stage, number>>;
}

export type Period = 'hour' | 'day' | 'week' | 'month';

export interface Overview extends Tally {
  attention: AttentionItem[];
  coverage_gaps: CoverageGap[];
  /** The most failures first. */
  by_skill: (Tally & { skill: string })[];
  by_agent: (Tally & { agent: string })[];
  /** The length of each entry of `by_time`, chosen to suit the span of the runs. */
  period: Period;
  /** Oldest first, in UTC. A period without runs is left out. */
  by_time: (Tally & { start: string })[];
}

export interface TallyCell {
  verdict: Verdict;
  first_boundary: Stage | null;
  runs: number;
}

export function tally(cells: readonly TallyCell[]): Tally {
  const sum: Tally = { runs: 0, verdicts: { failed: 0, incomplete: 0, needs_review: 0, ok: 0 }, boundaries: {} };
  for (const { verdict, first_boundary, runs } of cells) {
    sum.runs += runs;
    sum.verdicts[verdict] += runs;
    if (first_boundary) sum.boundaries[first_boundary] = (sum.boundaries[first_boundary] ?? 0) + runs;
  }
  return sum;
}

function tallyBy<Key extends string>(
  cells: readonly (TallyCell & Record<Key, string>)[],
  key: Key,
): (Tally & Record<Key, string>)[] {
  return [...groupBy(cells, (cell): string => cell[key])]
    .sort(([a], [b]) => a.localeCompare(b))
    .map(([name, own]) => ({ ...({ [key]: name } as Record<Key, string>), ...tally(own) }));
}

const worstFirst = (a: Tally, b: Tally): number =>
  b.verdicts.failed - a.verdicts.failed || b.verdicts.needs_review - a.verdicts.needs_review || b.runs - a.runs;

const periodFor = (hours: number): Period =>
  hours <= 48 ? 'hour' : hours <= 24 * 92 ? 'day' : hours <= 24 * 730 ? 'week' : 'month';

/** `limit` shortens the attention queue. Every count is of all the runs that match. */
export async function overview(db: Reader, filter: RunFilter = {}): Promise<Overview> {
  const { where, params } = conditions(filter);
  // One JSON value crosses from the database far more quickly than thousands of rows.
  const countBy = async <Row>(columns: string): Promise<Row[]> => {
    const counted = `select ${columns}, count(*) as runs from finding.runs where ${where} group by all`;
    const [rows] = await jsonRows<Row[] | null>(db, `select to_json(list(cell)) from (${counted}) as cell`, params);
    return rows ?? [];
  };
  const [span] = await db.all<{ hours: number | null }>(
    `select date_diff('hour', min(started_at), max(started_at))::integer as hours from finding.runs where ${where}`,
    params,
  );
  const period = periodFor(span?.hours ?? 0);
  const cells = await countBy<TallyCell & CoverageRow>(
    'skill, agent, channels, verdict, first_boundary, expected_stages, missing_stages',
  );
  const times = await countBy<TallyCell & { start: string }>(
    `date_trunc('${period}', started_at)::timestamp as start, verdict, first_boundary`,
  );
  const gaps = coverageGaps(cells);
  return {
    ...tally(cells),
    attention: (await needsAttention(db, filter, gaps)).slice(0, filter.limit),
    coverage_gaps: gaps,
    by_skill: tallyBy(cells, 'skill').sort(worstFirst),
    by_agent: tallyBy(cells, 'agent').sort(worstFirst),
    period,
    by_time: tallyBy(times, 'start').map((each) => ({ ...each, start: `${each.start.replace(' ', 'T')}.000Z` })),
  };
}
