// Parses an export's times into nanoseconds since 1970.
import { Rejection } from '../../../core/util/errors.js';
import { Measure, type View, wordOf } from './profile/expressions.js';

const ISO = /^(\d{4}-\d\d-\d\d)[T ](\d\d:\d\d:\d\d)(?:[.,](\d+))? ?(?:(Z|UTC)|([+-]\d\d):?(\d\d)?)?$/i;
const DIGITS = { s: 9, ms: 6, us: 3, ns: 0 };

function fromIso(text: string, zone: string): bigint | undefined {
  const [, date, clock, fraction = '', utc, hours, minutes = '00'] = ISO.exec(text) ?? [];
  const time = Date.parse(`${date}T${clock}${utc ? 'Z' : hours ? `${hours}:${minutes}` : zone}`);
  return date && time >= 0 ? BigInt(time) * 1_000_000n + BigInt(fraction.padEnd(9, '0').slice(0, 9)) : undefined;
}

/** Since 1973, a time's number of digits tells its unit. */
const unitOf = (digits: number): Measure['unit'] | undefined =>
  digits >= 18 ? 'ns' : digits >= 15 ? 'us' : digits >= 12 ? 'ms' : digits >= 9 ? 's' : undefined;

function fromNumber(text: string, given: Measure['unit'] | undefined): bigint | undefined {
  const [, whole, fraction = ''] = /^(\d{1,20})(?:\.(\d+))?$/.exec(text) ?? [];
  const unit = whole === undefined ? undefined : (given ?? unitOf(whole.length));
  return unit && BigInt(whole + fraction.padEnd(DIGITS[unit], '0').slice(0, DIGITS[unit]));
}

/** A time that is there but cannot be read rejects its record: 01/02/2026 could be either of two days. */
export function timeOf(view: View, field: 'start' | 'end', zone: string): bigint | undefined {
  const value = view.get(field);
  const text = wordOf(value instanceof Measure ? value.amount : value).trim();
  if (value === undefined || text === '0' || text === 'NaT') return undefined;
  const time = fromNumber(text, value instanceof Measure ? value.unit : undefined) ?? fromIso(text, zone);
  if (time !== undefined) return time;
  throw new Rejection(`its ${field} time is neither like 2026-01-31T09:30:00Z nor a count since 1970`);
}

export function durationOf(view: View): bigint | undefined {
  const value = view.get('duration');
  return value instanceof Measure ? fromNumber(wordOf(value.amount), value.unit) : fromNumber(wordOf(value), 'ms');
}
