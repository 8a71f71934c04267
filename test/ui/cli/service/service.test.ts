import fs from 'node:fs';
import net from 'node:net';
import path from 'node:path';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { expect, onTestFinished, test } from 'vitest';
import { Store } from '../../../../core/store/store.js';
import { BUILT_INS } from '../../../../plugins/builtins.js';
import { loginUnit } from '../../../../ui/cli/service/at-login.js';
import { placementFlags, placementOf } from '../../../../ui/cli/service/flags.js';
import { recordedService } from '../../../../ui/cli/service/record.js';
import { Sandbox } from '../../../support/sandbox.js';
import { eventually } from '../../../support/service.js';

test('start, status, restart and stop manage one background service', async () => {
  const box = new Sandbox();
  onTestFinished(() => box.sri('stop'));
  const started = await box.json('start', '--port', '0', '--at-login');
  expect((await fetch(`${started.url}/api/health`)).status).toBe(200);
  expect((await box.json('start')).pid).toBe(started.pid);
  expect((await box.sri('status')).stdout).toContain(started.url);

  const restarted = await box.json('restart');
  expect([restarted.url, restarted.pid === started.pid]).toEqual([started.url, false]);
  const { file } = loginUnit(box.host, [], '');
  expect(fs.readFileSync(file, 'utf8')).toContain('serve');

  expect(await box.json('stop', '--at-login')).toEqual({ running: false, stopped: true });
  expect(fs.existsSync(file)).toBe(false);
  expect(await box.sri('status')).toMatchObject({ code: 3, stdout: expect.stringContaining('not running') });
}, 120_000);

test('the store is free by the time that `sri stop` sees the service gone', async () => {
  const box = new Sandbox().lay('claude-code', 'fork');
  await box.json('start', '--port', '0');
  const stopping = box.sri('stop');
  while (recordedService(box.state)) await nextTurn();
  const store = await Store.tryOpen(box.state);
  await store?.close();
  expect([store !== undefined, (await stopping).code]).toEqual([true, 0]);
});

test('a restart that could not start leaves the service running', async () => {
  const box = new Sandbox();
  onTestFinished(() => box.sri('stop'));
  const { file } = await box.json('config', 'init');
  const { pid } = await box.json('start', '--port', '0');
  const refuses = async (flags: string[], words: string) =>
    expect(await box.sri('restart', ...flags)).toMatchObject({ code: 1, stderr: expect.stringContaining(words) });
  await refuses(['--config', 'gone.yaml'], 'gone.yaml');
  await refuses(['--remote'], 'tokens in the clear');
  fs.appendFileSync(file, 'bogus: 1\n');
  await refuses([], 'unknown section "bogus"');
  expect(await box.json('status')).toMatchObject({ running: true, pid });
}, 120_000);

test('a placement comes back whole from its flags', () => {
  const placement: Required<Omit<Parameters<typeof placementFlags>[0], 'port'>> = {
    host: '::1',
    remote: true,
    behindProxy: true,
    tlsCert: '/a b/cert.pem',
    tlsKey: '/key.pem',
    sqlMemory: 512,
  };
  for (const each of [placement, {}]) expect(placementOf(placementFlags(each))).toEqual(each);
});

test.each(['--config', 'SRI_CONFIG'])(
  'a config that %s names with a tilde is the same to the service and to the commands',
  async (way) => {
    const box = new Sandbox();
    onTestFinished(() => box.sri('stop'));
    const file = box.write('mine.yaml', fs.readFileSync((await box.json('config', 'init')).file));
    const flags = way === '--config' ? ['--config=~/mine.yaml'] : [];
    if (way === 'SRI_CONFIG') box.env.SRI_CONFIG = '~/mine.yaml';
    expect(await box.json('start', '--port', '0', ...flags)).toMatchObject({ config: file });
    expect(await box.json('runs', ...flags)).toEqual([]);
  },
  120_000,
);

