import { once } from 'node:events';
import fs from 'node:fs';
import http from 'node:http';
import net from 'node:net';
import { expect, onTestFinished, test } from 'vitest';
import { preferredFirst } from '../../../plugins/exporters/forward/servers.js';
import { connect, editConfig, forward, mockServer } from '../../support/forwarding.js';
import { withRuntime } from '../../support/in-process.js';
import { importEvents, runEvents } from '../../support/otlp-backend.js';
import { KINDS_OF_EVIDENCE, collectAll, detailed } from '../../support/relay.js';
import { Sandbox } from '../../support/sandbox.js';
import { envelope } from '../../support/service.js';
import { teamService } from '../../support/team.js';
import { work } from '../maintenance/support.js';

const EVENTS = 'select * exclude (source_id) from events order by id';

async function connected(box = new Sandbox(), server = new Sandbox()) {
  const team = await teamService(server);
  await connect(box, team.url, team.tokens.ingest, team.tls?.tlsCert);
  return { box, team };
}

// The end-to-end test forwards the recordings of Claude Code.
test.each(KINDS_OF_EVIDENCE.filter((kind) => kind !== 'claude-code'))(
  "the server reaches the runs of every %s recording, and does not look at the sender's folders",
  async (agent) => {
    const { box, team } = await connected();
    await withRuntime(box, async ({ ask, runtime }) => {
      await collectAll(agent, box, { ask, runtime });
      const events = (await ask('sql', { sql: EVENTS })).rows;
      expect(await forward(ask)).toMatchObject({ events: events.length, rejected: 0, error: null });
      await team.ask('scan', {});
      const runs = await team.ask('runs', { sender: 'ingest' });
      expect(runs.flatMap((run) => run.checks).length).toBeGreaterThan(0);
      expect(await detailed(team.runtime)).toEqual(await detailed(runtime));
      expect((await team.ask('sql', { sql: EVENTS })).rows).toEqual(events);
      const [sent] = await team.ask('senders', {});
      expect(sent).toMatchObject({ sender: 'ingest', events: events.length, runs: runs.length });
      const counts = async (each) => (await each('agents', { url: team.url })).map((row) => [row.format, row.events]);
      expect(await counts(team.ask)).toEqual(await counts(ask));
      const listed = await team.ask('skills', {});
      expect(new Set(listed.map(({ name, state }) => `${name} ${state}`))).toEqual(
        new Set(runs.flatMap(({ skill, loaded }) => (loaded ? `${skill} runs_only` : []))),
      );

      const { skill, version } = runs.find((run) => run.checks.length > 0) ?? {};
      const { versions } = await team.ask('skill_report', { name: skill as string });
      expect(versions.find(({ digest }) => digest === version?.digest)?.expectations.length).toBeGreaterThan(0);

      expect(await forward(ask)).toMatchObject({ events: 0 });
      expect(await forward(ask, { resend: true })).toMatchObject({ events: events.length });
      expect(await team.ask('runs', {})).toEqual(runs);
    });
  },
  180_000,
);

test("a skill that is found later revises the server's run, and the server's namesake never judges it", async () => {
  const [box, server] = [new Sandbox().lay('claude-code', 'script-fails'), new Sandbox()];
  server.write(
    '.claude/skills/watering-plan/SKILL.md',
    '---\nname: watering-plan\ndescription: A.\n---\nRun `make`.\n',
  );
  const { team } = await connected(box, server);
  fs.renameSync(`${box.project}/.claude`, `${box.project}/away`);
  await withRuntime(box, async ({ ask, runtime }) => {
    const sameOnServer = async () => {
      await ask('scan', {});
      const { events } = await forward(ask);
      const [run] = await team.ask('runs', {});
      expect(await detailed(team.runtime)).toEqual(await detailed(runtime));
      return [events > 0, run.version.basis];
    };
    expect(await sameOnServer()).toEqual([true, 'session']);
    fs.renameSync(`${box.project}/away`, `${box.project}/.claude`);
    expect(await sameOnServer()).toEqual([false, 'recognised']);
  });
});

test('events that a new redactor has mended replace those on the server', async () => {
  const { box, team } = await connected(new Sandbox().lay('claude-code', 'script-fails'));
  const holding = async () => {
    await withRuntime(box, ({ ask }) => ask('scan', {}).then(() => forward(ask)));
    return (await team.ask('sql', { sql: `from events where payload::varchar like '%beds-raw%'` })).rows.length;
  };
  expect(await holding()).toBeGreaterThan(0);
  editConfig(box, (config, pipeline) => {
    config.redactors.patterns = { match: ['beds'] };
    pipeline.redactors.push('patterns');
  });
  expect(await holding()).toBe(0);
});

