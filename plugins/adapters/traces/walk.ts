// Finds the records in a document, below any nesting of lists and of the keys that the profile calls containers.
import { type Fields, isFields } from '../../../core/util/json.js';
import type { TelemetryRecord } from '../../../core/plugin/telemetry.js';
import { NESTING, SIGNALS, recordsOf } from '../../receivers/otlp/records.js';
import type { Cuttable } from './containers/json-splitter.js';
import type { Shaped } from './profile-format.js';
import type { Profile } from './profile/compile.js';
import { type Place, View } from './profile/expressions.js';

/** Undefined stands where a record should be, and is none. */
export type Found = Shaped | TelemetryRecord | undefined;

const MAX_DEPTH = 200;
const REQUEST_KEYS = SIGNALS.flatMap((signal) => NESTING[signal][0]);
/** The Collector writes all signals to one file. */
const DROPPED_KEYS = ['resourceMetrics', 'resource_metrics', 'resourceProfiles'];

export const cuttableKeys = (profile: Profile): Cuttable => ({
  keys: new Set([...profile.containers, ...(profile.otlp ? SIGNALS.flatMap((signal) => NESTING[signal].flat()) : [])]),
  selfContained: new Set(REQUEST_KEYS),
});

function shaped(place: Place, profile: Profile): Shaped | undefined {
  for (const shape of profile.shapes) {
    const view = new View(place, shape);
    if (shape.fits(view)) return { view, shape };
  }
  return undefined;
}

const hasItems = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

/** `beside` is the object of which `value` is a single field. */
function* visit(
  value: unknown,
  profile: Profile,
  holder: Place | undefined,
  depth: number,
  beside?: Fields,
): Generator<Found> {
  if (Array.isArray(value) && depth < MAX_DEPTH) {
    for (const item of value) yield* visit(item, profile, holder, depth + 1);
  } else if (!isFields(value) || depth >= MAX_DEPTH) yield undefined;
  else if (profile.otlp && REQUEST_KEYS.some((key) => Array.isArray(value[key]))) yield* recordsOf(value);
  else if (!(profile.otlp && DROPPED_KEYS.some((key) => key in value))) {
    const place = { value, holder };
    const record = shaped(place, profile);
    if (record) yield record;
    let holds = false;
    for (const key of profile.containers) {
      const inner = value[key];
      if (typeof inner !== 'object') continue;
      holds = true;
      // Langfuse lists a trace's observations both inside it and beside it.
      if (inner === null || hasItems(beside?.[key])) continue;
      // Under a container's name, a record may have a field of its own, or a list of bare ids.
      if (record && !(Array.isArray(inner) && isFields(inner[0]))) continue;
      yield* visit(inner, profile, place, depth + 1, Array.isArray(inner) ? undefined : value);
    }
    if (!record && !holds) yield undefined;
  }
}

export const recordsIn = (document: unknown, profile: Profile): Iterable<Found> =>
  document === undefined ? [] : visit(document, profile, undefined, 0);
