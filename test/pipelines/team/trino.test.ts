// The faults that a real Trino cannot be asked for, on a scripted one.
import { once } from 'node:events';
import http from 'node:http';
import { text } from 'node:stream/consumers';
import { expect, onTestFinished, test } from 'vitest';
import { createLake, queryLake } from '../../../pipelines/team/lake/lake.js';
import { TrinoSession } from '../../../pipelines/team/lake/trino.js';
import { Sandbox } from '../../support/sandbox.js';
import { eventually } from '../../support/service.js';

const sessionAt = (url, env = {}) => new TrinoSession(url, { home: '', env });
const fault = (errorName) => ({ error: { errorName, message: errorName } });
const table = (columns, ...data) => ({ columns: columns.map(([name, type]) => ({ name, type })), data });

/** `answer` gives a page of results for a statement, or a status. */
async function scripted(answer) {
  const statements: string[] = [];
  const server = http.createServer(async (request, response) => {
    if (request.method === 'POST') statements.push(await text(request));
    const page = request.method === 'POST' ? { nextUri: `${url}/next` } : answer(statements.at(-1));
    if (typeof page === 'number') response.writeHead(page).end('<html>');
    else response.end(JSON.stringify({ id: 'q', ...page }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  const warnings: string[] = [];
  const log = { info() {}, warn: (message) => void warnings.push(message) };
  return { trino: sessionAt(url), statements, warnings, ask: () => queryLake(sessionAt(url), { sql: 'select;' }, log) };
}

test.each([
  ['trino.test:8080', {}, 'not the URL'],
  ["http://trino.test/hive/sri'--", {}, 'not the URL'],
  ['https://me:hunter2@trino.test', {}, 'A password in the URL'],
  ['http://trino.test', { TRINO_PASSWORD: 'hunter2' }, 'without TLS'],
])('%s is refused before anything is sent', (url, env, cause) => {
  expect(() => sessionAt(url, env)).toThrow(cause);
});

test.each([
  [401, 'refused the user'],
  [500, 'Cannot query Trino at'],
  [200, 'did not answer as Trino does'],
])('the status %i is explained', async (status, cause) => {
  await expect((await scripted(() => status)).ask()).rejects.toThrow(cause);
});

test('a query that meets a merge is asked again, and a reader who may not look for new days is told', async () => {
  const columns = [
    ['at', 'timestamp'],
    ['at', 'decimal(3, 1)'],
  ];
  const pages = [
    fault('PERMISSION_DENIED'),
    fault('HIVE_CANNOT_OPEN_SPLIT'),
    table(columns, ['2026-01-02 03:04:05.006', '1.5']),
  ];
  const { ask, warnings, statements } = await scripted(() => pages.shift());
  expect(await ask()).toMatchObject({
    columns: [{ name: 'at' }, { name: 'at:1' }],
    rows: [['2026-01-02T03:04:05.006Z', 1.5]],
  });
  expect(statements.slice(1)).toEqual(['select', 'select']);
  expect(warnings).toEqual([expect.stringContaining('newest days may be missing')]);
});

test("init never drops a table that is someone else's", async () => {
  const { trino, statements } = await scripted(() => table([['text', 'varchar']], ['CREATE TABLE run_log (a bigint)']));
  await expect(createLake(trino, 'file:///lake')).rejects.toThrow("is not sri's");
  expect(statements.join()).not.toContain('drop');
});

/** Each request takes the next of `replies`: a page or a status. Any later one is left waiting. */
async function replying(...replies) {
  const seen: string[] = [];
  const server = http.createServer((request, response) => {
    seen.push(`${request.method} ${request.url}`);
    const reply = request.method === 'DELETE' ? 204 : replies.shift();
    if (typeof reply === 'number') response.writeHead(reply, { location: '/moved' }).end();
    else if (reply) response.end(JSON.stringify({ id: 'q', ...reply, nextUri: reply.next && url + reply.next }));
  });
  await once(server.listen(0, '127.0.0.1'), 'listening');
  onTestFinished(() => server.close().closeAllConnections());
  const url = `http://127.0.0.1:${(server.address() as { port: number }).port}`;
  return { url, seen };
}

const numbers = (...values) => table([['n', 'integer']], ...values.map((value) => [value]));

test('the rows of every reply are kept, also of the first, and a busy server is asked again', async () => {
  const { url, seen } = await replying(503, { ...numbers(1), next: '/a' }, 502, 504, 429, numbers(2), 307, numbers(3));
  expect((await sessionAt(url).run('select', 1000)).rows).toEqual([[1], [2]]);
  expect((await sessionAt(url).run('select', 1000)).rows).toEqual([[3]]);
  expect(seen.map((line) => line.split(' ')[0]).join()).toBe('POST,POST,GET,GET,GET,GET,POST,POST');
});

test('a query is deleted when its pages cannot be fetched', async () => {
  const { url, seen } = await replying({ next: '/a' }, ...Array(10).fill(503));
  await expect(sessionAt(url).run('select', 1000)).rejects.toThrow('it answered 503');
  expect([seen.length, seen.at(-1)]).toEqual([12, 'DELETE /a']);
});

test.each([
  ['SIGINT', 130],
  ['SIGTERM', 143],
] as const)('%s deletes the query', async (signal, code) => {
  const { url, seen } = await replying({}, { next: '/a' });
  const child = new Sandbox().spawn('sql', '--trino', url, 'select 1');
  await eventually(() => expect(seen).toContain('GET /a'));
  child.kill(signal);
  await child.exited;
  expect([child.exitCode, seen.at(-1)]).toEqual([code, 'DELETE /a']);
});
