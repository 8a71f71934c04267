// Readers for records that we do not control: a field of the wrong type reads as absent.
import { parseJson } from './json-limits.js';

export type Json = string | number | boolean | null | undefined | Json[] | { [key: string]: Json };
export type Fields = Readonly<Record<string, unknown>>;

const NO_FIELDS: Fields = Object.freeze({});

/** Whether a value is an object, and not a list or null. */
export const isFields = (value: unknown): value is Fields =>
  typeof value === 'object' && value !== null && !Array.isArray(value);

/**
 * The value if it is an object, else an empty one.
 *
 * @example
 * fields(fields(record.message).usage).input_tokens; // never throws
 */
export const fields = (value: unknown): Fields => (isFields(value) ? value : NO_FIELDS);

/**
 * The value if it is a list, else an empty one.
 *
 * @example
 * for (const block of list(record.content).map(fields)) console.log(block.type);
 */
export const list = (value: unknown): readonly unknown[] => (Array.isArray(value) ? value : []);

/**
 * The value if it is a string with something in it.
 *
 * @example
 * text(record.cwd) ?? state.cwd;
 */
export const text = (value: unknown): string | undefined =>
  typeof value === 'string' && value !== '' ? value : undefined;

/** The strings in a list. Any other value gives an empty list. */
export const texts = (value: unknown): string[] => list(value).filter((item) => typeof item === 'string');

/**
 * A whole number, also from a string, as telemetry often writes them.
 *
 * @example
 * integer('3'); // 3
 */
export function integer(value: unknown): number | undefined {
  const number = typeof value === 'string' && value !== '' ? Number(value) : value;
  return Number.isSafeInteger(number) ? (number as number) : undefined;
}

/**
 * Milliseconds since 1970, from an ISO 8601 date and time.
 *
 * @example
 * instant('1970-01-01T00:00:01Z'); // 1000
 */
export function instant(value: unknown): number | undefined {
  const time = typeof value === 'string' && /^\d{4}-/.test(value) ? Date.parse(value) : Number.NaN;
  return Number.isNaN(time) ? undefined : time;
}

/**
 * An object that may have been written as a JSON string, as tool arguments often are.
 *
 * @example
 * embedded('{"path":"a.md"}').path; // 'a.md'
 */
export function embedded(value: unknown): Fields {
  if (typeof value !== 'string') return fields(value);
  return value.startsWith('{') ? fields(parseJson(value)) : NO_FIELDS;
}
