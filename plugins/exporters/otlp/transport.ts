// Sends one OTLP request, serialized by OpenTelemetry's SDK. The SDK's exporter is not used: it hides partial success
// and Retry-After, cannot be stopped, and retries by itself.
import fs from 'node:fs';
import { unescape } from 'node:querystring';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { parseKeyPairsIntoRecord } from '@opentelemetry/core';
import { ProtobufTraceSerializer } from '@opentelemetry/otlp-transformer';
import type { ReadableSpan } from '@opentelemetry/sdk-trace-base';
import { causeOf, codeOf } from '../../../core/util/errors.js';
import { packageVersion } from '../../../core/util/package-files.js';
import { ExportFailure, type Receipt } from '../../../core/plugin/exporter.js';
import type { Host } from '../../../core/plugin/host.js';
import { connectionFailure } from '../http-failures.js';
import { type HttpRequest, request } from '../http-request.js';
import { proxyFor, throughProxy } from '../proxy.js';
import { otlpVariable, publicName } from './endpoint.js';
import type { OtlpOptions } from './index.js';
import { receiptOf } from './reply.js';

interface PostOptions extends Pick<OtlpOptions, 'headers' | 'compression'> {
  url: URL;
  env: Host['env'];
  timeoutMs: number;
  signal: AbortSignal;
}

function pem(env: Host['env'], variable: string): Buffer | undefined {
  const file = otlpVariable(env, variable);
  try {
    return file === undefined ? undefined : fs.readFileSync(file);
  } catch (error) {
    throw new ExportFailure('permanent', `Cannot read ${file} (OTEL_EXPORTER_OTLP_${variable}): ${causeOf(error)}.`);
  }
}

const tlsOptions = (env: Host['env']): HttpRequest['tls'] => ({
  ca: pem(env, 'CERTIFICATE'),
  cert: pem(env, 'CLIENT_CERTIFICATE'),
  key: pem(env, 'CLIENT_KEY'),
});

const headersOf = ({ env, headers }: PostOptions): Record<string, string> => ({
  ...parseKeyPairsIntoRecord(env.OTEL_EXPORTER_OTLP_HEADERS),
  ...parseKeyPairsIntoRecord(env.OTEL_EXPORTER_OTLP_TRACES_HEADERS),
  ...headers,
});

/** Each form in which a URL's credentials and query are sent. */
function secretsOf(url: URL | undefined): string[] {
  if (!url) return [];
  const login = [url.username, url.password].map((part) => unescape(part));
  const query = url.search.split('&').map((pair) => pair.slice(pair.indexOf('=') + 1));
  return [Buffer.from(login.join(':')).toString('base64'), ...login, ...query, ...url.searchParams.values()];
}

/** Throws an `ExportFailure` unless the backend accepted the spans. */
export async function post(spans: ReadableSpan[], options: PostOptions): Promise<Receipt> {
  const { url, env, timeoutMs, signal } = options;
  const gzipped = (options.compression ?? otlpVariable(env, 'COMPRESSION')) === 'gzip';
  const serialized = ProtobufTraceSerializer.serializeRequest(spans) ?? new Uint8Array();
  const body = gzipped ? await promisify(gzip)(serialized) : serialized;
  const tls = url.protocol === 'https:' ? tlsOptions(env) : undefined;
  const proxy = proxyFor(url, env);
  const name = publicName(url) + throughProxy(proxy);
  const given = headersOf(options);
  const headers = {
    ...given,
    'Content-Type': 'application/x-protobuf',
    'User-Agent': `sri/${packageVersion()}`,
    ...(gzipped && { 'Content-Encoding': 'gzip' }),
  };
  const reply = await request(url, { method: 'POST', headers, body, tls, proxy, timeoutMs, signal }).catch(
    (error: unknown) => {
      throw connectionFailure(codeOf(error), name, {
        untrusted: " (name its authority's in OTEL_EXPORTER_OTLP_CERTIFICATE)",
        not_http: ', so it may be the gRPC port (try 4318)',
      });
    },
  );
  return receiptOf(reply, name, [...Object.values(given), ...secretsOf(url), ...secretsOf(proxy)]);
}
