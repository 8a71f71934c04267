// Replies that are cut off, too large or refusals, and proxies. Every server here is on loopback.
import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import https from 'node:https';
import net from 'node:net';
import { gzipSync } from 'node:zlib';
import { expect, onTestFinished, test } from 'vitest';
import { post } from '../../../../plugins/exporters/otlp/transport.js';
import { proxyFor } from '../../../../plugins/exporters/proxy.js';
import { PROTOBUF, refusal, success } from '../../../../plugins/receivers/otlp/replies.js';
import { withRuntime } from '../../../support/in-process.js';
import { answer, backend, exportTo, importEvents, runEvents } from '../../../support/otlp-backend.js';
import { Sandbox } from '../../../support/sandbox.js';
import { makeCertificate } from '../../../support/team.js';

const send = (url, env = {}, timeoutMs = 20_000) =>
  post([], { url: new URL(url), env, headers: {}, timeoutMs, signal: new AbortController().signal });
const bytesOf = ({ body }: { body?: unknown }) => Buffer.from(body instanceof Uint8Array ? body : JSON.stringify(body));

async function listening(server) {
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  return server.address().port;
}

test.each([PROTOBUF, 'application/json'])('a reply in %s that is cut off anywhere is no success', async (type) => {
  const whole = bytesOf(success(type, { field: 'rejectedSpans', rejected: 2, message: 'too old' }));
  const sink = await backend();
  for (let length = 1; length < whole.length; length++) {
    sink.otherwise = answer(200, { 'content-type': type }, whole.subarray(0, length));
    await expect(send(sink.url), String(length)).rejects.toMatchObject({ kind: 'retryable' });
  }
  sink.otherwise = (response) => {
    response.writeHead(200, { 'content-type': type, 'content-length': whole.length }).flushHeaders();
    response.socket.end();
  };
  await expect(send(sink.url)).rejects.toMatchObject({ kind: 'retryable' });
});

test.each([
  [PROTOBUF, '{"partialSuccess":null}'],
  ['text/plain', 'OK'],
  ['application/json', '\n'],
])("a backend's own body in %s is a success", async (type, body) => {
  expect(await send((await backend(answer(200, { 'content-type': type }, body))).url)).toEqual({ rejected: 0 });
});

test('a reply of more than 4 MiB is a failure, also when it is compressed', async () => {
  const large = Buffer.alloc(5 << 20);
  for (const step of [answer(200, {}, large), answer(200, { 'content-encoding': 'gzip' }, gzipSync(large))])
    await expect(send((await backend(step)).url)).rejects.toMatchObject({
      kind: 'permanent',
      message: expect.stringContaining('too large'),
    });
});

test("a refusal's reason is shown without credentials, and is not stored", async () => {
  const [box, reason] = [new Sandbox(), 'span too old\nfor HUSH-HEADER at HUSH-QUERY'];
  const replies = [
    [PROTOBUF, bytesOf(refusal(400, reason, PROTOBUF))],
    ['application/json', bytesOf(refusal(400, reason, undefined))],
    ['application/json', JSON.stringify({ detail: reason })],
    ['text/plain', reason],
  ];
  await withRuntime(box, async ({ ask }) => {
    await importEvents(box, ask, runEvents('a'));
    for (const [type, body] of replies) {
      const sink = await backend(answer(400, { 'content-type': type }, body));
      const { result } = await exportTo(ask, `${sink.url}?key=HUSH-QUERY`, { headers: { 'x-key': 'HUSH-HEADER' } });
      expect(result.error).toMatch(/400 Bad Request\. It said: span too old for \*{3} at \*{3}$/);
    }
  });
  expect(await box.placesHolding('span too old')).toEqual([]);
});

test("HTTPS goes through a tunnel, with the proxy's credentials, unless NO_PROXY names the host", async () => {
  const { tlsCert, tlsKey, ca } = makeCertificate(new Sandbox());
  const port = await listening(
    https.createServer({ cert: ca, key: fs.readFileSync(tlsKey) }, (_, reply) => reply.end()),
  );
  const tunnels: unknown[] = [];
  const proxy = http.createServer().on('connect', ({ url, headers }, socket) => {
    socket.on('error', () => undefined);
    const login = atob(headers['proxy-authorization']?.slice('Basic '.length) ?? '');
    if (login === 'silent:') return void socket.resume().on('end', () => socket.destroy());
    if (login !== 'me:p@ss') return void socket.end('HTTP/1.1 407 No\r\ncontent-length: 0\r\n\r\n');
    tunnels.push(url);
    socket.write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(net.connect(port, '127.0.0.1').on('error', () => undefined)).pipe(socket);
  });
  const [url, address] = [`https://localhost:${port}`, `127.0.0.1:${await listening(proxy)}`];
  const env = { OTEL_EXPORTER_OTLP_CERTIFICATE: tlsCert, HTTPS_PROXY: `http://me:p%40ss@${address}` };
  await send(url, env);
  await send(`https://127.0.0.1:${port}`, env);
  await send(`https://127.0.0.1:${port}`, { ...env, NO_PROXY: 'a.test, 127.0.0.1' });
  expect(tunnels).toEqual([`localhost:${port}`, `127.0.0.1:${port}`]);
  await expect(send(url, { HTTPS_PROXY: env.HTTPS_PROXY })).rejects.toThrow('not trusted');
  await expect(send(url, { HTTPS_PROXY: address })).rejects.toThrow(`(through the proxy ${address}) answered 407`);
  await expect(send(url, { HTTPS_PROXY: `silent@${address}` }, 200)).rejects.toThrow('did not answer in time');
});

test('HTTP goes to the proxy with its whole URL', async () => {
  const [sink, proxy] = [await backend(), await backend()];
  await send(`${sink.url}/v1/traces`, { http_proxy: proxy.url });
  expect([sink.requests, proxy.requests.map(({ url }) => url)]).toEqual([[], [`${sink.url}/v1/traces`]]);
});

test.each([
  ['https://a.corp.test', '', true],
  ['https://a.corp.test', '*', false],
  ['https://a.corp.test', 'CORP.test', false],
  ['https://a.corp.test', 'b.test,.corp.test', false],
  ['https://a.corp.test', '*.corp.test:443', false],
  ['https://a.corp.test', 'corp.test:8443', true],
  ['https://acorp.test', 'corp.test', true],
  ['https://192.0.2.7', '192.0.2.0/24', false],
  ['https://192.0.2.7', '192.0.3.0/24,2.7,192.0.2.0/99', true],
  ['https://[2001:db8::1]', '2001:db8::1', false],
  ['https://localhost:4318', '', false],
  ['http://a.corp.test', '', false],
])('for %s with NO_PROXY=%s, choosing HTTPS_PROXY is %s', (url, NO_PROXY, chosen) => {
  expect(proxyFor(new URL(url), { HTTPS_PROXY: 'proxy.test:3128', NO_PROXY }) !== undefined).toBe(chosen);
});
