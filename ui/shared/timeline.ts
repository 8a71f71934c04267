// Finds repeated steps in a run's timeline, which the terminal and the web app fold into one row.
import type { TimelineEntry } from '../../core/model/run-detail.js';

/** Splits a list wherever `together` is false of two neighbours. */
export function groupAdjacent<Item>(
  items: readonly Item[],
  together: (a: Item, b: Item) => boolean,
): [Item, ...Item[]][] {
  const groups: [Item, ...Item[]][] = [];
  for (const item of items) {
    const last = groups.at(-1);
    if (last && together(last.at(-1) as Item, item)) last.push(item);
    else groups.push([item]);
  }
  return groups;
}

export const isRepeat = (a: TimelineEntry, b: TimelineEntry): boolean =>
  !a.highlight &&
  !b.highlight &&
  (['label', 'stage', 'status', 'exit_code', 'thread_id'] as const).every((field) => a[field] === b[field]);
