// OTLP records as adapters receive them, and the marks on the spans that sri exports.
import { type Fields, fields, instant, integer, text } from '../util/json.js';

/** Every span that sri exports has this attribute. Its value is the version of the layout. */
export const EXPORT_MARK = 'skill.runtime.export';
/** The only format that is given such a span. */
export const EXPORT_FORMAT = 'exported-runs';

/**
 * One span or log record of OTLP, whatever encoding it came in, as a format on the `otel` channel receives it.
 * Attributes are plain values by key. An integer too large for a number is a decimal string.
 */
export type TelemetryRecord = {
  signal: 'span' | 'log';
  /** A span's name. For a log record: its `eventName`, else its `event.name` attribute, else a body that is text. */
  name: string | undefined;
  /** Nanoseconds since 1970, in decimal. Undefined where the record says 0. */
  start_ns: string | undefined;
  end_ns: string | undefined;
  /** In lower-case hex. */
  trace_id: string | undefined;
  span_id: string | undefined;
  parent_span_id: string | undefined;
  status: 'unset' | 'ok' | 'error';
  attributes: Fields;
  resource: Fields;
  scope: string | undefined;
  events: { name: string | undefined; time_ns: string | undefined; attributes: Fields }[];
};

/** A log record's time in milliseconds. Agents write the time as an attribute, and some leave the record's own at 0. */
export const timeOfLog = (record: Fields): number | undefined =>
  instant(fields(record.attributes)['event.timestamp']) ?? integer(text(record.start_ns)?.slice(0, -6));
