// Answers the CLI on the service's control socket.
import { once } from 'node:events';
import fs from 'node:fs';
import { type IncomingMessage, type ServerResponse, createServer } from 'node:http';
import { UserError, diskError, messageOf } from '../../core/util/errors.js';
import { OPERATIONS, type OperationName, localClient } from '../../pipelines/operations/index.js';
import type { RequestOptions } from '../../pipelines/ingest/scan-report.js';
import type { Service } from '../../pipelines/service/service.js';
import { type Frame, type ServiceStatus, TAKES_PARTS, controlSocket } from './control-protocol.js';
import { cutLongLists } from './list-parts.js';

const PROGRESS_MS = 100;

export interface Controls {
  service: Service;
  status(): ServiceStatus;
  stop(): void;
}

/** Splits a body into its first line and the rest. */
async function opening(body: IncomingMessage): Promise<{ request: unknown; input: AsyncIterable<Buffer> }> {
  const chunks = body[Symbol.asyncIterator]() as AsyncIterableIterator<Buffer>;
  let head = Buffer.alloc(0);
  while (!head.includes('\n')) {
    const next = await chunks.next();
    if (next.done) throw new UserError('The request was cut short.');
    head = Buffer.concat([head, next.value]);
  }
  const end = head.indexOf('\n');
  async function* input(): AsyncGenerator<Buffer> {
    yield head.subarray(end + 1);
    for (let next = await chunks.next(); !next.done; next = await chunks.next()) yield next.value;
  }
  return { request: JSON.parse(head.toString('utf8', 0, end)), input: input() };
}

async function perform(
  controls: Controls,
  name: string,
  request: unknown,
  watcher: RequestOptions & { signal: AbortSignal },
  tell: (frame: Frame) => Promise<void>,
): Promise<unknown> {
  const { service } = controls;
  // Every command asks for the status first, so none acts under privacy settings that are out of date.
  if (name === 'status') return service.configWatch.check().then(() => controls.status());
  if (name === 'stop') return void setImmediate(() => controls.stop());
  if (name === 'tail') {
    const from = await service.changes.now();
    await tell({ changes: [] });
    for await (const changes of service.changes.follow(from, { events: true, signal: watcher.signal }))
      await tell({ changes });
    return undefined;
  }
  if (!Object.hasOwn(OPERATIONS, name))
    throw new UserError('The running service is of another release of sri.', 'Run `sri restart`.');
  return localClient(service.runtime)(name as OperationName, request as never, watcher);
}

async function answer(controls: Controls, body: IncomingMessage, response: ServerResponse): Promise<void> {
  const gone = new AbortController();
  const abort = (): void => gone.abort();
  response.once('close', abort);
  controls.service.signal.addEventListener('abort', abort, { signal: gone.signal });
  const tell = async (frame: Frame): Promise<void> => {
    if (!response.write(`${JSON.stringify(frame)}\n`))
      await once(response, 'drain', { signal: gone.signal }).catch(() => undefined);
  };
  let toldAt = 0;
  const progress = (done: number, total: number): void => {
    if (done < total && Date.now() - toldAt < PROGRESS_MS) return;
    toldAt = Date.now();
    void tell({ progress: [done, total] });
  };
  try {
    const { request, input } = await opening(body);
    const result = await perform(
      controls,
      body.url?.slice(1) ?? '',
      request,
      { signal: gone.signal, progress, input, onRuns: () => void tell({ runs_judged: true }) },
      tell,
    );
    const { outline, parts } = TAKES_PARTS in body.headers ? cutLongLists(result) : { outline: result, parts: [] };
    for (const part of parts) await tell({ part });
    await tell({ answer: outline ?? null });
  } catch (thrown) {
    const error = diskError(thrown) ?? thrown;
    await tell({
      error: { message: messageOf(error), next_step: error instanceof UserError ? error.nextStep : undefined },
    });
  }
  response.end();
}

/** Only the owner of the store may call this: a socket left by a killed service is then safe to replace. */
export async function listenForCommands(stateFolder: string, controls: Controls): Promise<{ close(): Promise<void> }> {
  const socket = controlSocket(stateFolder);
  const underWay = new Set<Promise<void>>();
  // An import may stream its input for as long as it likes.
  const server = createServer({ requestTimeout: 0 }, (body, response) => {
    const work = answer(controls, body, response).finally(() => underWay.delete(work));
    underWay.add(work);
  });
  if (process.platform !== 'win32') fs.rmSync(socket, { force: true });
  await once(server.listen(socket), 'listening');
  if (process.platform !== 'win32') fs.chmodSync(socket, 0o600);
  return {
    async close() {
      server.close();
      const impatience = setTimeout(() => server.closeAllConnections(), 3000);
      await Promise.all(underWay);
      clearTimeout(impatience);
      server.closeIdleConnections();
    },
  };
}
