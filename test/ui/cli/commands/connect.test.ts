import fs from 'node:fs';
import { expect, test } from 'vitest';
import { removeConnection } from '../../../../pipelines/config/connect.js';
import { loadConfig } from '../../../../pipelines/config/load.js';
import { connect, mockServer } from '../../../support/forwarding.js';
import { Sandbox } from '../../../support/sandbox.js';
import { makeCertificate, teamService } from '../../../support/team.js';

test('connect tests the server, keeps the token out of the config, and a scan then forwards', async () => {
  const [box, team] = [new Sandbox().lay('claude-code', 'script-fails'), await teamService(new Sandbox())];
  const token = box.write('token.txt', `\ufeff${team.tokens.ingest}\r\n`);
  const done = await box.sri('connect', team.url, '--token-file', token, '--ca-file', team.tls?.tlsCert);
  expect(done).toMatchObject({ code: 0, stdout: `✓ Connected to ${team.url} as ingest.\n` });
  expect(done.stderr).toContain('Nothing has been sent yet');
  fs.rmSync(token);
  expect(await team.ask('runs', {})).toEqual([]);
  await box.json('scan');
  expect(await team.ask('runs', {})).toMatchObject([{ sender: 'ingest', verdict: 'failed' }]);
  expect((await box.sri('status')).stdout).toMatch(/Exporter +forward: ok, \d+ events sent to https:/);
  expect(await box.placesHolding(team.tokens.ingest)).toEqual([`${box.state}/forward.token`]);
  expect(fs.statSync(`${box.state}/forward.token`).mode & 0o777).toBe(0o600);
  box.write(token, team.tokens.ingest);
  const again = await box.sri('connect', team.url, '--token-file', token, '--ca-file', team.tls?.tlsCert);
  expect(again.stderr).toMatch(/^\d+ events already sent to https:/);
  expect(await box.json('disconnect')).toEqual({ disconnected: true });
  expect(fs.existsSync(`${box.state}/forward.token`)).toBe(false);
});

test('each fault is named, and nothing is saved', async () => {
  const [box, team] = [new Sandbox(), await teamService(new Sandbox())];
  const [{ ingest, viewer }, ca] = [team.tokens, team.tls?.tlsCert];
  const plain = await mockServer();
  for (const [words, url, token, authority] of [
    ['not trusted', team.url, ingest, undefined],
    ['not trusted', team.url, ingest, makeCertificate(box).tlsCert],
    ['no certificate', team.url, ingest, team.tls?.tlsKey],
    ['wrong, or was revoked', team.url, ingest.replace('sri_', 'sri_0'), ca],
    ['ingest role', team.url, viewer, ca],
    ['is empty', team.url, '\n', ca],
    ['other text', team.url, JSON.stringify({ token: ingest }), ca],
    ['not saved as UTF-8', team.url, Buffer.from(`\ufeff${ingest}`, 'utf16le'), ca],
    ['does not speak TLS', plain.url.replace('http', 'https'), ingest, ca],
    ['without https', 'http://sri.invalid', ingest, ca],
    ['no credentials', team.url.replace('//', '//me:HUSH@'), ingest, ca],
    ['not a URL', 'sri.invalid', ingest, ca],
  ] as const) {
    const message = await connect(box, url, token as string, authority).catch((error) => error.message);
    expect(message).toContain(words);
    expect(message).not.toMatch(/HUSH|sri_/);
  }
  expect(fs.existsSync(box.state)).toBe(false);
});

const HEAD = '# mine\nversion: 1\nreceivers: { events: {} }\nadapters: { events: {} }\n';
const PARTS = 'receivers: [events], adapters: [events]';

test.each([
  ['no exporters', `${HEAD}pipelines:\n  a: { ${PARTS} }\n`],
  ['an empty section', `${HEAD}exporters:\n  # mine too\npipelines:\n  a: { ${PARTS}, exporters: }\n`],
  ['a BOM and CRLF', `\ufeff${HEAD}pipelines:\n  a: { ${PARTS} }\n`.replaceAll('\n', '\r\n')],
  [
    'a shared list',
    `${HEAD}exporters: { jsonl: {} }\npipelines:\n  a: { ${PARTS}, exporters: &out [jsonl] }\n  b: { ${PARTS}, exporters: *out }\n`,
  ],
])('a config with %s keeps its comments and its other exporters', async (_, text) => {
  const [box, server] = [new Sandbox(), await mockServer()];
  const file = box.write('.skill-runtime/sri.config.yaml', text);
  const listed = async () => (await loadConfig(box)).pipelines.map(({ exporters }) => exporters.map(({ id }) => id));
  const before = await listed();
  await connect(box, server.url);
  await connect(box, server.url);
  expect(await listed()).toEqual(before.map((ids) => [...ids, 'forward']));
  expect(fs.readFileSync(file, 'utf8').match(/# .*/g)).toEqual(text.match(/# .*/g));
  await removeConnection(box);
  expect(await listed()).toEqual(before);
});
