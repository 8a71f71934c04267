// The operators of an expectation. Each is a pure function of two lists of occurrences, both in order.

export interface Ordered {
  order: number;
}

export interface Result<Item> {
  /** `missing`: a required occurrence has not come. `undecided`: there is nothing to compare with. */
  state: 'kept' | 'broken' | 'missing' | 'undecided';
  cited: readonly Item[];
}

/** `found` must begin before `others` do. Without any of the others there is no order to confirm. */
export function precedes<Item extends Ordered>([first]: readonly Item[], [other]: readonly Item[]): Result<Item> {
  if (!first) return { state: 'missing', cited: [] };
  if (!other) return { state: 'undecided', cited: [first] };
  return other.order < first.order
    ? { state: 'broken', cited: [other, first] }
    : { state: 'kept', cited: [first, other] };
}

/** One of `found` must come after the last of `others`. */
export function follows<Item extends Ordered>(found: readonly Item[], others: readonly Item[]): Result<Item> {
  const last = others.at(-1);
  if (!last) return { state: 'undecided', cited: [] };
  const next = found.find(({ order }) => order > last.order);
  return next ? { state: 'kept', cited: [last, next] } : { state: 'missing', cited: [last] };
}

export const atLeast = <Item>(found: readonly Item[], times: number): Result<Item> => ({
  state: found.length >= times ? 'kept' : 'missing',
  cited: found,
});

/** Each of `others` needs its own later item of `found`. Those that have none are cited. */
export function onceForEach<Item extends Ordered>(found: readonly Item[], others: readonly Item[]): Result<Item> {
  if (others.length === 0) return { state: 'undecided', cited: [] };
  const waiting: Item[] = [];
  let next = 0;
  for (const { order } of found) {
    for (; (others[next]?.order ?? Infinity) < order; next++) waiting.push(others[next] as Item);
    waiting.pop();
  }
  const unmatched = [...waiting, ...others.slice(next)];
  return unmatched.length > 0 ? { state: 'missing', cited: unmatched } : { state: 'kept', cited: found };
}

/** None of `found` may come before the first of `until`, or after the first of `once`. With neither, none may come. */
export function never<Item extends Ordered>(
  found: readonly Item[],
  { until, once }: { until?: readonly Item[]; once?: readonly Item[] },
): Result<Item> {
  const from = once ? (once[0]?.order ?? Infinity) : -Infinity;
  const to = until?.[0]?.order ?? Infinity;
  const cited = found.filter(({ order }) => order > from && order < to);
  return { state: cited.length > 0 ? 'broken' : 'kept', cited };
}
