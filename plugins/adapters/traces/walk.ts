// Finds the records in a document, below any nesting of lists and of the keys that the profile calls containers.
import path from 'node:path';
import { type Fields, isFields } from '../../../core/util/json.js';
import type { TelemetryRecord } from '../../../core/plugin/telemetry.js';
import { NESTING, SIGNALS, recordsOf } from '../../receivers/otlp/records.js';
import type { SplitKeys } from './containers/json-splitter.js';
import type { Shaped } from './profile-format.js';
import type { Profile } from './profile/compile.js';
import { type FileNames, type SpanLocation, View } from './profile/expressions.js';

/** Undefined marks a value that should be a record and is not. */
export type Found = Shaped | TelemetryRecord | undefined;

/** The reading of one input. */
interface Walk {
  profile: Profile;
  file: FileNames | undefined;
  /** The latest header record. */
  header?: SpanLocation;
}

const MAX_DEPTH = 200;
const REQUEST_KEYS = SIGNALS.flatMap((signal) => NESTING[signal][0]);
/** The Collector writes all signals to one file. */
const DROPPED_KEYS = ['resourceMetrics', 'resource_metrics', 'resourceProfiles'];

export const splitKeysOf = (profile: Profile): SplitKeys => ({
  keys: new Set([...profile.containers, ...(profile.otlp ? SIGNALS.flatMap((signal) => NESTING[signal].flat()) : [])]),
  selfContained: new Set(REQUEST_KEYS),
});

function shaped(location: SpanLocation, profile: Profile): Shaped | undefined {
  for (const shape of profile.shapes) {
    const view = new View(location, shape);
    if (shape.fits(view)) return { view, shape };
  }
  return undefined;
}

const hasItems = (value: unknown): boolean => Array.isArray(value) && value.length > 0;

/** `beside` is the object of which `value` is a single field. */
function* visit(
  value: unknown,
  walk: Walk,
  holder: SpanLocation | undefined,
  depth: number,
  beside?: Fields,
): Generator<Found> {
  const { profile, file, header } = walk;
  if (Array.isArray(value) && depth < MAX_DEPTH) {
    for (const item of value) yield* visit(item, walk, holder, depth + 1);
  } else if (!isFields(value) || depth >= MAX_DEPTH) yield undefined;
  else if (profile.otlp && REQUEST_KEYS.some((key) => Array.isArray(value[key]))) yield* recordsOf(value);
  else if (!(profile.otlp && DROPPED_KEYS.some((key) => key in value))) {
    // A header counts as the holder of the records that follow it in its list.
    const location = { value, holder: header && header.holder === holder ? header : holder, file };
    const record = shaped(location, profile);
    if (record?.shape.is === 'header') walk.header = { value, holder };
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
      yield* visit(inner, walk, location, depth + 1, Array.isArray(inner) ? undefined : value);
    }
    if (!record && !holds) yield undefined;
  }
}

/** Standard input has no path, and so no names. */
function namesOf(uri: string): FileNames | undefined {
  const { dir, name } = path.parse(uri.replace(/\.(gz|zst)$/i, ''));
  return dir ? { name, folder: path.basename(dir) } : undefined;
}

/** The finder must be given the documents of one input, in order. */
export function recordFinder(profile: Profile, uri: string): (document: unknown) => Iterable<Found> {
  const walk: Walk = { profile, file: namesOf(uri) };
  return (document) => (document === undefined ? [] : visit(document, walk, undefined, 0));
}
