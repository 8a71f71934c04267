// A team service on loopback, with real TLS and a token of each role.
import { execFileSync } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import path from 'node:path';
import { onTestFinished } from 'vitest';
import { tryOpenRuntime } from '../../pipelines/runtime/open.js';
import { localClient } from '../../pipelines/operations/index.js';
import { Service } from '../../pipelines/service/service.js';
import { createToken } from '../../pipelines/team/tokens.js';
import { listen } from '../../ui/api/server.js';

/** A self-signed one for 127.0.0.1. `flags` are those of `sri serve`. */
export function makeCertificate(box, name = 'server') {
  const [tlsCert, tlsKey] = ['crt', 'key'].map((end) => path.join(box.home, `${name}.${end}`));
  const request = 'req -x509 -nodes -days 2 -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=sri';
  const names = ['-addext', 'subjectAltName=IP:127.0.0.1,DNS:localhost'];
  execFileSync('openssl', [...request.split(' '), ...names, '-out', tlsCert, '-keyout', tlsKey], { stdio: 'pipe' });
  return {
    tlsCert,
    tlsKey,
    ca: fs.readFileSync(tlsCert),
    flags: ['--remote', '--tls-cert', tlsCert, '--tls-key', tlsKey],
  };
}

type Options = { method?: string; token?: string; headers?: object; json?: unknown; form?: Record<string, string> };

/** `open` resolves at the headers, and `call` at the end of the body. */
export function clientOf(url, ca?) {
  async function open(route, { method, token, headers, json, form }: Options = {}): Promise<http.IncomingMessage> {
    const body = form ? String(new URLSearchParams(form)) : JSON.stringify(json);
    const request = (ca ? https : http).request(url + route, {
      ca,
      servername: 'localhost',
      agent: false,
      method: method ?? (body ? 'POST' : 'GET'),
      headers: {
        ...(body && { 'content-type': form ? 'application/x-www-form-urlencoded' : 'application/json' }),
        ...(token && { authorization: `Bearer ${token}` }),
        ...headers,
      },
    });
    request.on('error', () => {}).end(body);
    return (await once(request, 'response'))[0].on('error', () => {});
  }
  async function call(route, options?: Options) {
    const response = await open(route, options);
    const text = Buffer.concat(await response.toArray()).toString();
    const body = text && response.headers['content-type']?.includes('json') ? JSON.parse(text) : undefined;
    return { status: response.statusCode, headers: response.headers, text, body };
  }
  /** Resolves to the header that a browser would then send. */
  async function signIn(token) {
    const { headers } = await call('/sign-in', { form: { token } });
    return { cookie: headers['set-cookie']?.[0].split(';')[0] ?? '' };
  }
  return { open, call, signIn };
}

/** Runs in this process until the test ends. Each token is named after its role. */
export async function teamService(
  box,
  { behindProxy = false, sqlMemory = 1024, ...options }: Record<string, unknown> = {},
) {
  const warnings: string[] = [];
  const log = { info: () => {}, warn: (message) => void warnings.push(message) };
  const [ingest, viewer, admin] = (['ingest', 'viewer', 'admin'] as const).map(
    (role) => createToken(box.state, role, role).secret,
  );
  const tls = behindProxy ? undefined : makeCertificate(box);
  const runtime = await tryOpenRuntime({ host: box.host, log, ...options });
  if (!runtime) throw new Error('another process owns the store');
  const service = new Service(runtime);
  const placement = {
    remote: true,
    port: 0,
    sqlMemory: Number(sqlMemory),
    behindProxy: !tls,
    tlsCert: tls?.tlsCert,
    tlsKey: tls?.tlsKey,
  };
  const server = await listen(service, { placement, state: box.state, isReady: () => true });
  onTestFinished(async () => {
    await Promise.all([server.close(), service.stop()]);
    await runtime.store.close();
  });
  await service.start();
  await service.firstScan;
  const { url, app } = server;
  return {
    ...clientOf(url, tls?.ca),
    url,
    app,
    tls,
    tokens: { ingest, viewer, admin },
    runtime,
    ask: localClient(runtime),
    warnings,
  };
}
