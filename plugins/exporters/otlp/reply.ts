// Interprets a backend's reply by the OTLP specification. The reply's own words may echo a header, so none is stored.
import { STATUS_CODES } from 'node:http';
import protobuf from 'protobufjs/light.js';
import { type Fields, fields, text } from '../../../core/util/json.js';
import { ExportFailure, type Receipt } from '../../../core/plugin/exporter.js';
import { RETRYABLE_STATUSES, retryAfterMs } from '../http-failures.js';
import type { HttpReply } from '../http-request.js';

const ABOUT_THE_DATA = new Set([400, 413, 422]);
/** The reasons for these are the likeliest to quote a credential. */
const ABOUT_CREDENTIALS = new Set([401, 403, 407]);
const SHOWN_CHARACTERS = 300;
const SHORTEST_SECRET = 6;

const ADVICE: Record<number, string> = {
  401: ' Check the headers.',
  403: ' Check the headers.',
  404: ' Check the URL.',
  405: ' Check the URL.',
  407: " Put the proxy's user and password in its URL.",
};

const MESSAGES = protobuf.Root.fromJSON({
  nested: {
    Status: { fields: { code: { id: 1, type: 'int32' }, message: { id: 2, type: 'string' } } },
    Partial: { fields: { rejectedSpans: { id: 1, type: 'int64' }, errorMessage: { id: 2, type: 'string' } } },
    Response: { fields: { partialSuccess: { id: 1, type: 'Partial' } } },
  },
});
/** The tags that each message can begin with. */
const FIRST_BYTES = { Status: [0x08, 0x12], Response: [0x0a] };

/** Goes by the content, as backends mislabel it. Empty for a body of the backend's own, and undefined for a broken one. */
function decode({ headers, body }: HttpReply, message: keyof typeof FIRST_BYTES): Fields | undefined {
  try {
    if (/^\s*\{\s*("|\}|$)/.test(body.toString('latin1', 0, 100))) return fields(JSON.parse(body.toString()));
    if (/^text\/|json/.test(headers['content-type'] ?? '') || !FIRST_BYTES[message].includes(body[0] ?? 0)) return {};
    const type = MESSAGES.lookupType(message);
    return type.toObject(type.decode(body), { longs: Number });
  } catch {
    return undefined;
  }
}

function shown(message: string | undefined, secrets: readonly string[]): string | undefined {
  const masked = secrets
    .flatMap((secret) => secret.split(/\s+/))
    .filter((word) => word.length >= SHORTEST_SECRET)
    .reduce((rest, word) => rest.replaceAll(word, '***'), message ?? '');
  return (
    masked
      .replace(/[\s\p{Cc}]+/gu, ' ')
      .trim()
      .slice(0, SHOWN_CHARACTERS) || undefined
  );
}

/** The specification asks for a google.rpc.Status. Backends also answer in plain text, or in their web framework's JSON. */
function reasonOf(reply: HttpReply): string | undefined {
  const { message, detail, error } = decode(reply, 'Status') ?? {};
  const plain = reply.headers['content-type']?.startsWith('text/plain') ? reply.body.toString() : undefined;
  const given = message ?? detail ?? fields(error).message ?? error;
  return given === undefined ? plain : (text(given) ?? JSON.stringify(given));
}

function failureOf(reply: HttpReply, name: string, secrets: readonly string[]): ExportFailure {
  const { status, headers } = reply;
  const message = `${name} answered ${`${status} ${STATUS_CODES[status] ?? ''}`.trim()}.${ADVICE[status] ?? ''}`;
  const failure = RETRYABLE_STATUSES.has(status)
    ? new ExportFailure('retryable', message, retryAfterMs(headers['retry-after']))
    : new ExportFailure(ABOUT_THE_DATA.has(status) ? 'refused' : 'permanent', message);
  if (!ABOUT_CREDENTIALS.has(status)) failure.reason = shown(reasonOf(reply), secrets);
  return failure;
}

/** `secrets` are the values that the request carried, which are masked in the backend's words. */
export function receiptOf(reply: HttpReply, name: string, secrets: readonly string[]): Receipt {
  if (reply.status >= 300) throw failureOf(reply, name, secrets);
  // A backend's own pages, and sign-in proxies, answer 200 to anything.
  if (reply.headers['content-type']?.includes('text/html') && reply.body.length > 0)
    throw new ExportFailure('permanent', `${name} answered with a web page, not as an OTLP receiver. Check the URL.`);
  const response = decode(reply, 'Response');
  if (!response)
    throw new ExportFailure('retryable', `The reply of ${name} was cut off, so it may have dropped spans.`);
  const { rejectedSpans, errorMessage } = fields(response.partialSuccess);
  return { rejected: Math.max(0, Number(rejectedSpans) || 0), message: shown(text(errorMessage), secrets) };
}
