// The one write path for events. A batch is stored whole, with its checkpoints, or not at all.
import type { SessionKey } from '../../model/event.js';
import { type StoredCheckpoint, saveCheckpoints } from './checkpoints.js';
import { type Transaction, packRows, unpack } from '../db/connection.js';
import { eraseSessions } from '../maintenance/erase.js';
import { dropPruned } from '../maintenance/pruned.js';
import type { StoredSource } from '../read/events.js';
import { type SessionContext, addForwardedContexts } from '../team/forwarded-context.js';
import { PackedEvents } from './packing.js';
import { type Claim, claimKey, claimSessions, renameStaged, separateIds } from '../team/senders.js';
import { dropWorseCopies, rank, stage } from './staging.js';

type Sent<Item> = Item & { sender?: string };

export interface Batch {
  events: PackedEvents;
  sources: Map<string, StoredSource>;
  contexts: Sent<SessionContext>[];
  /** The sessions that senders named, by `claimKey`. */
  claims: Map<string, Claim>;
  checkpoints: Map<string, StoredCheckpoint>;
  /** Sources that are being read again. Their old events are replaced. */
  superseded: string[];
  /** Sessions that turned out to be of an excluded project, each with the opaque key that remembers it. */
  excluded: Sent<SessionKey & { key: string }>[];
  dropForgotten?: boolean;
}

export const emptyBatch = (): Batch => ({
  events: new PackedEvents(),
  sources: new Map(),
  contexts: [],
  claims: new Map(),
  checkpoints: new Map(),
  superseded: [],
  excluded: [],
});

export const sizeOf = ({ events, contexts, checkpoints, superseded, excluded }: Batch): number =>
  events.length + contexts.length + checkpoints.size + superseded.length + excluded.length;

const SOURCES = unpack({
  id: 'varchar',
  uri: 'varchar',
  adapter: 'varchar',
  adapter_version: 'integer',
  channel: 'varchar',
});

/** How many events the store did not have, by source. */
export type Added = ReadonlyMap<string, number>;

export async function append(db: Transaction, batch: Batch): Promise<Added> {
  if (batch.superseded.length > 0) await supersede(db, batch.superseded);
  const renamed =
    batch.claims.size > 0 ? await claimSessions(db, [...batch.claims.values()]) : new Map<string, string>();
  const withStoredId = <Item extends Sent<SessionKey>>(item: Item): Item => ({
    ...item,
    session_id: renamed.get(claimKey({ ...item, sender: item.sender ?? '' })) ?? item.session_id,
  });
  const added = batch.events.length > 0 ? await appendEvents(db, batch, renamed) : new Map<string, number>();
  if (batch.contexts.length > 0) await addForwardedContexts(db, batch.contexts.map(withStoredId));
  if (batch.excluded.length > 0) {
    await db.run(`insert into state.excluded_sessions from ${unpack({ key: 'varchar' })}`, [packRows(batch.excluded)]);
    await eraseSessions(db, batch.excluded.map(withStoredId));
  }
  await saveCheckpoints(db, [...batch.checkpoints.values()]);
  return added;
}

async function supersede(db: Transaction, sourceIds: readonly string[]): Promise<void> {
  const packed = [packRows(sourceIds.map((id) => ({ id })))];
  const old = `record in (select number from evidence.records where source_id in (from ${unpack({ id: 'varchar' })}))`;
  await db.run(
    `insert into state.pending by name select distinct agent, session_id from normalized.events where ${old}`,
    packed,
  );
  await db.run(`delete from normalized.events where ${old}`, packed);
}

async function countFresh(db: Transaction): Promise<{ added: Added; total: number }> {
  const rows = await db.all<{ source_id: string; n: number; total: number }>(
    `with fresh as (from staged anti join (select id from normalized.events semi join staged using (id)) using (id))
     select source_id, count(*)::integer as n, (select count(distinct id)::integer from fresh) as total from fresh group by source_id`,
  );
  return { added: new Map(rows.map((row) => [row.source_id, row.n])), total: rows[0]?.total ?? 0 };
}

