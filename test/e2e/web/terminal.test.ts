// The commands that lead to the web app, on a real terminal made by util-linux's `script`.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import fs from 'node:fs';
import path from 'node:path';
import { expect, onTestFinished, test } from 'vitest';
import { freePorts } from '../../support/ports.js';
import { SRI, Sandbox } from '../../support/sandbox.js';
import { eventually } from '../../support/service.js';

test.runIf(process.platform === 'linux')('`sri demo` opens its samples, and Ctrl-C leaves nothing', async () => {
  const box = new Sandbox();
  const [opened, scratch] = [path.join(box.home, 'opened'), path.join(box.home, 't')];
  fs.mkdirSync(scratch);
  const BROWSER = box.write('browser', `#!/bin/sh\necho "$1" > ${opened}\n`);
  fs.chmodSync(BROWSER, 0o755);
  const [PORT] = await freePorts(1);
  const terminal = spawn('script', ['-qec', 'exec "$NODE" "$SRI" demo --port "$PORT"', '/dev/null'], {
    env: { ...box.env, BROWSER, TMPDIR: scratch, NODE: process.execPath, SRI, PORT },
  });
  onTestFinished(() => void terminal.kill());
  let shown = '';
  terminal.stdout.on('data', (chunk) => (shown += chunk));
  const url = (await eventually(() => /http:\S+/.exec(fs.readFileSync(opened, 'utf8'))![0])) as string;
  await eventually(() => expect(shown).toContain(`The web app is at ${url}`));
  expect(await (await fetch(`${url}/api/runs?verdict=failed`)).json()).not.toEqual([]);
  expect([new URL(url).port, (await (await fetch(`${url}/api/settings`)).json()).deployment.demo]).toEqual([
    PORT,
    true,
  ]);
  expect(await (await fetch(url)).text()).toContain('<div id="app">');

  terminal.stdin.write('\x03');
  expect(await once(terminal, 'close')).toEqual([0, null]);
  await expect(fetch(url)).rejects.toThrow();
  expect(fs.readdirSync(scratch)).toEqual([]);
  expect(fs.existsSync(box.state)).toBe(false);
});
