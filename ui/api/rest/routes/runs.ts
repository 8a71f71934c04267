// The routes for runs and sessions.
import { z } from 'zod';
import { SORT_KEYS } from '../../../../core/store/read/run-pages.js';
import { RUN_FILTER, word } from '../parameters.js';
import { route } from '../route.js';

export const RUN_ROUTES = [
  route({
    name: 'list_runs',
    method: 'get',
    path: '/api/runs',
    summary: 'A page of runs, as `sri runs --json` gives them',
    role: 'viewer',
    request: z.strictObject({
      ...RUN_FILTER,
      sort: z.enum(SORT_KEYS).default('started_at'),
      order: z.enum(['asc', 'desc']).optional().describe('Descending for the start and the duration, unless given'),
      limit: z.coerce.number().int().min(1).max(1000).default(50),
      cursor: z.string().optional().describe('From the Link header of the page before'),
    }),
    headers: { Link: 'The next page, unless this is the last', 'X-Total-Count': 'The runs on all pages' },
    async handle({ verdict, order, ...rest }, { ask, request, response }) {
      const usual = rest.sort === 'started_at' || rest.sort === 'duration_ms' ? 'desc' : 'asc';
      const page = await ask('run_page', { ...rest, verdicts: verdict, order: order ?? usual });
      response.set('X-Total-Count', String(page.total));
      if (page.next_cursor !== null) {
        const next = new URL(request.originalUrl, 'http://localhost').searchParams;
        next.set('cursor', page.next_cursor);
        response.links({ next: `/api/runs?${next.toString()}` });
      }
      return page.runs;
    },
  }),
  route({
    name: 'get_run',
    method: 'get',
    path: '/api/runs/:id',
    summary: 'One run with its timeline and sources, as `sri show --json` gives it',
    role: 'viewer',
    request: z.strictObject({ id: word.describe('The start of the id is enough') }),
    handle: (asked, { ask }) => ask('run', asked),
  }),
  route({
    name: 'get_run_skill_text',
    method: 'get',
    path: '/api/runs/:id/skill-text',
    summary: 'The SKILL.md that a run was checked against, read again and redacted',
    role: 'viewer',
    request: z.strictObject({ id: word }),
    handle: (asked, { ask, deployment }) => ask('run_text', { ...asked, without_text: !deployment.show_source }),
  }),
  route({
    name: 'get_session',
    method: 'get',
    path: '/api/sessions/:id',
    summary: 'One session with its runs, oldest first',
    role: 'viewer',
    request: z.strictObject({ id: word, agent: word.optional().describe('Needed only if two agents use the id') }),
    handle: (asked, { ask }) => ask('session', asked),
  }),
];
