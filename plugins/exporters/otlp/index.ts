// The `otlp` exporter, which sends runs as traces.
import { z } from 'zod';
import type { Exporter } from '../../../core/plugin/exporter.js';
import type { Host } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { httpUrl, tracesUrl } from './endpoint.js';

const config = z.strictObject({
  endpoint: z
    .string()
    .refine(httpUrl, 'it is not an http or https URL')
    .optional()
    .describe('The base URL, or the whole one. By default, OTEL_EXPORTER_OTLP_ENDPOINT.'),
  headers: z
    .record(z.string(), z.string())
    .default({})
    .meta({ secret: true })
    .describe('Sent with each request, on top of OTEL_EXPORTER_OTLP_HEADERS.'),
  compression: z.enum(['none', 'gzip']).optional().describe('By default, OTEL_EXPORTER_OTLP_COMPRESSION, or none.'),
  timeout_ms: z
    .int()
    .positive()
    .optional()
    .describe('For each request. By default, OTEL_EXPORTER_OTLP_TIMEOUT, or 10000.'),
  evidence: z
    .boolean()
    .default(true)
    .describe('Add the packed evidence from which another sri can recompute each run.'),
});

export type OtlpOptions = z.output<typeof config>;

/** The SDK is loaded only once there is a run to send. */
export function createOtlpExporter(options: OtlpOptions, { env }: Host): Exporter {
  const url = tracesUrl(options.endpoint, env);
  let sender: Promise<Exporter> | undefined;
  return {
    wantsEvidence: options.evidence,
    async export(runs, signal, context) {
      sender ??= import('./sender.js').then(({ otlpSender }) => otlpSender(url, options, env));
      return (await sender).export(runs, signal, context);
    },
  };
}

export const otlpExporter = definePlugin({
  kind: 'exporter',
  type: 'otlp',
  description: 'Sends each finished run as a trace, in OTLP over HTTP.',
  config,
  create: (options, { host }) => createOtlpExporter(options, host),
});
