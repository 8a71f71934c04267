// Calls the running service over its control socket, for the CLI.
import { once } from 'node:events';
import { type IncomingMessage, request as httpRequest } from 'node:http';
import { createInterface } from 'node:readline';
import { Readable } from 'node:stream';
import { UserError, codeOf } from '../../core/util/errors.js';
import type { RequestOptions } from '../../pipelines/ingest/scan-report.js';
import type { Change } from '../../pipelines/service/change-feed.js';
import { type Frame, type ServiceStatus, TAKES_PARTS, controlSocket } from './control-protocol.js';
import { type ListPart, fillLongLists } from './list-parts.js';

const STATUS_TIMEOUT_MS = 10_000;

class NoService extends UserError {
  constructor() {
    super('The service is not running.', '`sri start` starts it.');
  }
}

async function* bodyOf(request: unknown, input: AsyncIterable<Buffer> | undefined): AsyncGenerator<Buffer> {
  yield Buffer.from(`${JSON.stringify(request)}\n`);
  if (input) yield* input;
}

/** Asks the running service to do something, and resolves to its answer. */
export async function callService(
  stateFolder: string,
  name: string,
  request: unknown,
  watcher: RequestOptions & { changes?(page: Change[]): void } = {},
): Promise<unknown> {
  const call = httpRequest({
    socketPath: controlSocket(stateFolder),
    path: `/${name}`,
    method: 'POST',
    agent: false,
    // Without keep-alive the service hangs up as it answers, and a write that is still under way loses the answer.
    headers: { connection: 'keep-alive', [TAKES_PARTS]: 'yes' },
    signal: watcher.signal,
  });
  Readable.from(bodyOf(request, watcher.input)).pipe(call);
  try {
    const [response] = (await once(call, 'response')) as [IncomingMessage];
    call.on('error', () => undefined);
    const lines = createInterface({ input: response });
    // A connection that breaks ends the lines, and is told below by the lack of an answer.
    response.on('error', () => lines.close());
    const parts: ListPart[] = [];
    for await (const line of lines.on('error', () => undefined)) {
      const frame = JSON.parse(line) as Frame;
      if ('answer' in frame) return fillLongLists(frame.answer, parts);
      if ('error' in frame) throw new UserError(frame.error.message, frame.error.next_step);
      if ('part' in frame) parts.push(frame.part);
      else if ('progress' in frame) watcher.progress?.(...frame.progress);
      else if ('runs_judged' in frame) await watcher.onRuns?.();
      else watcher.changes?.(frame.changes);
    }
  } catch (error) {
    if (error instanceof UserError) throw error;
    if (['ENOENT', 'ECONNREFUSED', 'ENOTDIR'].includes(codeOf(error) ?? '')) throw new NoService();
  } finally {
    call.destroy();
  }
  if (watcher.signal?.aborted) throw new UserError('Interrupted. What was done so far is kept.');
  throw new ServiceLost();
}

class ServiceLost extends UserError {
  constructor() {
    super('The service stopped before it answered.', 'Run the command again.');
  }
}

/** Undefined when no service runs. */
export async function serviceStatus(stateFolder: string): Promise<ServiceStatus | undefined> {
  const signal = AbortSignal.timeout(STATUS_TIMEOUT_MS);
  try {
    return (await callService(stateFolder, 'status', {}, { signal })) as ServiceStatus;
  } catch (error) {
    if (error instanceof NoService || error instanceof ServiceLost) return undefined;
    throw signal.aborted ? new ServiceHung() : error;
  }
}

export class ServiceHung extends UserError {
  constructor() {
    super('The service is running, but does not answer.', '`sri restart` ends it and starts it again.');
  }
}
