// The manual's nginx example, word for word but for its ports and files, in front of the real service.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freePorts } from '../support/ports.js';
import { revokeToken } from '../../pipelines/team/tokens.js';
import { ROOT, Sandbox } from '../support/sandbox.js';
import { envelope, eventually } from '../support/service.js';
import { clientOf, makeCertificate, teamService } from '../support/team.js';
import { audit, withBrowser } from './web/browser.js';

const openPage = withBrowser();

async function behindNginx(box, serviceUrl) {
  const { tlsCert, tlsKey, ca } = makeCertificate(box);
  const address = `127.0.0.1:${(await freePorts(1))[0]}`;
  const example = (
    /```nginx\n([^`]+)```/.exec(fs.readFileSync(path.join(ROOT, 'docs/reference/team.md'), 'utf8'))?.[1] ?? ''
  )
    .replace('listen 443', `listen ${address}`)
    .replace('http://127.0.0.1:4319', serviceUrl)
    .replace(/\S+fullchain\.pem/, tlsCert)
    .replace(/\S+key\.pem/, tlsKey);
  const folders = ['client_body', 'proxy', 'fastcgi', 'uwsgi', 'scgi'].map((kind) => `${kind}_temp_path ${kind};`);
  const config = `daemon off; master_process off; pid nginx.pid; error_log stderr crit; events {} http { access_log off; ${folders.join(' ')} ${example} }`;
  const args = ['-p', box.home, '-e', 'stderr', '-c', box.write('nginx.conf', config)];
  const nginx = spawn(process.env.NGINX ?? 'nginx', args, { stdio: ['ignore', 'ignore', 'inherit'] });
  onTestFinished(() => void nginx.kill('SIGKILL'));
  const url = `https://${address}`;
  const client = clientOf(url, ca);
  await eventually(async () => expect((await client.call('/api/health')).body).toEqual({ status: 'ok' }));
  return { url, ...client };
}

test('behind nginx a browser signs in, sees a run arrive, and is turned out when its token is revoked', async () => {
  const box = new Sandbox();
  const { url: serviceUrl, tokens } = await teamService(box, { behindProxy: true });
  const { url, call } = await behindNginx(box, serviceUrl);
  const { page, sees, click } = await openPage(url);
  const signIn = async (token) => {
    await page.getByLabel('Viewer token').fill(token);
    await click('button', 'Sign in');
  };

  await page.goto('/runs?agent=my-agent');
  await signIn(tokens.ingest);
  await sees('That token can only send');
  await audit(page);
  await signIn(tokens.viewer);
  await page.waitForURL('/runs?agent=my-agent');
  expect(await page.evaluate('document.cookie')).toBe('');

  // More than nginx takes unless it is told to.
  const json = envelope('skill.activated', { skill: { name: 'mulching' }, payload: { unread: 'x'.repeat(2 ** 21) } });
  expect((await call('/api/events', { json, token: tokens.ingest })).status).toBe(200);
  await page.getByRole('link', { name: 'mulching' }).first().waitFor();

  revokeToken(box.state, 'viewer');
  await page.getByLabel('Viewer token').waitFor();
});
