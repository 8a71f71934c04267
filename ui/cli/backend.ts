// Gives a command its client: the running service if there is one, else the store itself.
import path from 'node:path';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../core/util/errors.js';
import { type Host, type Logger, currentHost, expandHome, stateFolder } from '../../core/plugin/host.js';
import type { Client } from '../../pipelines/operations/index.js';
import type { Runtime } from '../../pipelines/runtime/runtime.js';
import { callService, serviceStatus } from '../api/control-client.js';
import { PROTOCOL, type ServiceStatus } from '../api/control-protocol.js';
import type { GlobalOptions } from './options.js';
import { note, terminalLog } from './terminal.js';

const RETRY_MS = 60;
const QUIET_WAIT_MS = 2000;

/** One process owns the store at a time. This finds the service that does, or waits to become the owner. */
export async function serviceOrStore(
  options: GlobalOptions,
  host: Host,
  log: Logger,
): Promise<{ service: ServiceStatus } | { runtime: Runtime }> {
  const began = Date.now();
  let told = false;
  for (;;) {
    const service = await serviceStatus(stateFolder(host));
    if (service) return { service };
    const { tryOpenRuntime } = await import('../../pipelines/runtime/open.js');
    const runtime = await tryOpenRuntime({ host, log, configFile: options.config });
    if (runtime) return { runtime };
    if (!told && Date.now() - began > QUIET_WAIT_MS) {
      note('Waiting for another sri command to finish…');
      told = true;
    }
    await sleep(RETRY_MS * (0.5 + Math.random()));
  }
}

/** Runs `work` through the service if there is one, and if not on the store itself, whose runtime it is then given. */
export async function withBackend<Result>(
  options: GlobalOptions,
  work: (ask: Client, runtime?: Runtime) => Promise<Result>,
  host: Host = currentHost(),
): Promise<Result> {
  const owner = await serviceOrStore(options, host, terminalLog);
  if ('service' in owner) {
    if (owner.service.protocol !== PROTOCOL)
      throw new UserError('The running service is of another release of sri.', 'Run `sri restart`.');
    const wanted = options.config ?? host.env.SRI_CONFIG;
    if (wanted && path.resolve(expandHome(wanted, host)) !== owner.service.config) {
      throw new UserError(
        `The running service uses ${owner.service.config}, not ${wanted}.`,
        'Stop it with `sri stop`, or restart it with that config.',
      );
    }
    if (owner.service.restart_due) note(`The service needs \`sri restart\`. ${owner.service.restart_due}`);
    return work((name, request, watcher) => callService(stateFolder(host), name, request, watcher) as Promise<never>);
  }
  try {
    const { localClient } = await import('../../pipelines/operations/index.js');
    return await work(localClient(owner.runtime), owner.runtime);
  } finally {
    await owner.runtime.store.close();
  }
}
