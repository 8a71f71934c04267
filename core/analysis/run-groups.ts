// Groups a skill's runs by one property, and measures each group.
import { groupBy } from '../util/lists.js';
import { statusCounts } from '../model/run-status.js';
import type { Check } from '../model/run.js';
import { type Reader, jsonRows } from '../store/db/connection.js';
import { type RunFilter, conditions } from '../store/read/runs.js';
import { isoColumn } from '../store/view-columns.js';
import { TALLY_COLUMNS, type Tally, type TallyCell, tally } from './overview.js';
import { type Median, type Rate, median, rate } from './statistics.js';

/** A conditional step whose condition held in some runs is `required` here, and is measured in those runs alone. */
export interface CheckRate extends Pick<Check, 'name' | 'kind' | 'target' | 'strength' | 'verb'> {
  /** Counts the finished runs in which the step was due and observable. For a conditional step, how often it was taken. */
  satisfied: Rate | null;
  violated: number;
  needs_review: number;
  /** Finished runs whose channels could not tell. */
  not_evaluable: number;
}

/** Rates and medians leave out incomplete runs, which had no chance to finish. */
export interface RunGroup extends Tally {
  /** Null where it is not known. */
  key: string | null;
  first_at: string;
  last_at: string;
  /** The share of ok runs. An `ok` run that is unchecked is left out. */
  ok: Rate | null;
  /** The share that passed, of the runs with a declared verification whose result could be seen. */
  verified: Rate | null;
  checks: CheckRate[];
  duration_ms: Median | null;
  /** Input and output together. */
  tokens: Median | null;
}

export const TRAITS = ['version', 'agent', 'model', 'channels'] as const;
export type Trait = (typeof TRAITS)[number];

export interface GroupCell extends TallyCell, Record<Trait, string | null> {
  key: string | null;
  first_at: string;
  last_at: string;
  verifiable: number;
  verified: number;
  durations: number[] | null;
  tokens: number[] | null;
}

const KEYS = {
  // A run whose version was only assumed may be of any earlier one.
  version: `case when run.version.basis <> 'assumed' then version end`,
  checked_version: 'version',
  agent: 'agent',
  model: 'run.model',
};

/** Each run's JSON is parsed once, into just these fields. */
const FIELDS = JSON.stringify({
  model: 'varchar',
  duration_ms: 'double',
  version: { basis: 'varchar' },
  tokens: { input: 'double', output: 'double' },
  outcome: { verification: 'varchar' },
  checks: [
    {
      name: 'varchar',
      kind: 'varchar',
      target: 'varchar',
      strength: 'varchar',
      verb: 'varchar',
      status: 'varchar',
      evaluable: 'boolean',
      line: 'integer',
    },
  ],
});

const cellsSql = (runs: string): string => `
  select key, version, agent, run.model as model, channels, ${TALLY_COLUMNS},
    ${isoColumn('min(started_at)')} as first_at, ${isoColumn('max(started_at)')} as last_at,
    count(*) filter (finished and run.outcome.verification not in ('unknown', 'not_declared')) as verifiable,
    count(*) filter (finished and run.outcome.verification = 'passed') as verified,
    list(run.duration_ms) filter (finished and run.duration_ms is not null) as durations,
    list(run.tokens.input + run.tokens.output) filter (finished and run.tokens.input + run.tokens.output > 0) as tokens
  from ${runs} group by all`;

const checksSql = (runs: string): string => `
  select key, name, any_value(kind) as kind, any_value(target) as target, any_value(strength) as strength,
    any_value(verb) as verb, min(line) as line,
    count(*) filter (status <> 'not_evaluable' or (evaluable and strength = 'conditional')) as counted,
    count(*) filter (status = 'not_evaluable' and not evaluable) as not_evaluable,
    count(*) filter (status = 'satisfied') as satisfied, count(*) filter (status = 'violated') as violated,
    count(*) filter (status = 'needs_review') as needs_review
  from (from (select key, unnest(run.checks, recursive := true) from ${runs} where finished)
        qualify strength <> 'conditional' or bool_and(strength = 'conditional') over (partition by key, name))
  group by all`;

type CheckCell = Omit<CheckRate, 'satisfied'> & { key: string | null } & Record<
    'line' | 'counted' | 'satisfied',
    number
  >;

function groupOf(key: string | null, cells: readonly GroupCell[], checks: readonly CheckCell[]): RunGroup {
  const counts = tally(cells);
  const { ok, failed, needs_review } = statusCounts(counts);
  const sum = (name: 'verified' | 'verifiable'): number => cells.reduce((total, cell) => total + cell[name], 0);
  const times = cells.flatMap((cell) => [cell.first_at, cell.last_at]).sort();
  return {
    key,
    ...counts,
    first_at: times[0] as string,
    last_at: times.at(-1) as string,
    ok: rate(ok, ok + failed + needs_review),
    verified: rate(sum('verified'), sum('verifiable')),
    checks: checks
      .filter((check) => check.key === key)
      .sort((a, b) => a.line - b.line || a.name.localeCompare(b.name))
      .map(({ key: _, line: __, counted, ...check }) => ({ ...check, satisfied: rate(check.satisfied, counted) })),
    duration_ms: median(cells.flatMap((cell) => cell.durations ?? [])),
    tokens: median(cells.flatMap((cell) => cell.tokens ?? [])),
  };
}

/** The groups come in the order of their first runs. */
export async function runGroups(
  db: Reader,
  filter: RunFilter,
  by: keyof typeof KEYS,
): Promise<{ groups: RunGroup[]; cells: GroupCell[] }> {
  const { where, params } = conditions(filter);
  const runs = `(select *, ${KEYS[by]} as key, loaded and verdict <> 'incomplete' as finished
    from (select * exclude (body), from_json(body, '${FIELDS}') as run from finding.runs where ${where}))`;
  const rowsOf = <Row>(sql: string): Promise<Row[]> =>
    jsonRows(db, `select to_json(cell) from (${sql}) as cell`, params);
  const cells = await rowsOf<GroupCell>(cellsSql(runs));
  const checks = await rowsOf<CheckCell>(checksSql(runs));
  const groups = [...groupBy(cells, (cell) => cell.key)].map(([key, own]) => groupOf(key, own, checks));
  return { groups: groups.sort((a, b) => a.first_at.localeCompare(b.first_at)), cells };
}