test('what waited through an outage arrives whole, by the rules that hold when it leaves', async () => {
  const [box, server] = [new Sandbox(), await mockServer()];
  await connect(box, server.url);
  const call = () => envelope('artifact.written', { payload: { path: '/w/ACME-12.md' } });
  const events = [
    envelope('turn.started', { payload: { prompt: 'CANARY' } }),
    ...Array.from({ length: 2100 }, call),
    ...runEvents('secret', { project: '/clients/a' }),
  ];
  await withRuntime(box, async ({ ask }) => {
    await importEvents(box, ask, events);
    for (const [status, body, words] of [
      [503, 'ECHO', '503'],
      [401, 'ECHO', 'revoked'],
      [307, 'ECHO', '307'],
      [200, '<html>ECHO', 'as an sri server'],
    ] as const) {
      Object.assign(server, { status, body });
      expect(await forward(ask)).toMatchObject({ events: 0, error: expect.stringContaining(words) });
      const health = await ask('exporters', {});
      expect(health).toMatchObject([{ status: 'failing', server: server.url, pending: events.length, cursor: 0 }]);
      expect(JSON.stringify(health)).not.toContain('ECHO');
    }
  });
  Object.assign(server, { status: 200, body: '{"new_events":0}', parcels: [] });
  editConfig(box, (config, pipeline) => {
    Object.assign(config.redactors, { patterns: { match: ['ACME-\\d+'] }, exclude: { projects: ['/clients/*'] } });
    pipeline.redactors.push('patterns', 'exclude');
  });
  box.write('.skill-runtime/forward.token', 'sri_renewed');
  await withRuntime(box, async ({ ask }) => {
    expect(await forward(ask)).toMatchObject({ events: 2101, error: null });
    expect(await ask('exporters', {})).toMatchObject([{ status: 'ok', pending: 0, sent: 2101 }]);
  });
  expect(server.parcels.map((parcel) => parcel.events.length)).toEqual([2000, 101]);
  expect(JSON.stringify(server.parcels)).not.toMatch(/CANARY|ACME|secret|clients/);
  expect(server.requests.at(-1).authorization).toBe('Bearer sri_renewed');
  expect(await box.placesHolding('sri_renewed')).toEqual([`${box.state}/forward.token`]);
});

test('of several servers one gets all, even while it is down, until it leaves the list', async () => {
  const [box, servers] = [new Sandbox(), await Promise.all([mockServer(), mockServer(), mockServer()])];
  const order = preferredFirst(
    servers.map(({ url }) => url),
    box.state,
  );
  const [best, chosen, last] = order.map((url) => servers.find((server) => server.url === url) as (typeof servers)[0]);
  const send = (session) =>
    withRuntime(box, ({ ask }) => importEvents(box, ask, runEvents(session)).then(() => forward(ask)));
  const held = () => [best, chosen, last].map(({ parcels }) => parcels.map(({ session }) => session.session_id).join());

  await connect(box, [last.url, `${chosen.url}/`]);
  await send('a');
  await connect(box, order);
  chosen.status = 503;
  expect(await send('b')).toMatchObject({ events: 0 });
  chosen.status = 200;
  await send('c');
  expect(held()).toEqual(['', 'a,b,c', '']);
  await connect(box, [best.url, last.url]);
  await send('d');
  expect(held()).toEqual(['a,b,c,d', 'a,b,c', '']);
});

test('a fleet spreads evenly over its servers', () => {
  const servers = ['a', 'b', 'c', 'd'].map((name) => `https://${name}.example`);
  const chosen = Array.from({ length: 4000 }, (_, at) => preferredFirst(servers, `/home/dev${at}`)[0]);
  for (const server of servers) expect(chosen.filter((each) => each === server).length).toBeGreaterThan(800);
});

test('connecting and forwarding tunnel through HTTPS_PROXY, unless NO_PROXY names the server', async () => {
  const box = new Sandbox();
  const team = await teamService(new Sandbox());
  const { host, hostname, port } = new URL(team.url);
  const tunnels: string[][] = [];
  const proxy = http.createServer().on('connect', ({ url, headers }, socket) => {
    tunnels.push([url, headers.authorization]);
    socket.on('error', () => undefined).write('HTTP/1.1 200 OK\r\n\r\n');
    socket.pipe(net.connect(Number(port), '127.0.0.1').on('error', () => undefined)).pipe(socket);
  });
  await once(proxy.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => void proxy.close());
  box.env.HTTPS_PROXY = `127.0.0.1:${proxy.address().port}`;
  await connect(box, team.url, team.tokens.ingest, team.tls.tlsCert);
  expect(tunnels.splice(0)).toEqual([[host, undefined]]);
  for (const NO_PROXY of ['', hostname]) {
    box.env.NO_PROXY = NO_PROXY;
    work(box, 'garden', `s${NO_PROXY.length}`);
    await withRuntime(box, async ({ ask }) => {
      await ask('scan', {});
      expect(await forward(ask)).toMatchObject({ error: null });
    });
    expect(tunnels.splice(0).length > 0).toBe(NO_PROXY === '');
  }
  expect(await team.ask('runs', {})).toHaveLength(2);
});
