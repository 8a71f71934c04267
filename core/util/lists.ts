// Small helpers for lists and counts.
export function groupBy<Item, Key>(items: Iterable<Item>, keyOf: (item: Item) => Key): Map<Key, Item[]> {
  const groups = new Map<Key, Item[]>();
  for (const item of items) {
    const key = keyOf(item);
    const group = groups.get(key);
    if (!group) groups.set(key, [item]);
    // Many groups are pairs, such as a call's start and end, and a first `push` would reserve room for 17.
    else if (group.length === 1) groups.set(key, [group[0] as Item, item]);
    else group.push(item);
  }
  return groups;
}

export const unique = <Item>(items: Iterable<Item>): Item[] => [...new Set(items)];

/** The first value that is not null or undefined. */
export function firstOf<Item, Value>(
  items: Iterable<Item>,
  valueOf: (item: Item) => Value | null | undefined,
): Value | undefined {
  for (const item of items) {
    const value = valueOf(item);
    if (value != null) return value;
  }
  return undefined;
}

/** As `flatMap`, which V8 runs many times more slowly. It is for code that runs for every event. */
export function allOf<Item, Value>(
  items: readonly Item[],
  valuesOf: (item: Item, at: number) => readonly Value[] | undefined,
): Value[] {
  const all: Value[] = [];
  items.forEach((item, at) => valuesOf(item, at)?.forEach((value) => all.push(value)));
  return all;
}

/** Returns a function that gives one copy of each text. */
export function interning(): <Text extends string | null>(text: Text) => Text {
  const known = new Map<string | null, string | null>();
  return (text) => (known.get(text) ?? (known.set(text, text) && text)) as typeof text;
}

export const plural = (count: number, noun: string): string =>
  `${count.toLocaleString('en-US')} ${noun}${count === 1 ? '' : 's'}`;
