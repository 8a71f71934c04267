// The private socket on which hook senders deliver.
import { once } from 'node:events';
import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { codeOf } from '../../../core/util/errors.js';
import { MAX_BODY_BYTES, type Message, readHeader } from './message.js';

const MAX_HEADER_BYTES = 128;
/** Beyond this, senders are turned away and fall back to the queue. */
const MAX_HELD_BYTES = 2 * MAX_BODY_BYTES;
const SILENCE_MS = 60_000;
const HAS_SOCKET_FILES = process.platform !== 'win32';

export interface Listener {
  /** Lets the batch in hand finish. Senders that are not acknowledged try the queue. */
  close(): Promise<void>;
}

export const answers = (file: string): Promise<boolean> =>
  new Promise((resolve) => {
    const socket = net.connect(file, () => resolve(Boolean(socket.destroy())));
    socket.on('error', (error) => resolve(codeOf(error) === 'EAGAIN'));
  });

function readMessage(socket: net.Socket, onMessage: (message: Message) => void): void {
  let chunks: Buffer[] = [];
  let received = 0;
  let header: ReturnType<typeof readHeader>;
  socket.on('data', function onData(chunk: Buffer) {
    chunks.push(chunk);
    received += chunk.length;
    if (!header) {
      const start = Buffer.concat(chunks);
      const end = start.indexOf('\n');
      if (end < 0 && received < MAX_HEADER_BYTES) return;
      header = readHeader(start.toString('utf8', 0, end));
      if (!header) return void socket.destroy();
      chunks = [start.subarray(end + 1)];
      received -= end + 1;
    }
    if (received < header.length) return;
    socket.off('data', onData);
    onMessage({ format: header.format, stamp: header.stamp, body: Buffer.concat(chunks, header.length) });
  });
}

/**
 * Takes messages on a private socket. Those that arrive while one batch is being kept make up the next, and are
 * acknowledged when `keep` resolves. Resolves to undefined if another process listens there.
 */
export async function listen(file: string, keep: (batch: Message[]) => Promise<void>): Promise<Listener | undefined> {
  const open = new Set<net.Socket>();
  const waiting: [Message, net.Socket][] = [];
  let held = 0;
  let working: Promise<void> | undefined;

  async function work(): Promise<void> {
    while (waiting.length > 0) {
      const batch = waiting.splice(0);
      await keep(batch.map(([message]) => message)).then(
        () => batch.forEach(([, socket]) => void socket.end('+')),
        () => batch.forEach(([, socket]) => void socket.destroy()),
      );
      for (const [message] of batch) held -= message.body.length;
    }
    working = undefined;
  }

  const server = net.createServer((socket) => {
    open.add(socket);
    socket.on('error', () => undefined).on('close', () => open.delete(socket));
    socket.setTimeout(SILENCE_MS, () => socket.destroy());
    readMessage(socket, (message) => {
      if (held + message.body.length > MAX_HELD_BYTES) return void socket.destroy();
      held += message.body.length;
      waiting.push([message, socket]);
      working ??= work();
    });
  });
  const bind = (): Promise<unknown> => once(server.listen({ path: file, backlog: 4096 }), 'listening');
  try {
    await bind();
  } catch (error) {
    if (codeOf(error) !== 'EADDRINUSE') throw error;
    if (await answers(file)) return undefined;
    // Left behind by a process that was killed.
    fs.rmSync(file, { force: true });
    await bind();
  }
  if (HAS_SOCKET_FILES) fs.chmodSync(file, 0o600);
  return {
    async close() {
      server.close();
      await working;
      for (const socket of open) socket.destroy();
    },
  };
}

/** A long SRI_HOME puts the sockets under /tmp, where another user could have made the folder. */
const inOwnFolder = (file: string): boolean =>
  !HAS_SOCKET_FILES || fs.lstatSync(path.dirname(file), { throwIfNoEntry: false })?.uid === process.getuid?.();

/** Sends one framed message. False means that it may not have been kept. */
export const acknowledged = (file: string, framed: Buffer, patienceMs: number): Promise<boolean> =>
  new Promise((resolve) => {
    if (!inOwnFolder(file)) return resolve(false);
    const socket = net.connect(file, () => socket.write(framed));
    socket.setTimeout(patienceMs, () => socket.destroy());
    socket.on('error', () => undefined).on('close', () => resolve(socket.bytesRead > 0));
    socket.on('data', () => socket.destroy());
  });
