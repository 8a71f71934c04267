// The gate of a workstation, which has no tokens: anyone on the machine may call every route.
import type { RequestHandler } from 'express';
import { errorResponse } from '../../../core/plugin/http.js';
import { send } from '../send.js';
import type { Gate } from './gate.js';
import { isLoopback } from './placement.js';

/** Any web page can make a browser call loopback. Its request then carries that page's name as Host or as Origin. */
const localOnly: RequestHandler = (request, response, next) => {
  const { host = '', origin, forwarded, 'x-forwarded-for': forwardedFor } = request.headers;
  const refuse = (message: string): void => send(response, errorResponse(403, message));
  if (!isLoopback(host.replace(/:\d{1,5}$/, ''))) return refuse('The Host header must be a loopback address.');
  if (origin !== undefined && origin !== `http://${host}`) return refuse('Requests from other origins are refused.');
  if (forwarded !== undefined || forwardedFor !== undefined)
    return refuse('Behind a proxy, the service must run with --remote --behind-proxy.');
  return next();
};

export const workstationGate: Gate = {
  entrance: localOnly,
  guard: () => (_request, _response, next) => next(),
  close: () => undefined,
};
