// A scripted OTLP backend on loopback, and runs to send to it.
import { once } from 'node:events';
import http from 'node:http';
import { gunzipSync } from 'node:zlib';
import { onTestFinished } from 'vitest';
import { exportToUrl } from '../../pipelines/export/to-url.js';
import { fields } from '../../core/util/json.js';
import { decodeRequest } from '../../plugins/receivers/otlp/protobuf.js';
import { recordsOf } from '../../plugins/receivers/otlp/records.js';
import { envelope } from './service.js';

export type Loose = ReturnType<typeof JSON.parse>;

export const answer =
  (status, headers = {}, body: string | Uint8Array = '') =>
  (response) =>
    response.writeHead(status, headers).end(body);
export const drop = (response) => response.destroy();
export const hang = () => {};

/** Each request is met by the next step of `script`, then by `otherwise`. Only a 200 counts as taken. */
export async function backend(...script) {
  const requests: Loose[] = [];
  const self = {
    url: '',
    requests,
    otherwise: answer(200) as (response, request) => unknown,
    taken: () => requests.filter(({ response }) => response.writableEnded && response.statusCode === 200),
    spans: () => self.taken().flatMap((request) => request.spans),
    roots: () => self.spans().filter((span) => !span.parent_span_id),
    sessions: () => self.roots().map((span) => span.attributes['session.id']),
  };
  const server = http.createServer((incoming, response) => {
    const chunks: Buffer[] = [];
    incoming.on('data', (chunk) => chunks.push(chunk));
    incoming.on('end', () => {
      const { headers, url } = incoming;
      const body = headers['content-encoding'] ? gunzipSync(Buffer.concat(chunks)) : Buffer.concat(chunks);
      const spans = [...recordsOf(fields(decodeRequest('span', body)))];
      const request = { at: Date.now(), url, headers, body, spans, response };
      requests.push(request);
      (script.shift() ?? self.otherwise)(response, request);
    });
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  self.url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return self;
}

/** `sri export --otlp`, in this process. */
export const exportTo = (ask, endpoint, { evidence = true, headers = {}, ...wish }: Loose = {}) =>
  exportToUrl(
    ask,
    { endpoint, headers, evidence },
    { patience_ms: 0, host: { home: '', env: {} }, signal: new AbortController().signal, ...wish },
  );

/** The events of one run, in the envelope of the event API. */
export const runEvents = (session_id, { open = false, ...more }: Loose = {}) => [
  envelope('turn.started', { session_id, ...more }),
  envelope('skill.activated', { session_id, ...more }),
  ...(open ? [] : [envelope('turn.completed', { session_id, ...more })]),
];

let files = 0;

export const importEvents = (box, ask, events) =>
  ask('import', {
    paths: [box.write(`events-${files++}.jsonl`, events.map((event) => `${JSON.stringify(event)}\n`).join(''))],
  });

export const configWith = (box, exporters, adapters = ['events', 'traces', 'exported-runs']) =>
  box.write(
    '.skill-runtime/sri.config.yaml',
    JSON.stringify({
      version: 1,
      receivers: { events: {}, otlp: {} },
      adapters: Object.fromEntries(adapters.map((name) => [name, {}])),
      exporters,
      pipelines: {
        main: { receivers: ['events', 'otlp'], adapters, engine: 'lifecycle', exporters: Object.keys(exporters) },
      },
    }),
  );
