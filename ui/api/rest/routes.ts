// The table of routes. The router, the access checks and the OpenAPI document are all made from it.
import { z } from 'zod';
import type { Fields } from '../../../core/util/json.js';
import { openApiDocument } from './openapi.js';
import { route } from './route.js';
import { ANALYSIS_ROUTES } from './routes/analysis.js';
import { COMPONENT_ROUTES } from './routes/components.js';
import { EVIDENCE_ROUTES } from './routes/evidence.js';
import { EXPERIMENT_ROUTES } from './routes/experiments.js';
import { REMOVAL_ROUTES } from './routes/removal.js';
import { RUN_ROUTES } from './routes/runs.js';
import { SETTINGS_ROUTES } from './routes/settings.js';
import { SKILL_ROUTES } from './routes/skills.js';
import { SQL_ROUTES } from './routes/sql.js';
import { STREAM_ROUTE } from './routes/stream.js';

export const ROUTES = [
  ...RUN_ROUTES,
  ...EVIDENCE_ROUTES,
  ...SKILL_ROUTES,
  ...ANALYSIS_ROUTES,
  ...EXPERIMENT_ROUTES,
  ...SQL_ROUTES,
  ...COMPONENT_ROUTES,
  ...SETTINGS_ROUTES,
  ...REMOVAL_ROUTES,
  STREAM_ROUTE,
  route({
    name: 'get_openapi',
    method: 'get',
    path: '/api/openapi.json',
    summary: 'This API as an OpenAPI 3.1 document',
    role: 'viewer',
    request: z.strictObject({}),
    handle: async (): Promise<Fields> => openApiDocument(ROUTES),
  }),
];
