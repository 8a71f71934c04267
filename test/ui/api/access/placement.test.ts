import fs from 'node:fs';
import { expect, onTestFinished, test } from 'vitest';
import { authenticate, createToken, listTokens, revokeToken, tokenFolder } from '../../../../pipelines/team/tokens.js';
import { checkPlacement } from '../../../../ui/api/access/placement.js';
import { Sandbox } from '../../../support/sandbox.js';
import { clientOf, makeCertificate } from '../../../support/team.js';

test('whatever would serve others without tokens or TLS is refused', () => {
  const box = new Sandbox();
  const { tlsCert, tlsKey } = makeCertificate(box);
  const check = (placement) => () => checkPlacement(placement, box.state);
  const remote = true;
  expect(check({ remote, tlsCert, tlsKey })).toThrow('needs a token');
  createToken(box.state, 'dashboard', 'viewer');
  for (const host of ['0.0.0.0', '::', '', '0', '192.0.2.1', '127.0.0.1.team.example', '127.999.0.1']) {
    expect(check({ host })).toThrow('not a loopback address');
    expect(check({ host, remote, behindProxy: true })).toThrow('loopback only');
  }
  expect(check({ remote })).toThrow('in the clear');
  expect(check({ behindProxy: true })).toThrow('for a team service');
  expect(check({ tlsCert, tlsKey })).toThrow('for a team service');
  expect(check({ remote, tlsCert })).toThrow('--tls-key is missing');
  expect(check({ remote, tlsCert, tlsKey: `${tlsKey}.old` })).toThrow('no such file');
  for (const wrong of [tlsCert, makeCertificate(box, 'other').tlsKey, box.write('empty.key', '')])
    expect(check({ remote, tlsCert, tlsKey: wrong })).toThrow('not a certificate and its key');
  for (const safe of [{}, { host: '::1' }, { remote, behindProxy: true }, { remote, host: '0.0.0.0', tlsCert, tlsKey }])
    expect(check(safe)).not.toThrow();
});

test("a token's name is never a path, is given once, and a damaged file admits nobody", () => {
  const box = new Sandbox();
  const { secret } = createToken(box.state, 'dashboard', 'viewer');
  for (const name of ['', '../dashboard', 'a/b', '.x', 'Dashboard', 'a b', 'a\n', 'a'.repeat(65)]) {
    expect(() => createToken(box.state, name, 'admin')).toThrow("cannot be a token's name");
    expect(() => revokeToken(box.state, name)).toThrow('There is no token');
  }
  expect(() => createToken(box.state, 'dashboard', 'admin')).toThrow('already');
  expect(authenticate(box.state, secret)?.role).toBe('viewer');
  expect(fs.statSync(`${tokenFolder(box.state)}/dashboard.json`).mode & 0o777).toBe(0o600);
  box.write(`${tokenFolder(box.state)}/dashboard.json`, '{"role":"admin"}');
  expect([authenticate(box.state, secret), listTokens(box.state)]).toEqual([undefined, []]);
});

test('from the command line: a token, a start, a restart that still asks for it, and a revocation', async () => {
  const box = new Sandbox();
  onTestFinished(() => box.sri('stop'));
  const { ca, flags, tlsCert } = makeCertificate(box);
  expect(await box.sri('serve', '--port', '0', ...flags)).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('sri token create'),
  });
  const token = (await box.sri('token', 'create', 'dashboard', '--role', 'ingest')).stdout.trim();
  expect(await box.json('token', 'list')).toEqual([
    { name: 'dashboard', role: 'ingest', created_at: expect.any(String) },
  ]);
  await box.json('start', '--port', '0', ...flags);
  const { call } = clientOf((await box.json('restart')).url, ca);
  box.write(tlsCert, 'a renewal that went wrong');
  expect((await box.sri('restart')).stderr).toContain('are not a certificate and its key');
  const statusWith = async (given?) => (await call('/api/events', { json: [], token: given })).status;
  expect([await statusWith(), await statusWith(token)]).toEqual([401, 200]);
  await box.json('token', 'revoke', 'dashboard');
  expect(await statusWith(token)).toBe(401);
}, 120_000);
