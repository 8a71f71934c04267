// Writes server-sent events to one response, for `/api/stream`.
import type { Response } from 'express';

export interface StreamTiming {
  heartbeatMs: number;
  /** How long a client may leave what was sent unread. */
  drainTimeoutMs: number;
}

const TIMING: StreamTiming = { heartbeatMs: 15_000, drainTimeoutMs: 10_000 };
const RETRY_MS = 2000;

/** Await each `send`, so that at most the socket's buffer and one message are held in memory. */
export class EventStream {
  readonly #response: Response;
  readonly #timing: StreamTiming;

  constructor(response: Response, timing = TIMING) {
    this.#response = response;
    this.#timing = timing;
    response.set({ 'Content-Type': 'text/event-stream', Connection: 'close', 'X-Accel-Buffering': 'no' });
    response.write(`retry: ${RETRY_MS}\n\n`);
    // An event, since a page cannot see a comment.
    const heartbeats = setInterval(() => {
      if (!response.writableNeedDrain) void this.send('heartbeat', {});
    }, timing.heartbeatMs).unref();
    response.once('close', () => clearInterval(heartbeats));
  }

  /** Resolves when the client has room for more, has left, or has been dropped for being slow. */
  send(event: string, data: object, id?: string): Promise<void> {
    const response = this.#response;
    const message = `${id === undefined ? '' : `id: ${id}\n`}event: ${event}\ndata: ${JSON.stringify(data)}\n\n`;
    if (response.destroyed || response.writableEnded || response.write(message)) return Promise.resolve();
    return new Promise((resolve) => {
      const drainTimer = setTimeout(() => response.destroy(), this.#timing.drainTimeoutMs);
      const done = (): void => {
        clearTimeout(drainTimer);
        response.off('drain', done).off('close', done);
        resolve();
      };
      response.on('drain', done).on('close', done);
    });
  }
}
