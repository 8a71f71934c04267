// The contract of a receiver's HTTP endpoint, and the shape of every HTTP error.
import type { Intake } from './receiver.js';

/** The most spans, log records or events that one request may hold. */
export const MAX_RECORDS = 100_000;
export const TOO_MANY = `The body holds more than ${MAX_RECORDS} records. Send smaller batches.`;

export interface HttpRequest {
  /** Without its parameters, in lower case. */
  contentType: string | undefined;
  /** Inflated, and within the size limit. */
  body: Buffer;
  /** The name of the token that sent it. Absent on a workstation, which has no tokens. */
  sender?: string;
}

export interface HttpResponse {
  status: number;
  contentType?: string;
  /** An object is sent as JSON. */
  body?: Uint8Array | object;
}

/** A receiver's endpoint. The service does the listening, and refuses foreign hosts, oversized bodies and overload. */
export interface HttpRoute {
  method: 'get' | 'post';
  path: string;
  /** Answer with success only once the feeds have committed. If `handle` throws, the sender is told to retry. */
  handle(request: HttpRequest, intake: Intake): Promise<HttpResponse>;
  /** The body of a refusal by the service, for protocols that prescribe one. */
  refusal?(status: number, message: string, contentType: string | undefined): HttpResponse;
}

const CODES: Record<number, string> = {
  400: 'bad_request',
  401: 'unauthorized',
  403: 'forbidden',
  404: 'not_found',
  405: 'method_not_allowed',
  413: 'too_large',
  415: 'unsupported_media_type',
  429: 'overloaded',
  503: 'unavailable',
};

/** The one shape of every error. */
export const errorResponse = (
  status: number,
  message: string,
  next_step?: string,
): { status: number; body: { error: { code: string; message: string; next_step?: string } } } => ({
  status,
  body: { error: { code: CODES[status] ?? 'internal', message, next_step } },
});
