// Makes one HTTP request, with limits on its time and on the size of its reply. Redirects are not followed.
import http, { type IncomingHttpHeaders, type IncomingMessage, type OutgoingHttpHeaders } from 'node:http';
import https from 'node:https';
import { gunzipSync } from 'node:zlib';
import { codeOf } from '../../core/util/errors.js';

export interface HttpRequest {
  method: 'GET' | 'POST' | 'DELETE';
  headers: OutgoingHttpHeaders;
  body?: Uint8Array | string;
  tls?: Pick<https.RequestOptions, 'ca' | 'cert' | 'key'>;
  proxy?: URL;
  timeoutMs: number;
  maxReplyBytes?: number;
  signal?: AbortSignal;
}

export interface HttpReply {
  status: number;
  headers: IncomingHttpHeaders;
  /** Whole for a success. For any other status it is empty if it could not be read. */
  body: Buffer;
}

/** The limit that the OTLP specification advises. */
const MAX_REPLY_BYTES = 4 << 20;

const errorWith = (code: string): Error => Object.assign(new Error(code), { code });

async function agentFor(url: URL, proxy: URL, signal: AbortSignal): Promise<http.Agent> {
  return url.protocol === 'https:'
    ? new (await import('https-proxy-agent')).HttpsProxyAgent(proxy, { signal })
    : new (await import('http-proxy-agent')).HttpProxyAgent(proxy, { signal });
}

async function bodyOf(response: IncomingMessage, maxBytes: number): Promise<Buffer> {
  const chunks: Buffer[] = [];
  let bytes = 0;
  for await (const chunk of response as AsyncIterable<Buffer>) {
    if ((bytes += chunk.length) > maxBytes) throw errorWith('ERR_BUFFER_TOO_LARGE');
    chunks.push(chunk);
  }
  const body = Buffer.concat(chunks);
  const isGzipped = bytes > 0 && response.headers['content-encoding'] === 'gzip';
  return isGzipped ? gunzipSync(body, { maxOutputLength: maxBytes }) : body;
}

/** Rejects with an error whose `code` names the cause. */
export async function request(url: URL, options: HttpRequest): Promise<HttpReply> {
  const { method, headers, body, tls, proxy, timeoutMs, maxReplyBytes = MAX_REPLY_BYTES } = options;
  options.signal?.throwIfAborted();
  const stop = new AbortController();
  const { signal } = stop;
  const abort = (): void => stop.abort();
  const timer = setTimeout(() => stop.abort(errorWith('ETIMEDOUT')), timeoutMs);
  options.signal?.addEventListener('abort', abort);
  try {
    const agent = proxy ? await agentFor(url, proxy, signal) : false;
    const client = url.protocol === 'https:' ? https : http;
    const response = await new Promise<IncomingMessage>((resolve, reject) => {
      client
        .request(url, { ...tls, method, headers, agent, signal }, resolve)
        .on('error', reject)
        .end(body);
    });
    const status = response.statusCode ?? 0;
    const whole = bodyOf(response, maxReplyBytes);
    return { status, headers: response.headers, body: await (status < 300 ? whole : whole.catch(() => Buffer.of())) };
  } catch (error) {
    throw codeOf(signal.reason) === 'ETIMEDOUT' ? signal.reason : error;
  } finally {
    clearTimeout(timer);
    options.signal?.removeEventListener('abort', abort);
    // A server may answer before it has read the whole request.
    abort();
  }
}
