// Writes HTTP responses.
import type { RequestHandler, Response } from 'express';
import { type HttpResponse, errorResponse } from '../../core/plugin/http.js';

export function send(response: Response, { status, contentType, body }: HttpResponse): void {
  response.status(status);
  if ((status === 429 || status === 503) && !response.hasHeader('Retry-After')) response.set('Retry-After', '1');
  if (contentType !== undefined) response.setHeader('Content-Type', contentType);
  if (body instanceof Uint8Array || body === undefined) response.end(body);
  else response.json(body);
}

/** Answers every method of a route's path but its own. */
export function wrongMethod(route: { path: string; method: string }): RequestHandler {
  const method = route.method.toUpperCase();
  return (_, response) => send(response.set('Allow', method), errorResponse(405, `${route.path} takes ${method}.`));
}
