// A row of the lake is one revision of one run, with its checks and events nested in it. One rename therefore
// publishes all of a run or none. The columns are made from the store's views, so that the two cannot drift.
import type { RunDetail } from '../../../core/model/run-detail.js';
import { type Columns, type Reader, jsonRows, packRows, unpack } from '../../../core/store/db/connection.js';
import { RUNS, packRuns } from '../../../core/store/write/findings.js';
import type { View } from '../../../core/store/view-columns.js';
import { VIEWS } from '../../../core/store/views.js';

const columnsOf = (view: string): View['columns'] => (VIEWS[view] as View).columns;

export const LISTS = ['checks', 'findings', 'resources', 'artifacts'] as const;

/** The columns that each list view repeats from its run, beside the id. */
export const FROM_RUN = ['skill', 'version', 'agent', 'started_at'];
export const EVENTS_FROM_RUN = ['agent', 'session_id', 'project'];

const EVENT: Columns = {
  id: 'varchar',
  type: 'varchar',
  occurred_at: 'timestamp',
  time_source: 'varchar',
  thread_id: 'varchar',
  turn_id: 'varchar',
  call_id: 'varchar',
  skill: 'varchar',
  tool: 'varchar',
  payload: 'json',
  grade: 'varchar',
  channel: 'varchar',
  adapter: 'varchar',
  adapter_version: 'integer',
};

/** The fields of the items of a nested list. */
export const ownColumns = (view: string): string[] =>
  view === 'events'
    ? Object.keys(EVENT)
    : Object.keys(columnsOf(view)).filter((name) => name !== 'run_id' && !FROM_RUN.includes(name));

const itemOf = (view: string): string =>
  `{${ownColumns(view)
    .map((name) => `"${name}": ${columnsOf(view)[name]?.[0]}`)
    .join(', ')}}`;

const selected = [
  ...Object.entries(columnsOf('runs')).map(([name, [expression]]) => `${expression} as "${name}"`),
  ...LISTS.map((view) => `list_transform(json_extract(body, '$.${view}[*]'), lambda item: ${itemOf(view)}) as ${view}`),
];

/** The rows of a batch, from what `rowParams` gives. `removed` marks a row that only withdraws a run from its day. */
export const ROWS = `select ${selected.join(', ')}, events, $3::bigint as revision, false as removed
  from ${RUNS} left join (
    select run_id as id, from_json(events, '[${JSON.stringify(EVENT)}]') as events
    from ${unpack({ run_id: 'varchar', events: 'json' }, '$2')}) using (id)`;

export const rowParams = (runs: readonly RunDetail[], events: readonly object[], revision: number): string[] => [
  packRuns(runs.map(({ timeline, sources, ...run }) => run)),
  packRows(events),
  String(revision),
];

/** The events that are linked to each run, in order. */
export const linkedEvents = (db: Reader, runs: readonly RunDetail[]): Promise<object[]> =>
  jsonRows(
    db,
    `with links as (
       select distinct run_id, event_id from relationship.links where run_id in (from ${unpack({ id: 'varchar' })}))
     select to_json({run_id: run_id, events: list(${itemOf('events')} order by occurred_at, locator, id)})
     from links join normalized.cited_events on id = event_id group by run_id`,
    [packRows(runs.map(({ id }) => ({ id })))],
  );
