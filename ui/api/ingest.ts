// Serves the receivers' routes, within limits that keep a flood from taking the memory.
import { brotliDecompressSync, gunzipSync, inflateSync } from 'node:zlib';
import express, { type Request, type RequestHandler, type Response } from 'express';
import { codeOf, messageOf } from '../../core/util/errors.js';
import type { Logger } from '../../core/plugin/host.js';
import { errorResponse } from '../../core/plugin/http.js';
import type { Service } from '../../pipelines/service/service.js';
import { callerOf } from './access/gate.js';
import { send } from './send.js';

const MEGABYTE = 2 ** 20;
/** After inflation. */
const MAX_BODY_BYTES = 64 * MEGABYTE;
const MAX_REQUESTS = 128;
const MAX_BYTES_IN_HAND = 2 * MAX_BODY_BYTES;

const readRaw = express.raw({ type: () => true, limit: MAX_BODY_BYTES });

const OVERLOADED = 'Too much is being received at once. Try again.';
const BODY_FAULTS: Record<number, string> = {
  413: `The body is over ${MAX_BODY_BYTES / MEGABYTE} MiB.`,
  415: 'The Content-Encoding is not supported. Use gzip, or none.',
  429: OVERLOADED,
};

/** Resolves to the body as it was sent, or to the status that refuses it. */
const sentBody = (request: Request, response: Response): Promise<Buffer | number> =>
  new Promise((resolve) => {
    // Left to the library, all the requests in hand would inflate at once, and none be counted until its end.
    delete request.headers['content-encoding'];
    readRaw(request, response, (error?: unknown) => {
      if (error) resolve((error as { status?: number }).status ?? 400);
      else resolve((request.body as Buffer | undefined) ?? Buffer.alloc(0));
    });
  });

const INFLATERS = new Map<string, (sent: Buffer, options: { maxOutputLength: number }) => Buffer>([
  ['identity', (sent) => sent],
  ['gzip', gunzipSync],
  ['deflate', inflateSync],
  ['br', brotliDecompressSync],
]);

function inflated(sent: Buffer, encoding = 'identity'): Buffer | number {
  try {
    return INFLATERS.get(encoding.toLowerCase())?.(sent, { maxOutputLength: MAX_BODY_BYTES }) ?? 415;
  } catch (error) {
    return codeOf(error) === 'ERR_BUFFER_TOO_LARGE' ? 413 : 400;
  }
}

export function ingestHandlers(log: Logger): (served: Service['routes'][number]) => RequestHandler {
  const inHand = { requests: 0, bytes: 0 };
  return ({ route, intakeOf }) =>
    async (request, response) => {
      const contentType = request.headers['content-type']?.split(';')[0]?.trim().toLowerCase();
      const refuse = (status: number, message: string): void =>
        send(response, route.refusal?.(status, message, contentType) ?? errorResponse(status, message));
      if (inHand.requests >= MAX_REQUESTS || inHand.bytes >= MAX_BYTES_IN_HAND) return refuse(429, OVERLOADED);

      let bytes = Math.min(Number(request.headers['content-length']) || 0, MAX_BODY_BYTES);
      inHand.requests++;
      inHand.bytes += bytes;
      try {
        const encoding = request.headers['content-encoding'];
        const sent = await sentBody(request, response);
        const isFull = encoding !== undefined && inHand.bytes - bytes >= MAX_BYTES_IN_HAND;
        const body = typeof sent === 'number' ? sent : isFull ? 429 : inflated(sent, encoding);
        if (typeof body === 'number') return refuse(body, BODY_FAULTS[body] ?? 'The body could not be read.');
        inHand.bytes += body.length - bytes;
        bytes = body.length;
        const sender = callerOf(response)?.name;
        send(response, await route.handle({ contentType, body, sender }, intakeOf(sender)));
      } catch (error) {
        log.warn(`${route.path} failed: ${messageOf(error)}`);
        refuse(503, 'The request could not be stored. Try again.');
      } finally {
        inHand.requests--;
        inHand.bytes -= bytes;
      }
    };
}
