// Finds a value however an export spelled it: nested, under dotted keys, or inside a JSON string.
import { type Fields, integer, isFields, texts } from '../../../../core/util/json.js';
import { parseExact } from '../../../receivers/otlp/exact-json.js';
import { attributesOf } from '../../../receivers/otlp/records.js';

// A string may stay open, or each later quote would start the search again.
const PYTHON_TOKEN = /'([^'\\]*(?:\\.[^'\\]*)*)'?|"([^"\\]*(?:\\.[^"\\]*)*)"?|None|True|False/g;
const PYTHON_WORDS: Record<string, string> = { None: 'null', True: 'true', False: 'false', "\\'": "'", '"': '\\"' };

/** pandas and LangChain write dictionaries as Python prints them. */
const pythonToJson = (text: string): string =>
  text.replace(PYTHON_TOKEN, (token, single?: string, double?: string) => {
    const body = (single ?? double)?.replace(/\\.|"/g, (part) =>
      part === '\\x' ? '\\u00' : (PYTHON_WORDS[part] ?? part),
    );
    return body === undefined ? (PYTHON_WORDS[token] as string) : `"${body}"`;
  });

let last: [text: string, value: unknown] = ['', ''];

/** The object or list that a text spells, else the value itself. Langfuse encodes some twice. */
export function unwrapped(value: unknown): unknown {
  if (typeof value !== 'string' || !/^\s*"?[{[]/.test(value)) return value;
  if (value === last[0]) return last[1];
  const parsed = parseExact(value) ?? (/^\s*[{[]+'/.test(value) ? parseExact(pythonToJson(value)) : undefined);
  last = [value, parsed === undefined ? value : unwrapped(parsed)];
  return last[1];
}

/** A table flattens `a: {b: 1}` to the column `a.b`. */
function gathered(holder: Fields, prefix: string): Fields | undefined {
  let group: Record<string, unknown> | undefined;
  for (const key in holder) {
    if (key.charCodeAt(prefix.length) === 0x2e && key.startsWith(prefix) && holder[key] != null)
      (group ??= {})[key.slice(prefix.length + 1)] = holder[key];
  }
  return group;
}

export const present = (value: unknown): unknown => (value === null || value === '' ? undefined : value);

export function lookUp(root: unknown, keys: readonly string[]): unknown {
  let value = root;
  for (const key of keys) {
    const holder = unwrapped(value);
    if (typeof holder !== 'object' || holder === null) return undefined;
    const own = (holder as Fields)[key] ?? (key === '*' ? Object.values(holder)[0] : undefined);
    value = (typeof own === 'function' ? undefined : own) ?? (isFields(holder) ? gathered(holder, key) : undefined);
  }
  return present(value);
}

const MAX_NESTING = 5;

/** Attributes come as an object, as `{key, value}` pairs, or as `key:value` tags. */
function asObject(source: unknown): unknown {
  if (!Array.isArray(source)) return source;
  if (typeof source[0] !== 'string') return attributesOf(source);
  return Object.fromEntries(texts(source).map((tag) => /^([^:]*):(.*)$/s.exec(tag)?.slice(1) ?? ['', '']));
}

/** Adds attributes by their dotted names. A name that is there already stays. */
export function flatten(source: unknown, into: Map<string, unknown>, prefix = '', depth = 0): void {
  const holder = depth === 0 ? asObject(unwrapped(source)) : source;
  if (!isFields(holder) || depth > MAX_NESTING) return;
  for (const key in holder) {
    const value = holder[key];
    const name = prefix + key;
    if (value == null) continue;
    if (present(into.get(name)) === undefined) into.set(name, value);
    if (typeof value === 'object') flatten(value, into, `${name}.`, depth + 1);
  }
}

/** Adds up the counts whose dotted names match. Undefined if there is none. */
export function sumOf(source: unknown, names: RegExp): number | undefined {
  const entries = new Map<string, unknown>();
  flatten(source, entries);
  const counts = [...entries].flatMap(([name, value]) =>
    names.test(name) ? (integer(typeof value === 'bigint' ? Number(value) : value) ?? []) : [],
  );
  return counts.length > 0 ? counts.reduce((sum, count) => sum + count) : undefined;
}
