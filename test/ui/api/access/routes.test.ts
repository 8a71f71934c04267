// Walks the routes that express really has, so that one cannot be added without a rule.
import { expect, test } from 'vitest';
import { createToken, revokeToken } from '../../../../pipelines/team/tokens.js';
import { routesOf } from '../../../support/routes.js';
import { Sandbox } from '../../../support/sandbox.js';
import { teamService } from '../../../support/team.js';

/** Every route but the GETs of a viewer. */
const RULES = {
  'GET /api/health': 'public',
  'GET /sign-in': 'public',
  'POST /sign-in': 'public',
  'POST /sign-out': 'public',
  'GET /api/events/schema': 'any_token',
  'POST /api/events': 'ingest',
  'POST /api/forward': 'ingest',
  'POST /api/forget': 'admin',
  'POST /api/prune': 'admin',
  'POST /api/sql': 'viewer',
  'POST /v1/logs': 'ingest',
  'POST /v1/metrics': 'ingest',
  'POST /v1/traces': 'ingest',
};

const ADMITTED = {
  public: ['nobody', 'revoked cookie', 'ingest', 'viewer', 'admin', 'cookie'],
  any_token: ['ingest', 'viewer', 'admin', 'cookie'],
  ingest: ['ingest', 'admin'],
  viewer: ['viewer', 'admin', 'cookie'],
  admin: ['admin'],
};

const nameOf = ({ method, path }) => `${method} ${path}`;
const unruled = (app) =>
  routesOf(app.router)
    .filter(({ rule }) => !rule)
    .map(nameOf);

test('every route has a rule, and admits only those whom the rule names', async () => {
  const box = new Sandbox();
  const { app, open, signIn, tokens } = await teamService(box, { behindProxy: true });
  const { secret } = createToken(box.state, 'gone', 'admin');
  const bearer = (token) => ({ authorization: `Bearer ${token}` });
  const callers = {
    nobody: {},
    revoked: bearer(secret),
    'revoked cookie': await signIn(secret),
    ...Object.fromEntries(Object.entries(tokens).map(([role, token]) => [role, bearer(token)])),
  };
  revokeToken(box.state, 'gone');

  expect(unruled(app)).toEqual([]);
  const routes = routesOf(app.router);
  const special = routes.filter(({ method, rule }) => method !== 'GET' || rule !== 'viewer');
  expect(Object.fromEntries(special.map((route) => [nameOf(route), route.rule]))).toEqual(RULES);

  const others = ['/', '/index.html', '/assets/main.js', '/api/nothing', '/api/health/x'];
  for (const [at, route] of [...routes, ...others.map((path) => ({ method: 'GET', path, rule: 'viewer' }))].entries()) {
    // An admin's cookie must do no more than a viewer's.
    for (const [who, credentials] of Object.entries({ ...callers, cookie: await signIn(tokens.admin) })) {
      const response = await open(route.path.replace(/[:*]\w+/g, 'x').replace(/[{}]/g, ''), {
        method: route.method,
        headers: { ...credentials, 'x-forwarded-for': `192.0.2.${at}` },
        ...(nameOf(route) === 'POST /sign-in' && { form: { token: tokens.viewer } }),
      });
      const refusal = response.statusCode === 403 ? String(await response.toArray()) : '';
      response.destroy();
      const outcome = response.statusCode === 401 ? 'unknown' : refusal.includes('needs the role') ? 'refused' : 'in';
      const denied = /nobody|revoked/.test(who) ? 'unknown' : 'refused';
      expect
        .soft(outcome, `${nameOf(route)} as ${who}`)
        .toBe(ADMITTED[route.rule as string].includes(who) ? 'in' : denied);
    }
  }

  app.get('/api/added', (_, response) => void response.end());
  expect(unruled(app)).toEqual(['GET /api/added']);
});
