// Serves the table of routes: validates each request, calls its handler and reports errors.
import { setMaxListeners } from 'node:events';
import express, { type Request, type RequestHandler, type Response, Router } from 'express';
import type { z } from 'zod';
import { NotFound, UserError, messageOf } from '../../../core/util/errors.js';
import { isFields } from '../../../core/util/json.js';
import { type HttpResponse, errorResponse } from '../../../core/plugin/http.js';
import type { IsolatedSql } from '../../../pipelines/team/isolated-sql/isolated-sql.js';
import { type Client, type RequestOf, localClient } from '../../../pipelines/operations/index.js';
import type { Service } from '../../../pipelines/service/service.js';
import type { Gate } from '../access/gate.js';
import { send, wrongMethod } from '../send.js';
import { type Deployment, HttpError, type RestRoute } from './route.js';
import { ROUTES } from './routes.js';

export interface RestOptions extends Pick<Gate, 'guard'> {
  /** A team's service reads no line from its disk for a caller. */
  remote: boolean;
  /** Runs remote callers' SQL in a separate process. */
  isolatedSql?: IsolatedSql;
}

const HEADERS = {
  'Cache-Control': 'no-store',
  'X-Content-Type-Options': 'nosniff',
  'Cross-Origin-Resource-Policy': 'same-origin',
};

const readJson = express.json({ limit: '1mb' });

const bodyOf = (request: Request, response: Response): Promise<object> =>
  new Promise((resolve, reject) => {
    if (!request.is('application/json')) throw new HttpError(415, 'Send Content-Type: application/json.');
    readJson(request, response, (error?: unknown) => {
      if ((error as { status?: number } | undefined)?.status === 413)
        reject(new HttpError(413, 'The body is over 1 MiB.'));
      else if (error || !isFields(request.body)) reject(new UserError('The body is not a JSON object.'));
      else resolve(request.body);
    });
  });

/** A form sends its empty fields too. */
const queryOf = ({ query }: Request): object =>
  Object.fromEntries(Object.entries(query).filter(([, value]) => value !== ''));

function parse(schema: z.ZodObject, given: object): Record<string, unknown> {
  const parsed = schema.safeParse(given);
  if (parsed.success) return parsed.data;
  const problems = parsed.error.issues.map(({ path, message }) => [...path.slice(0, 1), message].join(': '));
  throw new UserError(problems.join('\n'), `It takes: ${Object.keys(schema.shape).join(', ') || 'no parameters'}.`);
}

function failure(error: unknown): HttpResponse | undefined {
  if (error instanceof HttpError) return errorResponse(error.status, error.message);
  if (!(error instanceof UserError)) return undefined;
  return errorResponse(error instanceof NotFound ? 404 : 400, error.message, error.nextStep);
}

function handlerOf(
  route: RestRoute,
  service: Service,
  deployment: Deployment,
  isolatedSql?: IsolatedSql,
): RequestHandler {
  return async (request, response) => {
    const gone = new AbortController();
    const { signal } = gone;
    response.set(HEADERS).once('close', () => gone.abort());
    service.signal.addEventListener('abort', () => gone.abort(), { signal });
    if (response.closed || service.signal.aborted) gone.abort();
    const ask: Client = (name, asked) =>
      name === 'sql' && isolatedSql
        ? (isolatedSql.run(asked as RequestOf<'sql'>, signal) as Promise<never>)
        : localClient(service.runtime)(name, asked, { signal, allowStale: true });
    try {
      const given = route.method === 'get' ? queryOf(request) : await bodyOf(request, response);
      const asked = parse(route.request, { ...given, ...request.params });
      const answer = await route.handle(asked, { ask, service, deployment, request, response, signal });
      if (answer !== undefined) response.json(answer);
    } catch (error) {
      const known = failure(error);
      if (!known && !signal.aborted) service.runtime.log.warn(`${route.path} failed: ${messageOf(error)}`);
      if (response.headersSent) response.destroy();
      else send(response, known ?? errorResponse(500, 'The request failed.', "The service's log has the cause."));
    }
  };
}

export function restApi(service: Service, { remote, guard, isolatedSql }: RestOptions): Router {
  const deployment: Deployment = { mode: remote ? 'team' : 'workstation', show_source: !remote };
  // Each request under way listens for the service's end.
  setMaxListeners(0, service.signal);
  const router = Router();
  for (const route of ROUTES) {
    router[route.method](route.path, guard(route.role), handlerOf(route, service, deployment, isolatedSql));
    router.all(route.path, wrongMethod(route));
  }
  return router;
}
