// The route that streams the store's changes as server-sent events.
import { setTimeout as sleep } from 'node:timers/promises';
import { z } from 'zod';
import type { StorePosition } from '../../../../core/store/read/changes.js';
import { EventStream } from '../event-stream.js';
import { type Call, HttpError, route } from '../route.js';

const MAX_STREAMS = 256;
const NOTICE_MS = 500;
let open = 0;

const idOf = ({ record, revision }: StorePosition): string => `${record}-${revision}`;

/** Undefined for an id that this store cannot have given. */
function positionOf(id: string, now: StorePosition): StorePosition | undefined {
  const [, record, revision] = (/^(\d+)-(\d+)$/.exec(id) ?? []).map(Number);
  if (record === undefined || revision === undefined) return undefined;
  return record <= now.record && revision <= now.revision ? { record, revision } : undefined;
}

async function sendChanges(stream: EventStream, from: StorePosition, events: boolean, call: Call): Promise<void> {
  const at = { ...from };
  for await (const page of call.service.changes.follow(from, { events, signal: call.signal })) {
    for (const change of page) {
      if ('run' in change) await stream.send('run', change.run, idOf(Object.assign(at, { revision: change.revision })));
      else await stream.send('event', change.event, idOf(Object.assign(at, { record: change.record })));
    }
  }
}

/** Sends at most one notice every NOTICE_MS, for a page that then fetches what it shows again. */
async function sendNotices(stream: EventStream, from: StorePosition, { service, signal }: Call): Promise<void> {
  let first = true;
  for await (const _ of service.changes.wakings(signal)) {
    const id = idOf(await service.changes.now());
    const changed = !first || id !== idOf(from);
    first = false;
    if (!changed) continue;
    await stream.send('changed', { stamp: service.changes.stamp }, id);
    await sleep(NOTICE_MS, undefined, { signal }).catch(() => undefined);
  }
}

export const STREAM_ROUTE = route({
  name: 'stream',
  method: 'get',
  path: '/api/stream',
  summary: 'Server-sent events: what changes in the store, resumable by Last-Event-ID',
  role: 'viewer',
  request: z.strictObject({
    detail: z
      .enum(['notices', 'runs', 'events'])
      .default('runs')
      .describe('Only that something changed, each run, or each event too'),
    last_event_id: z.string().optional().describe('For clients that cannot set the header, which goes first'),
  }),
  media: ['text/event-stream'],
  async handle({ detail, last_event_id }, call) {
    const { request, response, service } = call;
    if (open >= MAX_STREAMS) throw new HttpError(429, `${MAX_STREAMS} streams are open already.`);
    open++;
    try {
      const now = await service.changes.now();
      const last = request.get('Last-Event-ID') ?? last_event_id;
      const resumed = last === undefined ? undefined : positionOf(last, now);
      const from = resumed ?? now;
      const stream = new EventStream(response);
      const stamp = detail === 'notices' ? service.changes.stamp : undefined;
      await stream.send('ready', { resumed: resumed !== undefined, stamp }, idOf(from));
      if (request.method === 'GET')
        await (detail === 'notices'
          ? sendNotices(stream, from, call)
          : sendChanges(stream, from, detail === 'events', call));
      return void response.end();
    } finally {
      open--;
    }
  },
});
