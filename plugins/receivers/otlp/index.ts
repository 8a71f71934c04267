// The receiver of OTLP over HTTP.
import { z } from 'zod';
import type { HttpRoute } from '../../../core/plugin/http.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import type { Signal } from './records.js';
import { refusal } from './replies.js';

const route = (path: string, signal: Signal | undefined, clock: () => number): HttpRoute => ({
  method: 'post',
  path,
  handle: async (request, intake) => (await import('./handle.js')).handle(signal, request, intake, clock()),
  refusal,
});

export const otlpReceiver = definePlugin({
  kind: 'receiver',
  type: 'otlp',
  description: 'Takes OTLP traces and logs over HTTP, as protobuf or JSON. Metrics are accepted and dropped.',
  config: z.strictObject({}),
  create: (_, { clock }) => ({
    routes: [
      route('/v1/traces', 'span', clock),
      route('/v1/logs', 'log', clock),
      route('/v1/metrics', undefined, clock),
    ],
  }),
});
