// The routes for one event and its source line.
import { z } from 'zod';
import { word } from '../parameters.js';
import { HttpError, route } from '../route.js';

const SWITCHED_OFF = '"Show source" is switched off on this service.';

export const EVIDENCE_ROUTES = [
  route({
    name: 'get_event',
    method: 'get',
    path: '/api/events/:id',
    summary: 'One minimized event with its provenance, and its links to runs',
    role: 'viewer',
    request: z.strictObject({ id: word }),
    async handle(asked, { ask, deployment }) {
      const event = await ask('event', asked);
      return deployment.show_source ? event : { ...event, source_unavailable: SWITCHED_OFF };
    },
  }),
  route({
    name: 'get_event_source',
    method: 'get',
    path: '/api/events/:id/source',
    summary: 'The line that an event was read from, read again and redacted',
    role: 'viewer',
    request: z.strictObject({ id: word }),
    handle(asked, { ask, deployment }) {
      if (!deployment.show_source) throw new HttpError(403, SWITCHED_OFF);
      return ask('event_source', asked);
    },
  }),
];
