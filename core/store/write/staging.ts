// Moves a batch of events into a temporary table.
import { type Transaction, idIn, unpack } from '../db/connection.js';
import { OWN, type PackedEvents, SHARED } from './packing.js';

/** Of two copies of an event the lower rank is kept, so that the order of arrival cannot matter. */
export const rank = (of: string): string =>
  `(-${of}.adapter_version, ${of}.replayed, ${of}.occurred_at, ${of}.session_id, ${of}.thread_id is not null, ${of}.locator)`;

const STAGE = `
  create or replace temp table staged as
  select * exclude (time, position) replace (${idIn('id')} as id),
    epoch_ms(time) as occurred_at, position as locator, nextval('evidence.record_number') as record
  from (
    select ${Object.keys(SHARED).join(', ')}, ${Object.keys(OWN)
      .map((name) => `unnest("${name}") as "${name}"`)
      .join(', ')}
    from ${unpack({ ...SHARED, ...OWN })})`;

export const stage = (db: Transaction, events: PackedEvents): Promise<number> => db.run(STAGE, [events.toString()]);

/** Keeps the best copy of each staged event. For mirrored events, that is the last. */
export const dropWorseCopies = (db: Transaction): Promise<number> =>
  db.run(`
    delete from staged where record in (
      select record from staged where id in (select id from staged group by id having count(*) > 1)
      qualify row_number() over (partition by id order by if(mirrored, -record, 0), ${rank('staged')}, record) > 1)`);
