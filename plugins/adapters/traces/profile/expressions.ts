// Turns a profile's paths, sources and conditions into functions of a record.
import { type Fields, fields, list } from '../../../../core/util/json.js';
import { type Condition, FIELDS, type FieldName, type FieldSource } from './schema.js';
import { flatten, lookUp, present, sumOf, unwrapped } from './values.js';

export type FileNames = Record<NonNullable<FieldSource['file']>, string>;

/** An object of an export, and the ones that hold it. */
export interface SpanLocation {
  value: Fields;
  holder: SpanLocation | undefined;
  file?: FileNames;
}

export type Read = (view: View) => unknown;

export interface Mapping {
  attributes: readonly Read[];
  /** In the order of FIELDS. */
  fields: readonly Read[];
}

const SLOTS = new Map(FIELDS.map((name, at) => [name, at]));
const UNREAD: readonly unknown[] = FIELDS.map(() => undefined);

/** One record as a profile sees it. Each field is computed once. */
export class View {
  readonly location: SpanLocation;
  readonly #mapping: Mapping;
  readonly #fields: unknown[] = UNREAD.slice();
  #attributes: Map<string, unknown> | undefined;

  constructor(location: SpanLocation, mapping: Mapping) {
    this.location = location;
    this.#mapping = mapping;
  }

  get attributes(): ReadonlyMap<string, unknown> {
    if (this.#attributes) return this.#attributes;
    this.#attributes = new Map();
    for (const read of this.#mapping.attributes) flatten(read(this), this.#attributes);
    return this.#attributes;
  }

  get(name: FieldName): unknown {
    const slot = SLOTS.get(name) as number;
    const known = this.#fields[slot];
    if (known !== undefined) return known ?? undefined;
    // Set first, so that a field that is defined by itself is empty and not endless.
    this.#fields[slot] = null;
    const value = this.#mapping.fields[slot]?.(this);
    if (value !== undefined) this.#fields[slot] = value;
    return value;
  }
}

const inHolders = ({ holder }: SpanLocation, keys: readonly string[]): unknown =>
  holder && (lookUp(holder.value, keys) ?? inHolders(holder, keys));

const outermost = (location: SpanLocation): SpanLocation => (location.holder ? outermost(location.holder) : location);

export function pathReader(path: string): Read {
  const keys = path.split('.');
  const rest = keys.slice(1);
  const name = rest.join('.');
  switch (rest.length > 0 && keys[0]) {
    case 'attr':
      return (view) => present(view.attributes.get(name));
    case 'field': {
      const inside = rest.slice(1);
      return (view) => lookUp(view.get(rest[0] as FieldName), inside);
    }
    case 'up':
      return (view) => inHolders(view.location, rest);
    case 'top':
      return ({ location }) => location.holder && lookUp(outermost(location).value, rest);
    default:
      return (view) => lookUp(view.location.value, keys);
  }
}

/** Empty for anything but a string, a number or a boolean. */
export const wordOf = (value: unknown): string =>
  typeof value === 'string'
    ? value
    : ['number', 'boolean', 'bigint'].includes(typeof value)
      ? String(value as number)
      : '';

const folded = (value: unknown): string => wordOf(value).trim().toLowerCase();

export function conditionTest(condition: Condition): (view: View) => boolean {
  const choices = condition.map((all) =>
    Object.entries(all).map(([path, wanted]): ((view: View) => boolean) => {
      const read = pathReader(path);
      const [first] = wanted;
      if (typeof first === 'boolean' && path.startsWith('attr.')) {
        const name = path.slice('attr.'.length);
        return (view) => view.attributes.has(name) === first;
      }
      if (typeof first === 'boolean') return (view) => (read(view) !== undefined) === first;
      const words = new Set(wanted.map(folded));
      return (view) => words.has(folded(read(view)));
    }),
  );
  return (view) => choices.some((tests) => tests.every((test) => test(view)));
}

/** A number with the unit that the profile gives it. */
export class Measure {
  readonly amount: unknown;
  readonly unit: NonNullable<FieldSource['unit']>;

  constructor(amount: unknown, unit: NonNullable<FieldSource['unit']>) {
    this.amount = amount;
    this.unit = unit;
  }
}

type Stage = (value: unknown, view: View) => unknown;

/** A stage applied to a list gives the list of its results. */
const forEach =
  (stage: (value: unknown) => unknown): Stage =>
  (value) => {
    const items = typeof value === 'string' && value.startsWith('[') ? unwrapped(value) : value;
    if (!Array.isArray(items)) return stage(value);
    const results = items.flatMap((item) => stage(item) ?? []);
    return results.length > 0 ? results : undefined;
  };

function finder(find: NonNullable<FieldSource['find']>): Stage {
  const wanted = Object.entries(find).map(([key, to]) => ({
    keys: key.split('.'),
    read: typeof to === 'string' ? pathReader(to) : () => to.value,
  }));
  return (value, view) =>
    list(unwrapped(value)).find((item) =>
      wanted.every(({ keys, read }) => folded(lookUp(item, keys)) === folded(read(view))),
    );
}

function stagesOf({ unless, at, find, pick, key, sum, match, map, value, unit }: FieldSource): Stage[] {
  const stages: Stage[] = [];
  if (unless) {
    const other = pathReader(unless);
    stages.push((own, view) => (own === other(view) ? undefined : own));
  }
  if (at) {
    const name = pathReader(at);
    stages.push((holder, view) => lookUp(holder, [wordOf(name(view))]));
  }
  if (find) stages.push(finder(find));
  if (pick) {
    const keys = pick.split('.');
    stages.push(forEach((item) => lookUp(item, keys)));
  }
  if (key) stages.push((holder) => Object.keys(fields(unwrapped(holder)))[0]);
  if (sum) {
    const names = new RegExp(sum);
    stages.push((holder) => sumOf(holder, names));
  }
  if (match) {
    const pattern = new RegExp(match);
    stages.push(
      forEach((item) => {
        const found = pattern.exec(wordOf(item));
        return found?.[1] ?? found?.[0];
      }),
    );
  }
  if (map) {
    const results = new Map(Object.entries(map).map(([key, result]) => [folded(key), result]));
    stages.push((word) => results.get(folded(word)) ?? results.get('*'));
  }
  if (value !== undefined) stages.push(() => value);
  if (unit) stages.push((amount) => new Measure(amount, unit));
  return stages;
}

function startOf({ from, file }: FieldSource): Read {
  if (file) return ({ location }) => location.file?.[file];
  return from ? pathReader(from) : () => true;
}

export function sourceReader(source: FieldSource): Read {
  const start = startOf(source);
  const applies = source.when && conditionTest(source.when);
  const stages = stagesOf(source);
  if (!applies && stages.length === 0) return start;
  return (view) => {
    let value = start(view);
    if (value === undefined || (applies && !applies(view))) return undefined;
    for (const stage of stages) if (value !== undefined) value = present(stage(value, view));
    return value;
  };
}

/** The first source that gives a value. */
export function firstReader(sources: readonly FieldSource[]): Read {
  const readers = sources.map(sourceReader);
  return (view) => {
    for (const read of readers) {
      const value = read(view);
      if (value !== undefined) return value;
    }
    return undefined;
  };
}
