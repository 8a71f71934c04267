// The `events` adapter, for records sent to `POST /api/events`.
import { z } from 'zod';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { envelopeFormat } from './format.js';

export const eventsAdapter = definePlugin({
  kind: 'adapter',
  type: 'events',
  description: "Reads sri's own event envelope, which any program can send.",
  config: z.strictObject({}),
  create: () => ({ formats: [envelopeFormat] }),
});
