// Makes a format from a profile. The format reads both the profile's own records and OTLP's.
import type { Fields } from '../../../core/util/json.js';
import type { Format, ReadContext } from '../../../core/plugin/adapter.js';
import type { TelemetryRecord } from '../../../core/plugin/telemetry.js';
import { type ExportCounts, emptyCounts, readRecord } from './drafts.js';
import { TRACES } from './format.js';
import type { Profile, Shape } from './profile/compile.js';
import { View } from './profile/expressions.js';
import { loadProfile } from './profile/load.js';

/** A record that a profile found, with the shape that it fits. */
export type Shaped = { view: View; shape: Shape };

export function profileFormat(profile: Profile, counts: ExportCounts): Format<unknown> {
  const [span, log] = ['span', 'log'].map((signal) => profile.shapes.find(({ name }) => name === `otlp_${signal}`));
  const read = (value: Fields, shape: Shape | undefined, context: ReadContext<unknown>, counts: ExportCounts): void => {
    if (shape) readRecord(new View({ value, holder: undefined }, shape), shape, profile, context, counts);
  };
  return {
    ...TRACES,
    read(given, context) {
      const record = given as TelemetryRecord | Shaped;
      if ('view' in record) return readRecord(record.view, record.shape, profile, context, counts);
      read(record, record.signal === 'span' ? span : log, context, counts);
      // A span's events are log records by another name.
      for (const { name, time_ns, attributes } of record.events)
        read({ ...record, name, start_ns: time_ns, attributes }, log, context, emptyCounts());
    },
  };
}

let live: Format<unknown> | undefined;

export const liveTelemetryFormat = (): Format<unknown> =>
  (live ??= { ...profileFormat(loadProfile('otlp'), emptyCounts()), channel: 'otel' });
