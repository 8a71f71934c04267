// The `forward` exporter, which sends a workstation's events to a team server.
import { z } from 'zod';
import type { Forwarder } from '../../../core/plugin/exporter.js';
import { configuredPath } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import { readAuthority, readToken } from './credentials.js';
import { preferredFirst, serverError, serverName } from './servers.js';

const server = z.string().superRefine((text, context) => {
  const message = serverError(text);
  if (message) context.addIssue({ code: 'custom', message });
});

export const forwardExporter = definePlugin({
  kind: 'exporter',
  type: 'forward',
  description: 'Sends minimized events and skill versions to a team server, which reaches the same runs.',
  config: z.strictObject({
    servers: z.array(server).min(1, 'it is empty').describe('Their URLs. This machine picks one, and stays with it.'),
    token_file: z.string().min(1, 'it is empty').describe('A file that holds a token with the ingest role.'),
    ca_file: z.string().min(1, 'it is empty').optional().describe('The authority to trust, for a private one, as PEM.'),
    timeout_ms: z.int32().positive().default(30_000).describe('For each request.'),
  }),
  create: (config, services): Forwarder => ({
    servers: preferredFirst(config.servers.map(serverName), services.paths.state),
    async forward(to, sessions, signal, timeoutMs = Infinity) {
      const { post } = await import('./post.js');
      // Read for each request, so that a new token needs no restart.
      return post(to, sessions, {
        token: readToken(configuredPath(config.token_file, services)),
        ca: config.ca_file && readAuthority(configuredPath(config.ca_file, services)),
        env: services.host.env,
        timeoutMs: Math.min(config.timeout_ms, timeoutMs),
        signal,
      });
    },
  }),
});
