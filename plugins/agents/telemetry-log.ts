import { type Fields, fields, instant, integer, text } from '../../core/util/json.js';

/** In milliseconds. Agents write the time as an attribute, and some leave the record's own at 0. */
export const timeOfLog = (record: Fields): number | undefined =>
  instant(fields(record.attributes)['event.timestamp']) ?? integer(text(record.start_ns)?.slice(0, -6));
