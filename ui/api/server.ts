// The service's HTTP server: receivers, the REST API, metrics and the web app.
import { once } from 'node:events';
import http from 'node:http';
import https from 'node:https';
import { type AddressInfo, isIPv6 } from 'node:net';
import express, { type ErrorRequestHandler, type Express } from 'express';
import { UserError, causeOf, codeOf, messageOf } from '../../core/util/errors.js';
import { errorResponse } from '../../core/plugin/http.js';
import { IsolatedSql } from '../../pipelines/team/isolated-sql/isolated-sql.js';
import { packageVersion } from '../../core/util/package-files.js';
import type { Service } from '../../pipelines/service/service.js';
import { type Gate, callerOf } from './access/gate.js';
import { DEFAULT_HOST, type Placement, certificateOf } from './access/placement.js';
import { TeamGate } from './access/team-gate.js';
import { workstationGate } from './access/workstation-gate.js';
import { DEFAULT_PORT } from './control-protocol.js';
import { ingestHandlers } from './ingest.js';
import { createMetrics } from './metrics.js';
import { restApi } from './rest/router.js';
import { send, wrongMethod } from './send.js';
import { webApp } from './web-app.js';

const DRAIN_MS = 3000;

const LISTEN_FAULTS: Record<string, string> = {
  EADDRINUSE: 'another program is using it',
  EADDRNOTAVAIL: 'this machine has no such address',
};

export interface ServerOptions {
  /** One that `checkPlacement` has passed. */
  placement: Placement;
  state: string;
  isReady(this: void): boolean;
}

export interface HttpServer {
  url: string;
  app: Express;
  /** Lets the requests under way finish, for a while. */
  close(): Promise<void>;
}

function addReceivers(app: Express, service: Service, { guard }: Gate): void {
  const handler = ingestHandlers(service.runtime.log);
  const { routes } = service;
  for (const { route, intakeOf } of routes)
    app[route.method](
      route.path,
      guard(route.method === 'post' ? 'ingest' : 'any_token'),
      handler({ route, intakeOf }),
    );
  for (const { route } of routes) app.all(route.path, wrongMethod(route));
}

function createApp(
  service: Service,
  gate: Gate,
  { placement, state, isReady }: ServerOptions,
  isolatedSql?: IsolatedSql,
): Express {
  const { guard } = gate;
  // Only the last address in X-Forwarded-For is the proxy's own word.
  const app = express()
    .disable('x-powered-by')
    .set('trust proxy', placement.behindProxy ? 1 : false);
  const paths = service.routes.map(({ route }) => route.path);
  const metrics = createMetrics(service.runtime, state, paths);
  app.use(metrics.observe, gate.entrance);
  app.get('/api/health', guard('public'), (_, response) => {
    if (!isReady()) return send(response, errorResponse(503, 'The service is starting.'));
    const bare = placement.remote && !callerOf(response);
    const body = { status: 'ok', ...(!bare && { version: packageVersion(), scanning: service.scanning }) };
    send(response, { status: 200, body });
  });
  // These two hold for all that follows them, whether or not it has a guard of its own.
  app.use(guard('any_token'));
  addReceivers(app, service, gate);
  app.use(guard('viewer'));
  app.get('/metrics', guard('viewer'), metrics.serve);
  app.use(restApi(service, { remote: placement.remote === true, guard, isolatedSql }));
  app.use(webApp());
  app.use((_, response) => send(response, errorResponse(404, 'There is no such route.')));
  app.use(((error, _request, response, _next) => {
    if ((error as { status?: number }).status) return send(response, errorResponse(400, 'The request is malformed.'));
    service.runtime.log.warn(`a request failed: ${messageOf(error)}`);
    send(response, errorResponse(500, 'The request failed.'));
  }) satisfies ErrorRequestHandler);
  return app;
}

async function drain(server: http.Server): Promise<void> {
  const impatience = setTimeout(() => server.closeAllConnections(), DRAIN_MS);
  await new Promise((resolve) => server.close(resolve));
  clearTimeout(impatience);
}

export async function listen(service: Service, options: ServerOptions): Promise<HttpServer> {
  const { host = DEFAULT_HOST, port = DEFAULT_PORT, remote, sqlMemory } = options.placement;
  const certificate = certificateOf(options.placement);
  const gate = remote ? new TeamGate(options.state, service.runtime.log) : workstationGate;
  const isolatedSql = remote ? new IsolatedSql(service.runtime, service.signal, sqlMemory) : undefined;
  const app = createApp(service, gate, options, isolatedSql);
  const server = certificate ? https.createServer(certificate, app) : http.createServer(app);
  const name = isIPv6(host) ? `[${host}]` : host;
  try {
    await once(server.listen(port, host), 'listening');
  } catch (error) {
    gate.close();
    const cause = LISTEN_FAULTS[codeOf(error) ?? ''] ?? causeOf(error);
    throw new UserError(`Cannot listen on ${name}:${port}: ${cause}.`, 'Choose another with --port or --host.');
  }
  const url = `${certificate ? 'https' : 'http'}://${name}:${(server.address() as AddressInfo).port}`;
  const close = async (): Promise<void> => {
    await drain(server);
    gate.close();
    await isolatedSql?.discard();
  };
  return { url, app, close };
}