async function appendEvents(db: Transaction, batch: Batch, renamed: ReadonlyMap<string, string>): Promise<Added> {
  await stage(db, batch.events);
  if (batch.dropForgotten)
    await db.run('delete from staged where id in (select id from state.forgotten_events semi join staged using (id))');
  if (renamed.size > 0) await renameStaged(db, [...batch.claims.values()], renamed);
  await dropPruned(db);
  let fresh = await countFresh(db);
  if (fresh.total < batch.events.length) {
    let changed = 0;
    for (let moved = batch.claims.size; moved > 0; changed += moved) moved = await separateIds(db);
    const worse = await dropWorseCopies(db);
    if (changed + worse > 0) fresh = await countFresh(db);
    if (fresh.total < batch.events.length - worse) await resolveDuplicates(db, batch);
  }
  await keep(db, batch, 'staged', 'normalized.events');
  await db.run(`
    insert into state.pending by name select distinct agent, session_id, true as appended,
      channel <> 'transcript' and not source_id ^@ 'i_' as live from staged;
    drop table staged`);
  if (batch.events.mayAdopt) await adoptThreads(db);
  return fresh.added;
}

async function keep(db: Transaction, batch: Batch, rows: string, table: string): Promise<void> {
  await db.run(
    `insert into evidence.sources select *, epoch_ms($2::bigint) from ${SOURCES}
     where id in (select source_id from ${rows}) and id not in (select id from evidence.sources)`,
    [packRows([...batch.sources.values()]), Date.now()],
  );
  await db.run(`
    insert into evidence.records
      select record, source_id, locator, agent_version, time_source, replayed, adapter, adapter_version, channel from ${rows};
    insert into ${table}
      select id, record, agent, session_id, thread_id, turn_id, call_id, project, occurred_at, grade, type, fact
      from ${rows}`);
}

const content = (of: string): string =>
  `(${rank(of)}, ${of}.thread_id, ${of}.turn_id, ${of}.call_id, ${of}.project, ${of}.grade, ${of}.fact::varchar)`;

/** Keeps the better of two copies of an event. If either came from an import, which may be undone, the other is saved. */
async function resolveDuplicates(db: Transaction, batch: Batch): Promise<void> {
  await db.run(`
    create or replace temp table met as
    select id, if(new.mirrored, ${content('old')} is not distinct from ${content('new')}, ${rank('old')} <= ${rank('new')}) as stays,
      new.source_id <> old.source_id and (new.source_id ^@ 'i_' or old.source_id ^@ 'i_') as undoable
    from staged new join normalized.cited_events old using (id)`);
  if ((await db.all('from met where undoable limit 1')).length > 0) {
    await keep(db, batch, '(from staged where id in (select id from met where undoable and stays))', 'evidence.copies');
    await db.run(
      'insert into evidence.copies from normalized.events where id in (select id from met where undoable and not stays)',
    );
  }
  await db.run(`
    delete from staged where id in (select id from met where stays);
    insert into state.pending by name
      select distinct agent, session_id from normalized.events where id in (select id from staged);
    delete from normalized.events where id in (select id from staged)`);
}

const MAX_THREAD_DEPTH = 8;

/** Some telemetry reports a subagent as a session of its own. Its events move under the session that started it. */
async function adoptThreads(db: Transaction): Promise<void> {
  for (let depth = 0; depth < MAX_THREAD_DEPTH; depth++) {
    await db.run(`
      create or replace temp table adopted as
      select t.agent, thread_id as thread, min(t.session_id) as parent from normalized.events t
      left join evidence.senders p using (agent, session_id)
      left join evidence.senders c on c.agent = t.agent and c.session_id = t.thread_id
      where type = 'thread.started' and thread_id <> t.session_id and p.sender is not distinct from c.sender
        and exists (from normalized.events e where e.agent = t.agent and e.session_id = t.thread_id)
      group by all`);
    if ((await db.all('from adopted limit 1')).length === 0) return;
    await db.run(`
      update normalized.events e set session_id = a.parent, thread_id = coalesce(e.thread_id, a.thread)
      from adopted a where e.agent = a.agent and e.session_id = a.thread`);
    await db.run(`insert into state.pending by name
      select agent, unnest([thread, parent]) as session_id from adopted`);
  }
}
