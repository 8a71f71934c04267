// The routes for SQL queries, the views' schema and the recipes.
import { z } from 'zod';
import { DEFAULT_TIMEOUT_MS } from '../../../../core/store/read/user-sql.js';
import { csvText, rowObjects } from '../../../shared/sql-rows.js';
import { route } from '../route.js';

export const SQL_ROUTES = [
  route({
    name: 'run_sql',
    method: 'post',
    path: '/api/sql',
    summary: 'The rows of one SELECT, as `sri sql --json` gives them',
    role: 'viewer',
    request: z.strictObject({
      sql: z.string().trim().min(1, 'Give a query.'),
      format: z.enum(['objects', 'table', 'csv']).default('objects'),
      limit: z.int().min(1).max(100_000).default(10_000).describe('The most rows to give'),
      timeout_ms: z.int().min(1).max(DEFAULT_TIMEOUT_MS).default(DEFAULT_TIMEOUT_MS),
    }),
    headers: { 'X-Truncated': '`true` if there were more rows than the limit' },
    media: ['application/json', 'text/csv'],
    async handle({ format, ...query }, { ask, response }) {
      const result = await ask('sql', query);
      response.set('X-Truncated', String(result.truncated));
      if (format === 'csv') return void response.attachment('query.csv').send(await csvText(result));
      return format === 'table' ? { truncated: false, ...result } : rowObjects(result);
    },
  }),
  route({
    name: 'get_sql_schema',
    method: 'get',
    path: '/api/sql/schema',
    summary: 'The views and their columns',
    role: 'viewer',
    request: z.strictObject({}),
    handle: (asked, { ask }) => ask('schema', asked),
  }),
  route({
    name: 'list_sql_recipes',
    method: 'get',
    path: '/api/sql/recipes',
    summary: 'Ready-made queries, as `sri sql --recipes --json` gives them',
    role: 'viewer',
    request: z.strictObject({}),
    handle: (asked, { ask }) => ask('recipes', asked),
  }),
];
