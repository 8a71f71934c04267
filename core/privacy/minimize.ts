// The allow-list at work. It runs on the output of every adapter, and no config can switch it off.
import { z } from 'zod';
import type { Draft, Event } from '../model/event.js';
import { type Fact, NAME, PATH, factSchema } from '../model/facts.js';
import { stableId } from '../model/ids.js';
import { resolvePath } from '../util/paths.js';
import type { Origin } from '../model/forwarded.js';
import { GRADES, TIME_SOURCES } from '../model/vocabulary.js';
import type { Format } from '../plugin/adapter.js';
import type { Arrival } from '../plugin/receiver.js';
import type { Redaction } from './redaction.js';

const LAST_TIME = Date.UTC(9999, 0);
const PRUNING_ROUNDS = 3;

/** A copy of a value without the part at `path`. */
function without(value: unknown, [key, ...rest]: readonly PropertyKey[]): unknown {
  if (key === undefined || typeof value !== 'object' || value === null) return undefined;
  if (Array.isArray(value))
    return value.with(Number(key), without(value[Number(key)], rest)).filter((item) => item !== undefined);
  const holder = value as Record<PropertyKey, unknown>;
  // A required field that is missing takes its holder with it.
  return holder[key] === undefined ? undefined : { ...holder, [key]: without(holder[key], rest) };
}

let compiled: typeof factSchema | undefined;

/** Keeps only the fields that the schema names. A field that does not fit, such as prose for a name, is dropped. */
export function allowListed(fact: unknown): Fact | undefined {
  let candidate = fact;
  for (let round = 0; round <= PRUNING_ROUNDS && candidate !== undefined; round++) {
    const parsed = (compiled ??= z.compile(factSchema)).safeParse(candidate);
    if (parsed.success) return parsed.data;
    const paths = new Map(parsed.error.issues.map((issue) => [issue.path.join('.'), issue.path]));
    // From the end, so that a removal does not move the list items that are still to go.
    candidate = [...paths.values()].reduceRight(without, candidate);
  }
  return undefined;
}

export const opaqueId = (id: string, redaction: Redaction): string =>
  NAME.test(id) ? redaction.sharedId(id) : stableId(id);

export const isTime = (time: unknown): time is number => typeof time === 'number' && time >= 0 && time < LAST_TIME;

/** Neighbouring events share most of their ids and names, and comparing is far cheaper than checking again. */
function sameAsLast<Result>(work: (given: string) => Result): (given: string) => Result {
  let last: [string, Result] | undefined;
  return (given) => (last?.[0] === given ? last : (last = [given, work(given)]))[1];
}

const cleanProject = sameAsLast((project) => (PATH.test(project) ? resolvePath(project) : null));

export const projectOf = ({ project }: Draft): string | null => (project ? cleanProject(project) : null);

/** Takes the fact already redacted, and redacts the rest of the draft. */
export type ToEvent = (draft: Draft, fact: Fact, arrival: Arrival, origin?: Origin) => Event;

export function eventMaker(format: Format<unknown>, redaction: Redaction): ToEvent {
  const idField = (): ((id: string) => string) => sameAsLast((id) => opaqueId(id, redaction));
  const nameField = (): ((name: string) => string | null) =>
    sameAsLast((name) => (NAME.test(name) ? redaction.text(name) : null));
  const [session, thread, turn, agent, version] = [idField(), idField(), idField(), nameField(), nameField()];
  const call = sameAsLast((id) => (NAME.test(id) ? redaction.id(id) : stableId(id)));
  return (draft, fact, arrival, origin) => {
    const project = projectOf(draft);
    const timed = isTime(draft.time);
    return {
      id: origin?.id ?? stableId(format.name, fact.type, draft.key),
      fact,
      agent: (draft.agent ? agent(draft.agent) : null) ?? format.agent,
      agent_version: draft.agent_version ? version(draft.agent_version) : null,
      session_id: session(draft.session_id),
      thread_id: draft.thread_id ? thread(draft.thread_id) : null,
      turn_id: draft.turn_id ? turn(draft.turn_id) : null,
      call_id: draft.call_id ? call(draft.call_id) : null,
      project: project && redaction.text(project),
      time: Math.floor(timed ? (draft.time as number) : arrival.time),
      time_source: timed ? (TIME_SOURCES.find((each) => each === draft.time_source) ?? 'record') : arrival.time_source,
      position: arrival.position,
      grade: GRADES.find((each) => each === draft.grade) ?? 'observed',
      channel: origin?.channel ?? format.channel,
      adapter: origin ? redaction.text(origin.adapter) : format.name,
      adapter_version: origin?.adapter_version ?? format.version,
      replayed: draft.replayed === true,
    };
  };
}
