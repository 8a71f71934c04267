// The `forwarded` adapter, which reads what the `forward` exporter sends.
import { z } from 'zod';
import type { Format } from '../../../core/plugin/adapter.js';
import { definePlugin } from '../../../core/plugin/plugin.js';

export const FORWARD_PATH = '/api/forward';
/** The version of the request's body, which is `{ version, parcels }`. */
export const FORWARD_VERSION = 1;

/** Each record is one forwarded session. */
export const forwardedFormat: Format<null> = {
  name: 'forwarded',
  version: 1,
  agent: 'forwarded',
  channel: 'api',
  mirrors: true,
  capabilities: { stages: [], exit_codes: false, turn_ends: false, blind_spots: [] },
  begin: () => null,
  recognises: () => false,
  read: (record, { relay }) => relay(record),
};

export const forwardedAdapter = definePlugin({
  kind: 'adapter',
  type: 'forwarded',
  description: 'Reads the minimized events and skill versions that workstations forward.',
  config: z.strictObject({}),
  create: () => ({ formats: [forwardedFormat] }),
});
