// The route for the service's settings.
import { z } from 'zod';
import { route } from '../route.js';

export const SETTINGS_ROUTES = [
  route({
    name: 'get_settings',
    method: 'get',
    path: '/api/settings',
    summary: 'The deployment, privacy and the current config, with secrets masked',
    role: 'viewer',
    request: z.strictObject({}),
    async handle(_, { ask, service, deployment: { mode, show_source } }) {
      const settings = await ask('settings', {});
      const started_at = new Date(service.startedAt).toISOString();
      // `sri demo` sets this for the service that it starts.
      const demo = service.runtime.host.env.SRI_DEMO === '1';
      return {
        ...settings,
        deployment: { mode, ...settings.deployment, started_at, scanning: service.scanning, demo },
        privacy: { show_source, ...settings.privacy },
      };
    },
  }),
];
