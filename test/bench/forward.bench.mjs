// A team server behind TLS under 50 senders, while a viewer runs SQL. It is then killed, and must have lost nothing.
import assert from 'node:assert/strict';
import { execFileSync, spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import path from 'node:path';
import { json } from 'node:stream/consumers';
import { setTimeout as sleep } from 'node:timers/promises';
import { createToken } from '../../dist/pipelines/team/tokens.js';
import { batchMaker } from './forward-load.mjs';
import { ROOT, SRI, median, percentile, report, timedNode, withScratch } from './measure.mjs';

const SENDERS = 50;
const TARGET = 20_000;
/** A little over the target, which the last answers' delay would otherwise put out of reach. */
const OFFERED = Number(process.env.BENCH_RATE ?? 21_000);
const SECONDS = Number(process.env.BENCH_SECONDS ?? 60);
const BURST_EVENTS = (OFFERED * SECONDS) / 4;
const SQL_PAUSE_MS = 5000;
const SQL = `select sender, skill, verdict, count(*) from runs group by all`;

const TELL_USAGE = `data:text/javascript,process.on('message',()=>process.send(process.resourceUsage())).on('disconnect',process.exit)`;

async function started(args, home) {
  const env = { HOME: home, PATH: process.env.PATH };
  const child = spawn(process.execPath, ['--import', TELL_USAGE, ...args], {
    env,
    stdio: [0, 'ignore', 'pipe', 'ipc'],
  });
  const exited = once(child, 'exit');
  let log = '';
  const url = await new Promise((resolve, reject) => {
    child.stderr.on('data', (chunk) => {
      log += chunk;
      const found = /listening on (https:\/\/[\d.:]+\d)/.exec(log);
      if (found) resolve(found[1]);
    });
    void exited.then(() => reject(new Error(log)));
  });
  // A refusal does not tell the sender its cause. Only the server's log does.
  child.stderr.pipe(process.stderr);
  async function usage() {
    child.send('usage');
    const [{ userCPUTime, systemCPUTime, maxRSS }] = await once(child, 'message');
    return { micros: userCPUTime + systemCPUTime, megabytes: (maxRSS * 1024) / 1e6 };
  }
  return { url, usage, kill: () => child.kill('SIGKILL') && exited };
}

async function post(url, { agent, token }, body, headers) {
  const request = https.request(url, {
    method: 'POST',
    agent,
    headers: { authorization: `Bearer ${token}`, 'content-type': 'application/json', ...headers },
  });
  const [response] = await once(request.end(body), 'response');
  const answer = await json(response);
  assert.equal(response.statusCode, 200, JSON.stringify(answer));
  return answer;
}

/** Each sender sends its batches in turn, no sooner than the rate calls for. */
async function drive({ url }, senders, queues, rate) {
  const began = performance.now();
  const delays = [];
  let events = 0;
  await Promise.all(
    senders.map(async (sender, at) => {
      let due = began + (1000 * at * queues[at][0].events) / rate;
      for (const batch of queues[at]) {
        if (due > performance.now()) await sleep(due - performance.now());
        const sentAt = performance.now();
        const answer = await post(`${url}/api/forward`, sender, batch.body, { 'content-encoding': 'gzip' });
        assert.equal(answer.new_events, batch.events);
        delays.push(performance.now() - sentAt);
        events += batch.events;
        due += (1000 * SENDERS * batch.events) / rate;
      }
    }),
  );
  return { events, delays, began, seconds: (performance.now() - began) / 1000 };
}

function certificateIn(home) {
  const [cert, key] = ['server.crt', 'server.key'].map((name) => path.join(home, name));
  const request = 'req -x509 -nodes -newkey ec -pkeyopt ec_paramgen_curve:P-256 -subj /CN=sri';
  const flags = ['-addext', 'subjectAltName=IP:127.0.0.1', '-out', cert, '-keyout', key];
  execFileSync('openssl', [...request.split(' '), ...flags], { stdio: 'pipe' });
  return { cert, key };
}

async function measure(home, start) {
  const batchesOf = await batchMaker(path.join(home, 'workstation'));
  let serial = 0;
  const pairEvents = batchesOf(-1).reduce((sum, { events }) => sum + events, 0);
  const queuesOf = (events) =>
    Array.from({ length: SENDERS }, () =>
      Array.from({ length: Math.ceil(events / SENDERS / pairEvents) }, () => batchesOf(serial++)).flat(),
    );
  const [steady, burst] = [queuesOf(OFFERED * SECONDS), queuesOf(BURST_EVENTS)];
  const { cert, key } = certificateIn(home);
  const clientOf = (name, role) => ({
    token: createToken(path.join(home, '.skill-runtime'), name, role).secret,
    agent: new https.Agent({ keepAlive: true, ca: fs.readFileSync(cert) }),
  });
  const senders = steady.map((_, at) => clientOf(`desk-${at}`, 'ingest'));
  const viewer = clientOf('viewer', 'viewer');

  const parser = await start([path.join(ROOT, 'test/bench/parse-server.mjs'), cert, key]);
  const floor = await drive(parser, senders, steady, Infinity);
  floor.micros = (await parser.usage()).micros;
  await parser.kill();

  const server = await start([SRI, 'serve', '--remote', '--port', '0', '--tls-cert', cert, '--tls-key', key]);
  const query = async () => {
    const began = performance.now();
    await post(`${server.url}/api/sql`, viewer, JSON.stringify({ sql: SQL }));
    return (performance.now() - began) / 1000;
  };
  const idle = await server.usage();
  const sending = drive(server, senders, steady, OFFERED);
  const queries = [];
  while (await Promise.race([sending.then(() => false), sleep(SQL_PAUSE_MS, true)])) queries.push(await query());
  const load = await sending;
  await query();
  const lag = (performance.now() - load.began) / 1000 - load.seconds;
  const { micros, megabytes } = await server.usage();
  const peak = await drive(server, senders, burst, Infinity);
  await server.kill();

  const counts =
    'select count(*) as events, count(distinct id) as ids, (select count(*) from runs) as runs from events';
  const [kept] = JSON.parse(timedNode([SRI, 'sql', counts, '--json'], home).stdout);
  const events = load.events + peak.events;
  const runs = [...steady, ...burst].flat().reduce((sum, batch) => sum + batch.runs, 0);
  assert.deepEqual(kept, { events, ids: events, runs });

  const rateOf = (run) => run.events / run.seconds;
  const verdict = `${rateOf(load) >= TARGET ? 'meets' : 'MISSES'} ${TARGET}, of ${OFFERED} offered`;
  report(`durable events, ${SENDERS} senders for ${load.seconds.toFixed(0)} s`, rateOf(load), '/s', { note: verdict });
  report(`  median wait for a batch of ${steady[0][0].events}`, median(load.delays), 'ms');
  report('  99th percentile', percentile(load.delays, 0.99), 'ms');
  report('  median SQL query meanwhile', median(queries), 's', { note: `${queries.length} queries` });
  report('  until SQL shows the last run', lag, 's');
  report('  peak memory', megabytes, 'MB');
  const cost = (micros - idle.micros) / load.events;
  report('  CPU for each event, with the engine', cost, 'µs');
  report('  beside a server that only parses', cost / (floor.micros / floor.events), 'times');
  report('a burst, as fast as it is taken', rateOf(peak), '/s');
  report('  a server that only parses', rateOf(floor), '/s');
  report('  beside that floor', rateOf(floor) / rateOf(peak), 'times');
  report('events lost to kill -9', events - kept.events, '', { note: `all ${runs} runs, ${events} events` });
}

export default () =>
  withScratch(async (home) => {
    const running = [];
    try {
      await measure(home, async (args) => running[running.push(await started(args, home)) - 1]);
    } finally {
      for (const server of running) await server.kill();
    }
  });
