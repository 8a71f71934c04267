// Groups a skill's runs by version, and keeps the runs after a revert apart from that version's earlier ones.
import type { Reader } from '../store/db/connection.js';
import { type RunFilter, conditions } from '../store/read/runs.js';
import { groupBy } from '../util/lists.js';
import { OWNER } from './attention.js';
import { type GroupCell, type RunGroup, runGroups } from './run-groups.js';

export interface Period {
  group: RunGroup;
  cells: GroupCell[];
}

/** A version that comes back more often alternates with another, as branches do. Its runs are then counted together. */
const MOST_REVERTS = 2;

/** A revert is a version's return to a place that had run another since the version last ran anywhere. */
function reverts(db: Reader, filter: RunFilter): Promise<{ version: string; at: number }[]> {
  const { where, params } = conditions(filter);
  return db.all(
    `select version, epoch_ms(started_at)::double as "at"
     from (select version, started_at, sender, agent, ${OWNER} from finding.runs
           where ${where} and (body ->> '$.version.basis') <> 'assumed')
     qualify lag(started_at) over (partition by version order by started_at)
       < lag(started_at) over (partition by sender, agent, owner order by started_at)
     order by started_at`,
    params,
  );
}

export async function periodsBy(db: Reader, filter: RunFilter, by: 'version' | 'agent' | 'model'): Promise<Period[]> {
  const { groups, cells } = await runGroups(db, filter, by);
  return groups.map((group) => ({ group, cells: cells.filter(({ key }) => key === group.key) }));
}

/** In the order of their first runs. */
export async function versionPeriods(db: Reader, filter: RunFilter): Promise<Period[]> {
  const whole = await periodsBy(db, filter, 'version');
  const returned = groupBy(await reverts(db, filter), ({ version }) => version);
  if ([...returned.values()].some(({ length }) => length > MOST_REVERTS)) return whole;
  const periods = whole.filter(({ group }) => group.key === null || !returned.has(group.key));
  for (const [version, own] of returned) {
    const starts = [filter.since, ...own.map(({ at }) => at)];
    for (const [at, since] of starts.entries()) {
      const within = await periodsBy(db, { ...filter, since, until: starts[at + 1] }, 'version');
      periods.push(...within.filter(({ group }) => group.key === version));
    }
  }
  return periods.sort((a, b) => a.group.first_at.localeCompare(b.group.first_at));
}
