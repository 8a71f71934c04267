// Lists runs a page at a time. A cursor names the last run's sort position, so new runs shift no page.
import { UserError } from '../../util/errors.js';
import type { Run } from '../../model/run.js';
import { VERDICTS } from '../../model/vocabulary.js';
import { type Reader, jsonRows } from '../db/connection.js';
import { type RunFilter, conditions } from './runs.js';

/** The `ok` runs that are unchecked come before those that passed. */
const VERDICT_RANK = `case verdict ${VERDICTS.map((each, at) => `when '${each}' then ${at}`).join(' ')} end
  + (verdict = 'ok' and adherence <> 'unchecked')::integer`;

/** The SQL expression that each order sorts by before the time, and its type. */
const KEYS = {
  started_at: ['0', 'number'],
  skill: ['skill', 'string'],
  agent: ['agent', 'string'],
  project: [`coalesce(repository, '')`, 'string'],
  verdict: [VERDICT_RANK, 'number'],
  duration_ms: ['coalesce(duration_ms, -1)', 'number'],
} as const;

export type SortKey = keyof typeof KEYS;
export const SORT_KEYS = Object.keys(KEYS) as SortKey[];

export interface PageRequest extends RunFilter {
  sort: SortKey;
  order: 'asc' | 'desc';
  limit: number;
  cursor?: string;
}

export interface RunPage {
  runs: Run[];
  total: number;
  next_cursor: string | null;
}

type PageCursor = { key: string | number; time: number; id: string };

const cursorOf = ({ sort, order }: PageRequest, { key, time, id }: PageCursor): string =>
  Buffer.from(JSON.stringify([`${sort} ${order}`, key, time, id])).toString('base64url');

function parseCursor(cursor: string, { sort, order }: PageRequest): PageCursor {
  try {
    const [sorting, key, time, id] = JSON.parse(Buffer.from(cursor, 'base64url').toString()) as unknown[];
    const fits = sorting === `${sort} ${order}` && typeof key === KEYS[sort][1];
    if (fits && typeof time === 'number' && typeof id === 'string') return { key: key as PageCursor['key'], time, id };
  } catch {
    // A malformed cursor gets the error below.
  }
  throw new UserError('The cursor is not of this list in this order.', 'Start again without a cursor.');
}

/** Among runs with equal keys, the newest comes first. */
export async function pageOfRuns(db: Reader, request: PageRequest): Promise<RunPage> {
  const { sort, order, limit, cursor } = request;
  const { where, params } = conditions(request);
  const [beyond, byTime] = [order === 'asc' ? '>' : '<', sort === 'started_at'];
  const later = `started_at ${byTime ? beyond : '<'} epoch_ms($time::bigint) or (started_at = epoch_ms($time::bigint) and id > $id)`;
  const after = cursor === undefined ? 'true' : `key ${beyond} $key or (key = $key and (${later}))`;
  const sorting = byTime ? `started_at ${order}, id` : `key ${order}, started_at desc, id`;
  // Only narrow columns are sorted. The bodies, which are most of the table, are read for the one page:
  // DuckDB fetches rows by their rowid for a subquery, where for a plain list it would scan.
  const positions = await db.all<PageCursor & { row: bigint }>(
    `select row, key::${KEYS[sort][1] === 'number' ? 'double' : 'varchar'} as key, epoch_ms(started_at)::double as time, id from (
       from (select rowid as row, ${KEYS[sort][0]} as key, started_at, id from finding.runs where ${where})
       where ${after} order by ${sorting} limit ${Math.trunc(limit) + 1})`,
    { ...params, ...(cursor !== undefined && parseCursor(cursor, request)) },
  );
  const shown = positions.slice(0, limit);
  const last = shown.at(-1);
  const bodies = last
    ? await jsonRows<Run>(
        db,
        `select body from finding.runs where rowid in (select unnest([${shown.map(({ row }) => row).join()}]))`,
      )
    : [];
  const byId = new Map(bodies.map((run) => [run.id, run]));
  const [counted] = await db.all<{ n: number }>(
    `select count(*)::integer as n from finding.runs where ${where}`,
    params,
  );
  return {
    runs: shown.map(({ id }) => byId.get(id) as Run),
    total: counted?.n ?? 0,
    next_cursor: last && positions.length > limit ? cursorOf(request, last) : null,
  };
}
