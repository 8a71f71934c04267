// Describes one event: its source, the other channels that saw it, and the runs that it is linked to.
import { NotFound } from '../../util/errors.js';
import type { Event } from '../../model/event.js';
import { unique } from '../../util/lists.js';
import { CHANNEL_LABELS } from '../../model/run-detail.js';
import type { Relationship } from '../../model/run.js';
import type { Channel, Grade } from '../../model/vocabulary.js';
import { type Reader, idIn, jsonRows } from '../db/connection.js';
import { EVENT_JSON, type StoredSource, type SourcedEvent, citedAmong } from './events.js';
import { findRun, withDetail } from './runs.js';

/** What a fact rests on: the record says so, the adapter worked it out from the record, or its producer claims it. */
export const FACT_BASES = ['source_record', 'adapter_rule', 'producer_claim'] as const;

/** The field names are those of the `events` view. */
export interface EventDetail extends Omit<Event, 'fact' | 'time' | 'position'> {
  type: Event['fact']['type'];
  occurred_at: string;
  payload: Event['fact'];
  basis: (typeof FACT_BASES)[number];
  locator: number;
  source: StoredSource & { label: string };
  /** The events that report the same occurrence, including this one. */
  channels: { channel: Channel; label: string; event_ids: string[] }[];
  links: Omit<Relationship, 'event_id'>[];
}

const basisOf = (grade: Grade): EventDetail['basis'] =>
  grade === 'observed' ? 'source_record' : grade === 'derived' ? 'adapter_rule' : 'producer_claim';

export async function findEvent(db: Reader, id: string): Promise<{ event: SourcedEvent; source: StoredSource }> {
  const sql = `select to_json({event: ${EVENT_JSON}, source: source}) from ${citedAmong(idIn('$1'))}`;
  const [found] = /^[\da-f]{16}$/i.test(id)
    ? await jsonRows<{ event: SourcedEvent; source: StoredSource }>(db, sql, [id])
    : [];
  if (!found) throw new NotFound(`No event has the id "${id}".`, "A run's timeline names its events.");
  return found;
}

/** The engine has merged the channels already, so one timeline entry cites them all. */
async function reportsOf(db: Reader, event: Event, runId: string | undefined): Promise<EventDetail['channels']> {
  const [run] = runId === undefined ? [] : await withDetail(db, [await findRun(db, runId)]);
  const entry = run?.timeline.find(({ evidence }) => evidence.some(({ event_id }) => event_id === event.id));
  const cited = entry?.evidence ?? [{ channel: event.channel, event_id: event.id }];
  return unique(cited.map(({ channel }) => channel)).map((channel) => ({
    channel,
    label: CHANNEL_LABELS[channel],
    event_ids: cited.filter((each) => each.channel === channel).map(({ event_id }) => event_id),
  }));
}

export async function describeEvent(db: Reader, event: SourcedEvent, source: StoredSource): Promise<EventDetail> {
  const links = await db.all<EventDetail['links'][number]>(
    `select run_id, kind, basis, grade from relationship.links where event_id = ${idIn('$1')} order by all`,
    [event.id],
  );
  const { fact, time, position, source_id, ...rest } = event;
  return {
    ...rest,
    type: fact.type,
    occurred_at: new Date(time).toISOString(),
    payload: fact,
    basis: basisOf(event.grade),
    locator: position,
    source: { ...source, label: CHANNEL_LABELS[source.channel] },
    channels: await reportsOf(db, event, links[0]?.run_id),
    links,
  };
}
