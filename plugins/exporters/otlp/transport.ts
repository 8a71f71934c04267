// One request through OpenTelemetry's own exporter. It reports a partial success as a success, hides Retry-After,
// and can neither be stopped nor told not to retry, so its request is watched through the HTTP agent that it is given.
import fs from 'node:fs';
import http, { type ClientRequest, type IncomingMessage } from 'node:http';
import https from 'node:https';
import { OTLPTraceExporter } from '@opentelemetry/exporter-trace-otlp-proto';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { causeOf, codeOf } from '../../../core/util/errors.js';
import { ExportFailure, type Receipt } from '../../../core/plugin/exporter.js';
import type { Host } from '../../../core/plugin/host.js';
import { connectionFailure } from '../http-failures.js';
import { otlpVariable, publicName } from './endpoint.js';
import type { OtlpOptions } from './index.js';
import { type Reply, receiptOf } from './reply.js';

interface PostOptions extends Pick<OtlpOptions, 'headers' | 'compression'> {
  url: URL;
  env: Host['env'];
  timeoutMs: number;
  signal: AbortSignal;
}

type SdkOptions = NonNullable<ConstructorParameters<typeof OTLPTraceExporter>[0]>;

const LONGER_THAN_ANY_TIMEOUT_S = '999999999';

function pem(env: Host['env'], variable: string): Buffer | undefined {
  const file = otlpVariable(env, variable);
  try {
    return file === undefined ? undefined : fs.readFileSync(file);
  } catch (error) {
    throw new ExportFailure('permanent', `Cannot read ${file} (OTEL_EXPORTER_OTLP_${variable}): ${causeOf(error)}.`);
  }
}

function watchingAgent({ url, env }: PostOptions, watch: (request: ClientRequest) => void): http.Agent {
  const agent = (
    url.protocol === 'http:'
      ? new http.Agent()
      : new https.Agent({
          ca: pem(env, 'CERTIFICATE'),
          cert: pem(env, 'CLIENT_CERTIFICATE'),
          key: pem(env, 'CLIENT_KEY'),
        })
  ) as http.Agent & { addRequest(request: ClientRequest, options: unknown): void };
  const add = agent.addRequest.bind(agent);
  agent.addRequest = (request, options) => {
    watch(request);
    add(request, options);
  };
  return agent;
}

function replyOf(response: IncomingMessage, request: ClientRequest): Reply {
  const { statusCode = 0, headers } = response;
  const reply: Reply = { status: statusCode, headers: { ...headers }, body: [], sent: request.getHeaders() };
  response.on('data', (chunk: Buffer) => reply.body.push(chunk));
  // The SDK gives up when it is asked to wait beyond its time-out.
  headers['retry-after'] = LONGER_THAN_ANY_TIMEOUT_S;
  return reply;
}

/** Throws an `ExportFailure` unless the backend took the spans. */
export async function post(spans: ReadableSpan[], options: PostOptions): Promise<Receipt> {
  const { url, headers, timeoutMs, signal } = options;
  let reply: Reply | undefined;
  let fault: string | undefined;
  let sent: ClientRequest | undefined;
  const agent = watchingAgent(options, (request) => {
    sent = request;
    request.once('response', (response) => void (reply = replyOf(response, request)));
    request.prependListener('error', (error: NodeJS.ErrnoException) => {
      fault ??= error.code;
      // The SDK retries only the codes that it knows.
      error.code = undefined;
    });
  });
  const stop = (): void => void sent?.destroy(new Error('stopped'));
  // The SDK's time-out is one of silence, which a reply that trickles in would never reach.
  const timer = setTimeout(() => {
    fault ??= 'ETIMEDOUT';
    stop();
  }, timeoutMs);
  signal.addEventListener('abort', stop);
  const exporter = new OTLPTraceExporter({
    url: url.href,
    headers,
    compression: options.compression as SdkOptions['compression'],
    timeoutMillis: 2 * timeoutMs,
    httpAgentOptions: () => agent,
  });
  try {
    const { error } = await new Promise<{ error?: Error }>((resolve) => exporter.export(spans, resolve));
    if (reply) return receiptOf(reply, publicName(url));
    throw connectionFailure(fault ?? codeOf(error), publicName(url), {
      untrusted: " (name its authority's in OTEL_EXPORTER_OTLP_CERTIFICATE)",
      not_http: ', so it may be the gRPC port (try 4318)',
    });
  } finally {
    clearTimeout(timer);
    signal.removeEventListener('abort', stop);
    agent.destroy();
  }
}
