import { once } from 'node:events';
import fs from 'node:fs';
import https from 'node:https';
import { expect, test } from 'vitest';
import { z } from 'zod';
import { definePlugin } from '../../../../core/plugin/plugin.js';
import { createToken, revokeToken } from '../../../../pipelines/team/tokens.js';
import { BUILT_INS } from '../../../../plugins/builtins.js';
import { FailureLimiter } from '../../../../ui/api/access/failures.js';
import { Sandbox, filesUnder } from '../../../support/sandbox.js';
import { envelope, eventually } from '../../../support/service.js';
import { teamService } from '../../../support/team.js';
import { Transcript } from '../../../support/transcript.js';

const SCHEMA = '/api/events/schema';

test('over TLS it takes what a token sends, tells a stranger nothing, and keeps no token', async () => {
  const box = new Sandbox();
  const { url, call, tokens, ask, warnings } = await teamService(box);
  const json = envelope('skill.activated');
  await expect(fetch(`${url.replace('https', 'http')}/api/health`)).rejects.toThrow();
  expect((await call('/api/health')).body).toEqual({ status: 'ok' });
  expect((await call('/api/health', { token: tokens.ingest })).body).toHaveProperty('version');

  const mixed = tokens.viewer.replace(/viewer$/, 'admin');
  for (const token of [undefined, 'x', mixed, `${tokens.admin}/../admin`, tokens.admin.toUpperCase()])
    expect((await call('/api/events', { json, token })).status).toBe(401);
  expect((await call(`/api/events?token=${tokens.ingest}`, { json })).status).toBe(401);
  expect(await ask('runs', {})).toEqual([]);
  const headers = { host: 'sri.team.example' };
  expect((await call('/api/events', { json, token: tokens.ingest, headers })).body.new_events).toBe(1);

  const kept = [...filesUnder(box.state).map((file) => fs.readFileSync(file, 'latin1')), ...warnings].join();
  for (const token of Object.values(tokens)) expect(kept).not.toContain(token.slice(4, 40));
});

test("a receiver is told the token's name", async () => {
  const box = new Sandbox();
  const handle = async ({ sender }) => ({ status: 200, body: { sender } });
  const echo = definePlugin({
    kind: 'receiver',
    type: 'echo',
    description: 'Tells who sent it.',
    config: z.strictObject({}),
    create: () => ({ routes: [{ method: 'post', path: '/echo', handle: handle as never }] }),
  });
  box.write(
    '.skill-runtime/sri.config.yaml',
    'receivers: {echo: {}}\nadapters: {events: {}}\npipelines: {all: {receivers: [echo], adapters: [events]}}',
  );
  const { call } = await teamService(box, { builtIns: [...BUILT_INS, echo] });
  const { secret } = createToken(box.state, 'ci@laptop-2', 'ingest');
  expect((await call('/echo', { json: {}, token: secret })).body).toEqual({ sender: 'ci@laptop-2' });
});

test('a browser signs in for a secure cookie, comes back to its page, and signs out', async () => {
  const { url, call, signIn, tokens } = await teamService(new Sandbox());
  const { headers: sent } = await call('/runs?skill=a%20b', { headers: { accept: 'text/html' } });
  const page = sent.location as string;
  expect((await call(page)).text).toContain('name="token"');
  expect(await call(page, { form: { token: '<b>wrong' } })).toMatchObject({
    status: 401,
    text: expect.not.stringContaining('<b>'),
  });
  for (const length of [3000, 300_000])
    expect(await call(page, { form: { token: 'x'.repeat(length) } })).toMatchObject({
      status: 401,
      text: expect.stringContaining('role="alert">The token is wrong'),
    });
  expect(await signIn(tokens.ingest)).toEqual({ cookie: '' });

  const form = { token: ` ${tokens.viewer}\r\n` };
  const { headers } = await call(page, { form, headers: { origin: url } });
  expect(headers.location).toBe('/runs?skill=a%20b');
  expect(headers['set-cookie']?.[0]).toMatch(/^__Host-sri=[\w-]{43};.* HttpOnly; Secure; SameSite=Lax$/);
  for (const next of ['//pages.example', '/\\pages.example', 'https://pages.example', '/\t/pages.example'])
    expect((await call(`/sign-in?next=${encodeURIComponent(next)}`, { form })).headers.location).toBe('/');

  const cookie = await signIn(tokens.viewer);
  expect((await call(SCHEMA, { headers: cookie })).status).toBe(200);
  for (const origin of ['https://pages.example', 'null', url.replace('https', 'http')])
    expect((await call('/sign-out', { method: 'POST', headers: { ...cookie, origin } })).status).toBe(403);
  await call('/sign-out', { method: 'POST', headers: cookie });
  expect((await call(SCHEMA, { headers: cookie })).status).toBe(401);
});