test('a start that fails says why', async () => {
  const taken = net.createServer().listen(0, '127.0.0.1');
  onTestFinished(() => void taken.close());
  await new Promise((resolve) => taken.once('listening', resolve));
  const { port } = taken.address() as net.AddressInfo;
  const { code, stderr } = await new Sandbox().sri('start', '--port', String(port));
  expect([code, stderr]).toEqual([1, expect.stringMatching(/another program is using it[\s\S]*--port/)]);
});

test('paths stay text in the login units, and no other variable goes into them', () => {
  const host = { home: '/home/a', env: { SRI_HOME: '/odd "state" 100%/<$x>', API_TOKEN: 'hidden' } };
  const argv = ['/my node', '/a&b/$main.js', 'serve'];
  const systemd = loginUnit(host, argv, '/log', BUILT_INS, 'linux');
  expect(systemd.link).toBe(path.join('/home/a/.config/systemd/user/default.target.wants/sri.service'));
  expect(systemd.text).toContain('ExecStart="/my node" "/a&b/$$main.js" "serve"');
  expect(systemd.text).toContain('Environment="SRI_HOME=/odd \\"state\\" 100%%/<$x>"');
  const launchd = loginUnit(host, argv, '/log', BUILT_INS, 'darwin');
  expect(launchd.text).toContain('<string>/a&amp;b/$main.js</string>');
  expect(launchd.text).toContain('100%/&lt;$x&gt;');
  expect(systemd.text + launchd.text).not.toContain('hidden');
});

test('of services that are started at once on a new store, one runs and the others name it', async () => {
  const box = new Sandbox();
  const logs = ['', '', ''];
  const services = logs.map((_, at) => {
    const child = box.spawn('serve', '--port', '0');
    child.stderr.on('data', (chunk) => (logs[at] += chunk));
    return child;
  });
  await eventually(() => expect(services.filter(({ exitCode }) => exitCode === 1)).toHaveLength(2));
  const { pid } = await box.json('status');
  expect(services.filter(({ exitCode }) => exitCode === null).map((child) => child.pid)).toEqual([pid]);
  expect(logs.filter((log) => log.includes(`running already, as process ${pid}`))).toHaveLength(2);
}, 120_000);

test.each(['linux', 'darwin'] as const)(
  "a login unit on %s finds OpenCode's files where this shell does",
  (platform) => {
    const env = { OPENCODE_DB: 'work.db', OPENCODE_CONFIG: '/etc/oc.json', OPENCODE_DISABLE_EXTERNAL_SKILLS: 'true' };
    const { text } = loginUnit(
      { home: '/home/a', env: { ...env, OPENCODE_CONFIG_CONTENT: 'hidden' } },
      [],
      '',
      BUILT_INS,
      platform,
    );
    for (const [name, value] of Object.entries(env))
      expect(text).toMatch(new RegExp(`${name}(=|</key><string>)${value}`));
    expect(text).not.toContain('hidden');
  },
);

test('the variables that the config would lack at login are named, and their values go nowhere', async () => {
  const box = new Sandbox();
  onTestFinished(() => box.sri('stop'));
  Object.assign(box.env, { NEEDED: 'hidden-1', PREFERRED: 'hidden-2' });
  const match = ['${env:NEEDED}', '${env:PREFERRED:-a}', '${env:UNSET:-b}', '${env:HOME}/c', 'd$${env:LITERAL}'];
  const main = { receivers: [], adapters: [], redactors: ['patterns'] };
  box.write(
    '.skill-runtime/sri.config.yaml',
    JSON.stringify({ redactors: { patterns: { match } }, pipelines: { main } }),
  );
  const { stdout, stderr } = await box.sri('start', '--port', '0', '--at-login');
  const { file, advice } = loginUnit(box.host, [], '');
  expect(stderr).toContain(`will lack NEEDED, PREFERRED, which your config uses. ${advice}`);
  expect(stdout + stderr + fs.readFileSync(file, 'utf8')).not.toContain('hidden');
}, 120_000);
