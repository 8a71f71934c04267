// `FUZZ_SEED=7 FUZZ_TIMES=100 npm test -- test/fuzz` searches longer, and elsewhere.
import fc from 'fast-check';
import { reconstruct } from '../../core/lifecycle/reconstruct.js';
import { isRejection } from '../../core/util/errors.js';
import type { Event } from '../../core/model/event.js';
import { groupBy } from '../../core/util/lists.js';
import type { Loose } from '../support/otlp-backend.js';

const TIMES = Number(process.env.FUZZ_TIMES ?? 1);
export const rounds = (usual) => ({ seed: Number(process.env.FUZZ_SEED ?? 1), numRuns: usual * TIMES });
export const PATIENCE = 120_000 * TIMES;

const ODD_VALUES = [
  [null, true, 0, -1, 0.5, 1e21, -1e300, 2 ** 53, [], {}, [null], [[]], [{}], { length: 1e9 }, { toString: 1 }],
  ['', ' ', '0', '__proto__', 'constructor', '\0', '\ud800', '../..', '/', '*', '(', '\\', '{', '[1', '{"a":null}'],
  ['0000-01-01T00:00:00Z', '9999-12-31T23:59:59Z', '9'.repeat(20), 'x'.repeat(3000), 'a\nb', 'Skill', 'SKILL.md'],
].flatMap((values: unknown[]) => values.map((value) => JSON.stringify(value)));

/** Every place in a value, as its holder and key. */
export function placesIn(holder, found: [Loose, string][] = []) {
  for (const key of Object.keys(holder)) {
    found.push([holder, key]);
    if (typeof holder[key] === 'object' && holder[key] !== null) placesIn(holder[key], found);
  }
  return found;
}

const number = fc.noBias(fc.nat(1_000_000));
export const edits = fc.array(fc.tuple(fc.noBias(fc.nat(6)), number, number), {
  minLength: 1,
  maxLength: 40,
  size: 'max',
});
export const oneOf = <Item>(items: readonly Item[]) => fc.noBias(fc.nat(items.length - 1)).map((at) => items[at]);

/** A copy in which some values are missing, odd, cut short, or taken from elsewhere in it. */
export function mutated(original, changes) {
  const copy = JSON.parse(JSON.stringify(original));
  const places = placesIn(copy);
  for (const [kind, where, what] of changes) {
    const [holder, key] = places[where % places.length];
    const donors = kind === 1 ? places.filter(([, other]) => other === key) : places;
    const [donor, donorKey] = donors[what % donors.length];
    if (kind === 0) holder[key] = undefined;
    else if (kind <= 2) holder[key] = JSON.parse(JSON.stringify(donor[donorKey] ?? null));
    else if (kind === 3 && typeof holder[key] === 'string')
      holder[key] = holder[key].slice(0, what % (holder[key].length + 1));
    else holder[key] = JSON.parse(ODD_VALUES[what % ODD_VALUES.length]);
  }
  return JSON.parse(JSON.stringify(copy));
}

/** A text with some parts cut, doubled, or replaced by tokens of its language. */
export function garbled(original: string, changes, tokens: readonly string[]) {
  let text = original;
  for (const [kind, where, what] of changes) {
    const at = where % (text.length + 1);
    const token = tokens[what % tokens.length];
    const put = [``, text.slice(what % (text.length + 1)).slice(0, 60), token.repeat(30)][kind] ?? token;
    text = text.slice(0, at) + put + text.slice(at + (kind === 0 ? what % 20 : kind % 2));
  }
  return text;
}

/** The pipeline would hide an adapter's own error in a rejection. This notes where each was thrown. */
export const watched = (format, faults: Set<string>) => ({
  ...format,
  read(record, context) {
    try {
      format.read(record, context);
    } catch (error) {
      if (!isRejection(error))
        faults.add(
          String((error as Error).stack)
            .split('\n')
            .slice(0, 4)
            .join('\n'),
        );
      throw error;
    }
  },
});

/** Gives the engine each session, as the store would. */
export const runsOf = (events: Event[], format, skills = { sightings: [], versions: new Map() }) =>
  [...groupBy(events, (event) => `${event.agent} ${event.session_id}`).values()].flatMap(
    (own) =>
      reconstruct({ events: own, skills, traits: {}, capabilities: new Map([[format.name, format.capabilities]]) })
        .runs,
  );
