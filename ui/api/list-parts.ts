// Cuts the long lists out of an answer, so that neither end of the control socket holds a long run as one text.
import { type Fields, isFields } from '../../core/util/json.js';

const ITEMS_IN_A_PART = 1000;

/** Items to add to the list that `path` leads to. */
export interface ListPart {
  path: string[];
  items: unknown[];
}

/** The value with its long lists left empty, and the parts that fill them. */
export function cutLongLists(value: unknown): { outline: unknown; parts: ListPart[] } {
  const parts: ListPart[] = [];
  const outlineOf = (node: unknown, path: string[]): unknown => {
    if (Array.isArray(node)) {
      if (node.length <= ITEMS_IN_A_PART) return node.map((item, at) => outlineOf(item, [...path, String(at)]));
      for (let at = 0; at < node.length; at += ITEMS_IN_A_PART)
        parts.push({ path, items: node.slice(at, at + ITEMS_IN_A_PART) });
      return [];
    }
    if (!isFields(node) || typeof node.toJSON === 'function') return node;
    return Object.fromEntries(Object.entries(node).map(([name, field]) => [name, outlineOf(field, [...path, name])]));
  };
  return { outline: outlineOf(value, []), parts };
}

/** Fills the outline's lists in place. */
export function fillLongLists(outline: unknown, parts: readonly ListPart[]): unknown {
  for (const { path, items } of parts)
    (path.reduce((node, name) => (node as Fields)[name], outline) as unknown[]).push(...items);
  return outline;
}
