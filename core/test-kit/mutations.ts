// Makes damaged and marked copies of sample records, for the adapter contract test.
import { type Fields, isFields } from '../util/json.js';

const WRONG_VALUES = [undefined, null, -1.5, '', 'constructor', true, [], [null], {}];
const DEEPEST = 7;

/** Changed copies of a value, each with the place of its one change. Items of a list share their place. */
function* changes(value: unknown, place: string, depth: number): Generator<[string, (wrong: unknown) => unknown]> {
  if (depth > 0) yield [place, (wrong) => wrong];
  if (typeof value !== 'object' || value === null || depth === DEEPEST) return;
  for (const [key, inner] of Object.entries(value)) {
    const isItem = Array.isArray(value);
    for (const [at, change] of changes(inner, isItem ? `${place}[]` : `${place}.${key}`, depth + 1)) {
      yield [at, (wrong) => (isItem ? value.with(Number(key), change(wrong)) : { ...value, [key]: change(wrong) })];
    }
  }
}

/** The record with one field at a time missing or of a wrong type. Places that are in `done` are passed over. */
export function* mutations(record: Fields, done: Set<string>): Generator<{ change: string; record: Fields }> {
  for (const [place, change] of changes(record, '', 0)) {
    if (done.has(place)) continue;
    done.add(place);
    for (const wrong of WRONG_VALUES)
      yield { change: `${place} = ${JSON.stringify(wrong)}`, record: change(wrong) as Fields };
  }
}

/** Adds the marker to every text of several words, on a line that a shell takes for a comment. */
export function withMarker(value: unknown, marker: string): unknown {
  if (typeof value === 'string') return /\s/.test(value) && !value.startsWith('{') ? `${value}\n# ${marker}` : value;
  if (Array.isArray(value)) return value.map((item) => withMarker(item, marker));
  if (!isFields(value)) return value;
  return Object.fromEntries(Object.entries(value).map(([key, inner]) => [key, withMarker(inner, marker)]));
}