test('revocation cuts off an upload, and a new token of the same name brings back neither token nor cookie', async () => {
  const box = new Sandbox();
  const { url, tls, call, signIn, tokens, ask } = await teamService(box);
  const cookie = await signIn(tokens.admin);
  const headers = {
    authorization: `Bearer ${tokens.admin}`,
    'content-type': 'application/json',
    expect: '100-continue',
  };
  const upload = https.request(`${url}/api/events`, { method: 'POST', ca: tls?.ca, agent: false, headers });
  await once(upload, 'continue');
  upload.write(JSON.stringify(envelope('skill.activated')));
  revokeToken(box.state, 'admin');
  createToken(box.state, 'admin', 'admin');
  await once(upload, 'error');
  expect(await ask('runs', {})).toEqual([]);
  for (const caller of [{ token: tokens.admin }, { headers: cookie }])
    expect((await call(SCHEMA, caller)).status).toBe(401);
});

test('revocation ends the open streams of a token and of its cookie, and no other', async () => {
  const box = new Sandbox();
  const { open, call, signIn, tokens } = await teamService(box);
  const listen = async (caller) => {
    const stream = await open('/api/stream', caller);
    const heard = { text: '', closed: new Promise((resolve) => stream.on('close', resolve)) };
    stream.on('data', (chunk) => (heard.text += chunk));
    return heard;
  };
  const revoked = [await listen({ token: tokens.viewer }), await listen({ headers: await signIn(tokens.viewer) })];
  const other = await listen({ token: tokens.admin });
  revokeToken(box.state, 'viewer');
  await call('/api/events', { json: envelope('skill.activated'), token: tokens.ingest });
  await eventually(() => expect(other.text).toContain('event: run'));
  for (const stream of revoked) await stream.closed;
  for (const { text } of revoked) expect(text).not.toContain('event: run');
});

test('"Show source" is off, even for an admin and a file that the service has', async () => {
  const { call, tokens, ask } = await teamService(new Sandbox().lay('claude-code', 'clean'));
  const [[id]] = (await ask('sql', { sql: 'select id from events limit 1' })).rows as string[][];
  expect((await ask('event_source', { id })).text).not.toBe('');
  expect((await call(`/api/events/${id}/source`, { token: tokens.admin })).status).toBe(403);
});

test('missed triggers are found without reading a prompt, even from a file that the service has', async () => {
  const box = new Sandbox();
  box.write(
    '.claude/skills/prune/SKILL.md',
    '---\nname: prune\ndescription: Cut back fruit trees in winter.\n---\nCut.\n',
  );
  const session = new Transcript('s', { cwd: box.project }).user('Cut back the fruit trees.').offer('- prune: C.');
  box.write(
    '.claude/projects/p/s.jsonl',
    String(session.say().typed('prune').instructions(`${box.home}/.claude/skills/prune`)),
  );
  const { call, tokens } = await teamService(box);
  const { text } = await call('/api/skills/prune/why?agent=claude-code&show_requests=true', { token: tokens.admin });
  const [{ missed }] = JSON.parse(text);
  expect(missed.turns).toMatchObject([{ evidence: [{ basis: 'typed_next' }] }]);
  expect(missed.note).toContain('A team service has no session files');
  expect(text).not.toContain('fruit');
});

test.each([false, true])('wrong tokens are limited by their address (behind a proxy: %s)', async (behindProxy) => {
  const { call, tokens } = await teamService(new Sandbox(), { behindProxy });
  const from = (addresses, token = 'wrong') => call(SCHEMA, { token, headers: { 'x-forwarded-for': addresses } });
  // All but the last address are the caller's own claim.
  for (let at = 0; at < 10; at++) expect((await from(`198.51.100.${at}, 192.0.2.1`)).status).toBe(401);
  const { status, headers } = await from('192.0.2.1');
  expect([status, Number(headers['retry-after']) > 1]).toEqual([429, true]);
  const form = { form: { token: 'wrong' }, headers: { 'x-forwarded-for': '192.0.2.1' } };
  expect((await call('/sign-in', form)).status).toBe(429);
  expect((await from('192.0.2.2')).status).toBe(behindProxy ? 401 : 429);
  expect((await from('192.0.2.1', tokens.ingest)).status).toBe(200);
});

test('the limit lifts after a minute', () => {
  let now = 0;
  const failures = new FailureLimiter(() => now);
  expect(Array.from({ length: 11 }, () => failures.add('a')).slice(9)).toEqual([undefined, 60]);
  now = 60_000;
  expect(failures.add('a')).toBeUndefined();
});
