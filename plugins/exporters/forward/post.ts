// Sends one request to a team server. A failure never quotes the answer, which a proxy may have filled with the headers.
import { STATUS_CODES } from 'node:http';
import { promisify } from 'node:util';
import { gzip } from 'node:zlib';
import { codeOf } from '../../../core/util/errors.js';
import { embedded, integer, text } from '../../../core/util/json.js';
import type { ForwardedSession } from '../../../core/model/forwarded.js';
import { ExportFailure, type Receipt } from '../../../core/plugin/exporter.js';
import type { Host } from '../../../core/plugin/host.js';
import { FORWARD_PATH, FORWARD_VERSION } from '../../adapters/forwarded/index.js';
import { RETRYABLE_STATUSES, connectionFailure, retryAfterMs } from '../http-failures.js';
import { type HttpReply, request } from '../http-request.js';
import { proxyFor, throughProxy } from '../proxy.js';

export interface PostOptions {
  token: string;
  /** Trusted in place of the system's authorities. */
  ca: string | undefined;
  /** Names the proxy, if there is one. */
  env: Host['env'];
  timeoutMs: number;
  signal?: AbortSignal;
}

export interface Answer extends Receipt {
  /** The name under which the server files what this token sends. Null if it has no tokens. */
  sender: string | null;
}

const ADVICE: Record<number, string> = {
  400: ' Its release of sri may be older than this one.',
  401: ' The token is wrong, or was revoked.',
  403: ' Forwarding needs a token with the ingest role.',
  404: ' Check the URL, and that the server has the forward receiver and the forwarded adapter.',
  413: " Raise its proxy's limit on the size of a request.",
};

function answerOf(server: string, { status: statusCode, headers, body }: HttpReply): Answer {
  if (statusCode !== 200) {
    const status = `${statusCode} ${STATUS_CODES[statusCode] ?? ''}`.trim();
    throw new ExportFailure(
      RETRYABLE_STATUSES.has(statusCode) ? 'retryable' : 'permanent',
      `${server} answered ${status}.${ADVICE[statusCode] ?? ''}`,
      retryAfterMs(headers['retry-after']),
    );
  }
  const answer = embedded(body.toString());
  // A sign-in page answers 200 to anything, and must not move the cursor.
  if (integer(answer.new_events) === undefined)
    throw new ExportFailure('permanent', `${server} did not answer as an sri server does. Check the URL.`);
  return { sender: text(answer.sender) ?? null, rejected: integer(answer.rejected) ?? 0, message: text(answer.reason) };
}

/** Resolves once the server has stored the sessions durably. Redirects are not followed, so the token goes nowhere else. */
export async function post(
  server: string,
  sessions: readonly ForwardedSession[],
  options: PostOptions,
): Promise<Answer> {
  const body = await promisify(gzip)(JSON.stringify({ version: FORWARD_VERSION, parcels: sessions }));
  const { token, ca, env, timeoutMs, signal } = options;
  const headers = { authorization: `Bearer ${token}`, 'content-type': 'application/json', 'content-encoding': 'gzip' };
  const url = new URL(server + FORWARD_PATH);
  const proxy = proxyFor(url, env);
  const name = server + throughProxy(proxy);
  const reply = await request(url, { method: 'POST', headers, body, tls: { ca }, proxy, timeoutMs, signal }).catch(
    (error: unknown) => {
      throw connectionFailure(codeOf(error), name, {
        untrusted: " (give its authority's with --ca-file, or ca_file)",
      });
    },
  );
  return answerOf(name, reply);
}
