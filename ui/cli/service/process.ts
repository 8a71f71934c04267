// Starts and stops the service in the background.
import { spawn } from 'node:child_process';
import fs from 'node:fs';
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { lastingNodePath } from '../../../core/install/node-path.js';
import { UserError } from '../../../core/util/errors.js';
import { currentHost, expandHome } from '../../../core/plugin/host.js';
import { packageFile } from '../../../core/util/package-files.js';
import type { Placement } from '../../api/access/placement.js';
import { ServiceHung, callService, serviceStatus } from '../../api/control-client.js';
import type { ServiceStatus } from '../../api/control-protocol.js';
import { placementFlags } from './flags.js';
import { type ServiceRecord, recordedService } from './record.js';

const POLL_MS = 50;
const STOP_WAIT_MS = 20_000;
const MAX_LOG_BYTES = 5 * 2 ** 20;

export interface Launch extends Placement {
  config?: string;
}

export const logFile = (state: string): string => path.join(state, 'logs', 'service.log');

const absolute = (config: string): string => path.resolve(expandHome(config, currentHost()));

export const serveCommand = ({ port, config, ...placement }: Launch): string[] => [
  lastingNodePath(currentHost()),
  packageFile('dist/ui/cli/main.js'),
  'serve',
  ...(port === undefined ? [] : ['--port', String(port)]),
  ...(config ? ['--config', absolute(config)] : []),
  ...placementFlags(placement),
];

function openLog(file: string): { descriptor: number; size: number } {
  fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
  if ((fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0) > MAX_LOG_BYTES) fs.renameSync(file, `${file}.old`);
  const descriptor = fs.openSync(file, 'a', 0o600);
  return { descriptor, size: fs.fstatSync(descriptor).size };
}

/** Resolves once the service is ready. */
export async function startService(state: string, launch: Launch): Promise<ServiceStatus> {
  const { descriptor, size } = openLog(logFile(state));
  const [program = '', ...args] = serveCommand(launch);
  const { SRI_CONFIG } = process.env;
  // The service must not keep the current folder open, so relative settings are resolved first.
  const env = { ...process.env, SRI_HOME: state, ...(SRI_CONFIG && { SRI_CONFIG: absolute(SRI_CONFIG) }) };
  const child = spawn(program, args, {
    cwd: state,
    env,
    detached: true,
    windowsHide: true,
    stdio: ['ignore', descriptor, descriptor],
  });
  fs.closeSync(descriptor);
  child.unref();
  for (;;) {
    await sleep(POLL_MS);
    const ended = child.exitCode !== null || child.signalCode !== null;
    const status = await serviceStatus(state);
    if (status?.ready) return status;
    if (ended && !status) {
      const logged = fs.readFileSync(logFile(state)).toString('utf8', size).trim();
      throw new UserError(`The service did not start.\n${logged.replace(/^sri: /m, '')}`);
    }
  }
}

function isAlive(pid: number): boolean {
  try {
    return process.kill(pid, 0);
  } catch {
    return false;
  }
}

/** Resolves to the service that was stopped, if one ran. One that does not answer, or does not stop, is killed. */
export async function stopService(state: string): Promise<ServiceRecord | undefined> {
  let service: ServiceRecord | undefined;
  try {
    service = await serviceStatus(state);
    if (service) await callService(state, 'stop', {});
  } catch (error) {
    if (!(error instanceof ServiceHung)) throw error;
    service = recordedService(state);
    if (service) process.kill(service.pid, 'SIGKILL');
    return service;
  }
  const deadline = Date.now() + STOP_WAIT_MS;
  // The service removes its record once it has let go of the store.
  while (service && isAlive(service.pid) && recordedService(state)?.pid === service.pid) {
    if (Date.now() > deadline) return process.kill(service.pid, 'SIGKILL') ? service : undefined;
    await sleep(POLL_MS);
  }
  return service;
}
