import { once } from 'node:events';
import http from 'node:http';
import express from 'express';
import { expect, onTestFinished, test } from 'vitest';
import { EventStream } from '../../../../ui/api/rest/event-stream.js';
import { Sandbox } from '../../../support/sandbox.js';
import { envelope, eventually } from '../../../support/service.js';
import { hear, withApi } from './support.js';

const activation = (session_id) => envelope('skill.activated', { session_id });

async function streaming(timing, work) {
  const server = express()
    .get('/', (_, response) => work(new EventStream(response, timing), response))
    .listen(0, '127.0.0.1');
  onTestFinished(() => server.close().closeAllConnections());
  await once(server, 'listening');
  return `http://127.0.0.1:${(server.address() as { port: number }).port}/`;
}

test('a posted event is heard at each detail, and the streams end with the service', async () => {
  const streams = await withApi(new Sandbox(), async ({ url, get }) => {
    await get('/api/events', activation('before'));
    await get('/api/runs');
    const [notices, runs, events] = await Promise.all(
      ['notices', 'runs', 'events'].map((detail) => hear(`${url}/api/stream?detail=${detail}`)),
    );
    await get('/api/events', activation('after'));
    await eventually(async () => {
      expect(runs.all('run')).toEqual(await get('/api/runs?session=after'));
      expect(events.heard.map(({ event }) => event).filter(Boolean)).toEqual(['ready', 'event', 'run']);
      expect(notices.all('changed')).not.toEqual([]);
    });
    expect([runs.all('event'), notices.all('run')]).toEqual([[], []]);
    return [notices, runs, events];
  });
  await Promise.all(streams.map(({ ended }) => ended));
});

test('Last-Event-ID resumes with nothing lost or repeated, across a restart', async () => {
  const box = new Sandbox();
  const missed = Array.from({ length: 600 }, (_, at) => `s${at}`);
  const last = await withApi(box, async ({ url, get }) => {
    const stream = await hear(`${url}/api/stream`);
    await get('/api/events', activation('seen'));
    await eventually(() => expect(stream.all('run')).toHaveLength(1));
    stream.leave();
    await get('/api/events', missed.map(activation));
    return stream.heard.findLast(({ id }) => id)!.id;
  });
  await withApi(box, async ({ url }) => {
    const resumed = await hear(`${url}/api/stream`, { 'last-event-id': last });
    const notices = await hear(`${url}/api/stream?detail=notices&last_event_id=${last}`);
    const foreign = await hear(`${url}/api/stream`, { 'last-event-id': '999999-999999' });
    await eventually(() => {
      expect(
        resumed
          .all('run')
          .map((run) => run.session_id)
          .sort(),
      ).toEqual(missed.sort());
      expect(notices.all('changed')).not.toEqual([]);
      expect([resumed.all('ready'), foreign.all('ready')]).toEqual([[{ resumed: true }], [{ resumed: false }]]);
    });
  });
});

test('a quiet stream has heartbeats', async () => {
  const stream = await hear(await streaming({ heartbeatMs: 10, drainTimeoutMs: 1000 }, () => {}));
  await eventually(() => expect(stream.all('heartbeat').length).toBeGreaterThan(2));
});

test('a client that does not read is dropped, with little held for it', async () => {
  const seen = { held: 0, dropped: false };
  const url = await streaming({ heartbeatMs: 5, drainTimeoutMs: 100 }, async (stream, response) => {
    while (!response.destroyed) {
      const sent = stream.send('run', { filler: 'x'.repeat(10_000) });
      seen.held = Math.max(seen.held, response.writableLength);
      await sent;
    }
    seen.dropped = true;
  });
  http.get(url, (response) => response.pause().on('error', () => {}));
  await eventually(() => expect(seen.dropped).toBe(true));
  expect(seen.held).toBeLessThan(100_000);
});
