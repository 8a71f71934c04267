// The `exported-runs` adapter, which reads what the `otlp` exporter sends.
import { z } from 'zod';
import { Rejection } from '../../../core/util/errors.js';
import { fields, integer } from '../../../core/util/json.js';
import type { Format } from '../../../core/plugin/adapter.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { EXPORT_FORMAT, EXPORT_MARK } from '../../../core/plugin/telemetry.js';
import { LAYOUT_VERSION, unpack } from './packing.js';

/** Only the packed evidence is read. The verdicts on the other spans are for people: the engine reaches its own. */
const EXPORTED_RUNS: Format<null> = {
  name: EXPORT_FORMAT,
  version: 1,
  agent: 'exported-runs',
  channel: 'otel',
  capabilities: { stages: [], exit_codes: false, turn_ends: false, blind_spots: [] },
  begin: () => null,
  recognises: (record) => fields(record.attributes)[EXPORT_MARK] !== undefined,
  read(record, { relay, unknown }) {
    const attributes = fields(record.attributes);
    if (integer(attributes[EXPORT_MARK]) !== LAYOUT_VERSION)
      throw new Rejection('it was exported by a newer release of sri');
    const session = unpack(attributes);
    if (session !== undefined) relay(session);
    else if (attributes['skill.runtime.evidence_omitted'] === true) unknown('run-without-evidence');
  },
};

export const exportedRunsAdapter = definePlugin({
  kind: 'adapter',
  type: 'exported-runs',
  description: "Reads the runs in another sri's OTLP export, and recomputes them from the evidence that it carries.",
  config: z.strictObject({}),
  create: () => ({ formats: [EXPORTED_RUNS] }),
});
