// Builds the overview of many runs, from the plain columns of `finding.runs` alone.
import { sumFriction } from '../model/friction.js';
import { groupBy } from '../util/lists.js';
import { type Totals, totalsOf } from '../model/run-status.js';
import type { Friction, Run } from '../model/run.js';
import type { Stage } from '../model/vocabulary.js';
import { type Reader, jsonRows } from '../store/db/connection.js';
import { FRICTION_SUM } from '../store/view-columns.js';
import { type RunFilter, conditions } from '../store/read/runs.js';
import { type AttentionItem, needsAttention } from './attention.js';
import { type CoverageGap, type CoverageRow, coverageGaps } from './coverage.js';

export interface Tally extends Totals {
  friction: Friction;
  /** Runs by their first boundary. A stage that is no run's is left out. */
  boundaries: Partial<Record<Stage, number>>;
}

export type Period = 'hour' | 'day' | 'week' | 'month';

export interface Overview extends Tally {
  attention: AttentionItem[];
  coverage_gaps: CoverageGap[];
  /** The most failures first, and names that are no skill last. */
  by_skill: (Tally & { skill: string })[];
  by_agent: (Tally & { agent: string })[];
  /** On a team server, the tokens that sent the runs. */
  senders: string[];
  /** The length of each entry of `by_time`, chosen to suit the span of the runs. */
  period: Period;
  /** Oldest first, in UTC. A period without runs is left out. */
  by_time: (Tally & { start: string })[];
}

export interface TallyCell extends Pick<Run, 'verdict' | 'adherence' | 'first_boundary' | 'friction'> {
  runs: number;
}

/** What a query selects from `finding.runs`, with `group by all`, to give a `TallyCell`. */
export const TALLY_COLUMNS = `verdict, adherence, first_boundary, count(*) as runs, ${FRICTION_SUM} as friction`;

export function tally(cells: readonly TallyCell[]): Tally {
  const boundaries: Tally['boundaries'] = {};
  for (const { first_boundary, runs } of cells)
    if (first_boundary) boundaries[first_boundary] = (boundaries[first_boundary] ?? 0) + runs;
  return { ...totalsOf(cells), boundaries, friction: sumFriction(cells.map((cell) => cell.friction)) };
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

async function groupedRows<Row>(db: Reader, filter: RunFilter, columns: string): Promise<Row[]> {
  const { where, params } = conditions(filter);
  const grouped = `select ${columns} from finding.runs where ${where} group by all`;
  // One JSON value crosses from the database far more quickly than thousands of rows.
  const [rows] = await jsonRows<Row[] | null>(db, `select to_json(list(cell)) from (${grouped}) as cell`, params);
  return rows ?? [];
}

const COVERAGE_COLUMNS = 'skill, agent, channels, expected_stages, missing_stages';

/** `limit` shortens the queue. */
export async function attentionQueue(db: Reader, filter: RunFilter = {}): Promise<AttentionItem[]> {
  const gaps = coverageGaps(await groupedRows<CoverageRow>(db, filter, `${COVERAGE_COLUMNS}, count(*) as runs`));
  return (await needsAttention(db, filter, gaps)).slice(0, filter.limit);
}

/** Every count is of all the runs that match, whatever the `limit`. */
export async function overviewCounts(db: Reader, filter: RunFilter = {}): Promise<Omit<Overview, 'attention'>> {
  const { where, params } = conditions(filter);
  const [span] = await db.all<{ hours: number | null; senders: string[] | null }>(
    `select date_diff('hour', min(started_at), max(started_at))::integer as hours,
       (select list(distinct sender) from finding.runs where ${where} and sender is not null) as senders
     from finding.runs where ${where}`,
    params,
  );
  const period = periodFor(span?.hours ?? 0);
  const cells = await groupedRows<TallyCell & CoverageRow & { names_no_skill: boolean }>(
    db,
    filter,
    `${COVERAGE_COLUMNS}, attention is not distinct from 'unknown_skill' as names_no_skill, ${TALLY_COLUMNS}`,
  );
  const times = await groupedRows<TallyCell & { start: string }>(
    db,
    filter,
    `date_trunc('${period}', started_at)::timestamp as start, ${TALLY_COLUMNS}`,
  );
  const real = new Set(cells.filter((cell) => !cell.names_no_skill).map((cell) => cell.skill));
  return {
    ...tally(cells),
    coverage_gaps: coverageGaps(cells),
    by_skill: tallyBy(cells, 'skill').sort(
      (a, b) => Number(real.has(b.skill)) - Number(real.has(a.skill)) || worstFirst(a, b),
    ),
    by_agent: tallyBy(cells, 'agent').sort(worstFirst),
    senders: span?.senders?.sort() ?? [],
    period,
    by_time: tallyBy(times, 'start').map((each) => ({ ...each, start: `${each.start.replace(' ', 'T')}.000Z` })),
  };
}
