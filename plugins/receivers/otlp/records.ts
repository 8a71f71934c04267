// OTLP as plain records. Beside the spec's JSON it reads what real files hold: base64 ids, enum names,
// snake_case keys, and Tempo's `batches`.
import { type Fields, fields, isFields, list, text } from '../../../core/util/json.js';
import type { TelemetryRecord } from '../../../core/plugin/telemetry.js';

export const SIGNALS = ['span', 'log'] as const;
export type Signal = (typeof SIGNALS)[number];

/** The names of the three nested lists of a request. */
export const NESTING: Record<Signal, readonly [string[], string[], string[]]> = {
  span: [
    ['resourceSpans', 'resource_spans', 'batches'],
    ['scopeSpans', 'scope_spans', 'instrumentationLibrarySpans', 'instrumentation_library_spans'],
    ['spans'],
  ],
  log: [
    ['resourceLogs', 'resource_logs'],
    ['scopeLogs', 'scope_logs', 'instrumentationLibraryLogs', 'instrumentation_library_logs'],
    ['logRecords', 'log_records', 'logs'],
  ],
};

const MAX_DEPTH = 32;

/** `Number` throws on some objects. */
const numberOf = (value: unknown): number => (typeof value === 'object' ? Number.NaN : Number(value));

function exactInteger(value: unknown): unknown {
  const number = numberOf(value);
  return Number.isSafeInteger(number) ? number : value;
}

function plainValue(value: unknown, depth: number): unknown {
  if (!isFields(value)) return value;
  const string = value.stringValue ?? value.string_value;
  if (string != null || depth > MAX_DEPTH) return string;
  const integer = value.intValue ?? value.int_value;
  if (integer != null) return exactInteger(integer);
  const double = value.doubleValue ?? value.double_value;
  if (double != null) return numberOf(double);
  const array = value.arrayValue ?? value.array_value;
  if (array != null) return list(fields(array).values).map((item) => plainValue(item, depth + 1));
  const pairs = value.kvlistValue ?? value.kvlist_value;
  if (pairs != null) return attributesOf(fields(pairs).values, depth + 1);
  return value.boolValue ?? value.bool_value ?? value.bytesValue ?? value.bytes_value;
}

/** A list of `{key, value}` as an object. */
export function attributesOf(pairs: unknown, depth = 0): Fields {
  if (!Array.isArray(pairs)) return fields(pairs);
  const attributes: Record<string, unknown> = {};
  for (const pair of pairs) {
    const { key, value } = fields(pair);
    if (typeof key === 'string' && key !== '__proto__') attributes[key] = plainValue(value, depth);
  }
  return attributes;
}

/** Of 8 or 16 bytes, base64 always ends in `=`, so it cannot be taken for hex. Zeros mean no id. */
export function hexId(value: unknown): string | undefined {
  if (typeof value !== 'string') return undefined;
  const hex = value.endsWith('=') ? Buffer.from(value, 'base64').toString('hex') : value.toLowerCase();
  return /^(?!0+$)[\da-f]{1,32}$/.test(hex) ? hex : undefined;
}

function nanoseconds(value: unknown): string | undefined {
  // Some JavaScript exporters wrote a 64-bit number as its two halves.
  if (isFields(value))
    return nanoseconds(String((BigInt(numberOf(value.high) >>> 0) << 32n) + BigInt(numberOf(value.low) >>> 0)));
  if (typeof value === 'number') return value >= 1 && value < 1e20 ? BigInt(Math.floor(value)).toString() : undefined;
  return typeof value === 'string' && /^[1-9]\d{0,19}$/.test(value) ? value : undefined;
}

function statusOf(status: unknown): TelemetryRecord['status'] {
  const { code } = fields(status);
  if (typeof code !== 'string') return code === 2 ? 'error' : code === 1 ? 'ok' : 'unset';
  return /error$|^2$/i.test(code) ? 'error' : /ok$|^1$/i.test(code) ? 'ok' : 'unset';
}

export function recordOf(signal: Signal, raw: Fields, resource: Fields, scope: string | undefined): TelemetryRecord {
  const attributes = attributesOf(raw.attributes);
  const isSpan = signal === 'span';
  return {
    signal,
    name: isSpan
      ? text(raw.name)
      : (text(raw.eventName ?? raw.event_name) ?? text(attributes['event.name']) ?? text(plainValue(raw.body, 0))),
    start_ns: isSpan
      ? nanoseconds(raw.startTimeUnixNano ?? raw.start_time_unix_nano)
      : (nanoseconds(raw.timeUnixNano ?? raw.time_unix_nano) ??
        nanoseconds(raw.observedTimeUnixNano ?? raw.observed_time_unix_nano)),
    end_ns: nanoseconds(raw.endTimeUnixNano ?? raw.end_time_unix_nano),
    trace_id: hexId(raw.traceId ?? raw.trace_id),
    span_id: hexId(raw.spanId ?? raw.span_id),
    parent_span_id: hexId(raw.parentSpanId ?? raw.parent_span_id),
    status: statusOf(raw.status),
    attributes,
    resource,
    scope,
    events: list(raw.events)
      .filter(isFields)
      .map((event) => ({
        name: text(event.name),
        time_ns: nanoseconds(event.timeUnixNano ?? event.time_unix_nano),
        attributes: attributesOf(event.attributes),
      })),
  };
}

const below = (holder: unknown, names: readonly string[]): readonly unknown[] =>
  names.flatMap((name) => list(fields(holder)[name]));

/** The records of an export request, in order. An entry that is no object is undefined. */
export function* recordsOf(
  request: Fields,
  signals: readonly Signal[] = SIGNALS,
): Generator<TelemetryRecord | undefined> {
  for (const signal of signals) {
    const [resources, scopes, entries] = NESTING[signal];
    for (const group of below(request, resources)) {
      const resource = attributesOf(fields(fields(group).resource).attributes);
      for (const scoped of below(group, scopes).map(fields)) {
        const scope = text(
          fields(scoped.scope ?? scoped.instrumentationLibrary ?? scoped.instrumentation_library).name,
        );
        for (const raw of below(scoped, entries))
          yield isFields(raw) ? recordOf(signal, raw, resource, scope) : undefined;
      }
    }
  }
}

export const countRecords = (request: Fields, signal: Signal): number =>
  NESTING[signal].reduce<readonly unknown[]>(
    (holders, names) => holders.flatMap((each) => below(each, names)),
    [request],
  ).length;

export const isWellFormed = (record: TelemetryRecord | undefined): boolean =>
  record?.signal === 'span'
    ? record.trace_id?.length === 32 && record.span_id?.length === 16
    : record?.start_ns !== undefined || record?.name !== undefined;
