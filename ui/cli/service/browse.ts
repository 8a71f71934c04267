// Opens the web app in a browser, and runs a temporary service if none is running.
import { spawn } from 'node:child_process';
import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import open from 'open';
import { UserError } from '../../../core/util/errors.js';
import { type Host, currentHost, stateFolder } from '../../../core/plugin/host.js';
import { serviceStatus } from '../../api/control-client.js';
import { color, note, print } from '../terminal.js';
import { type Launch, serveCommand } from './process.js';

const POLL_MS = 100;
const SIGNALS = ['SIGINT', 'SIGTERM', 'SIGHUP'] as const;

/** A machine may have no browser, so print the address too. */
export async function openPage(url: string): Promise<void> {
  await open(url).catch(() => note('No browser could be started.'));
}

async function show(url: string, more = ''): Promise<void> {
  print('', `The web app is at ${color.cyan(url)}${more}`);
  await openPage(url);
}

/** Opens the page of the service. If none runs, it runs one until Ctrl-C, and so leaves nothing behind. */
export async function browseUntilStopped(launch: Launch, host: Host = currentHost()): Promise<void> {
  const state = stateFolder(host);
  const running = await serviceStatus(state);
  if (running) return show(running.url);
  const [program = '', ...args] = serveCommand(launch);
  // In its own process group the child gets one signal, from here, and not the terminal's as well.
  const child = spawn(program, args, { env: host.env, detached: true, stdio: ['ignore', 'ignore', 'pipe'] });
  let stderr = '';
  child.stderr.on('data', (chunk: Buffer) => (stderr = (stderr + chunk.toString()).slice(-4000)));
  const ended = once(child, 'close');
  const stop = (): boolean => child.killed || child.kill('SIGTERM');
  for (const signal of SIGNALS) process.on(signal, stop);
  process.on('exit', stop);
  while (child.exitCode === null && child.signalCode === null && !child.killed) {
    await sleep(POLL_MS);
    const status = await serviceStatus(state);
    if (!status?.ready) continue;
    await show(status.url, color.dim('  (Ctrl-C stops it)'));
    break;
  }
  const [code] = (await ended) as [number | null];
  if (code && !child.killed)
    throw new UserError(
      `The web app stopped.\n${stderr.replace(/^sri: /m, '').trim()}`,
      launch.port === undefined ? '`sri ui` starts it in the background, and takes --port.' : undefined,
    );
}
