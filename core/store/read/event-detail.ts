// One event with all that is known of where it came from and what it is taken to belong to.
import { NotFound } from '../../util/errors.js';
import type { Event } from '../../model/event.js';
import { unique } from '../../util/lists.js';
import { CHANNEL_LABELS } from '../../model/run-detail.js';
import type { Relationship } from '../../model/run.js';
import type { Channel, Grade } from '../../model/vocabulary.js';
import { type Reader, idIn, jsonRows } from '../db/connection.js';
import { EVENT_JSON, type Source, type SourcedEvent, citedAmong } from './events.js';
import { findRun, withDetail } from './runs.js';

/** What a fact rests on: the record says so, the adapter worked it out from the record, or its producer claims it. */
export const FACT_BASES = ['source_record', 'adapter_rule', 'producer_claim'] as const;

/** Its names are those of the `events` view. */
export interface EventDetail extends Omit<Event, 'fact' | 'time' | 'position'> {
  type: Event['fact']['type'];
  occurred_at: string;
  payload: Event['fact'];
  basis: (typeof FACT_BASES)[number];
  locator: number;
  source: Source & { label: string };
  /** The events that tell of the same thing, this one among them. */
  channels: { channel: Channel; label: string; event_ids: string[] }[];
  links: Omit<Relationship, 'event_id'>[];
}

const basisOf = (grade: Grade): EventDetail['basis'] =>
  grade === 'observed' ? 'source_record' : grade === 'derived' ? 'adapter_rule' : 'producer_claim';

export async function findEvent(db: Reader, id: string): Promise<{ event: SourcedEvent; source: Source }> {
  const sql = `select to_json({event: ${EVENT_JSON}, source: source}) from ${citedAmong(idIn('$1'))}`;
  const [found] = /^[\da-f]{16}$/i.test(id)
    ? await jsonRows<{ event: SourcedEvent; source: Source }>(db, sql, [id])
    : [];
  if (!found) throw new NotFound(`No event has the id "${id}".`, "A run's timeline names its events.");
  return found;
}

/** The engine has fused the channels already: one entry of a timeline cites them all. */
async function witnessesOf(db: Reader, event: Event, runId: string | undefined): Promise<EventDetail['channels']> {
  const [run] = runId === undefined ? [] : await withDetail(db, [await findRun(db, runId)]);
  const entry = run?.timeline.find(({ evidence }) => evidence.some(({ event_id }) => event_id === event.id));
  const cited = entry?.evidence ?? [{ channel: event.channel, event_id: event.id }];
  return unique(cited.map(({ channel }) => channel)).map((channel) => ({
    channel,
    label: CHANNEL_LABELS[channel],
    event_ids: cited.filter((each) => each.channel === channel).map(({ event_id }) => event_id),
  }));
}

export async function describeEvent(db: Reader, event: SourcedEvent, source: Source): Promise<EventDetail> {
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
    channels: await witnessesOf(db, event, links[0]?.run_id),
    links,
  };
}
