import { once } from 'node:events';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError, messageOf } from '../../../../core/util/errors.js';
import { type Logger, currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { packageVersion } from '../../../../core/util/package-files.js';
import type { Runtime } from '../../../../pipelines/runtime.js';
import { restWhenIdle } from '../../../../pipelines/service/resting.js';
import { Service } from '../../../../pipelines/service/service.js';
import { type Placement, checkPlacement } from '../../../api/access/placement.js';
import type { ServiceStatus } from '../../../api/control-protocol.js';
import { listenForCommands } from '../../../api/control-server.js';
import { listen } from '../../../api/server.js';
import { serviceOrStore } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { placementFlags } from '../../service/flags.js';
import { forgetService, recordService } from '../../service/record.js';
import { note } from '../../terminal.js';

/** A short history is whole by the time that the service says it is ready. A long one keeps nobody waiting. */
const FIRST_SCAN_WAIT_MS = 3000;

const serviceLog: Logger = {
  info: (message) => note(`${new Date().toISOString()} ${message}`),
  warn: (message) => note(`${new Date().toISOString()} warning: ${message}`),
};

async function run(runtime: Runtime, state: string, placement: Placement, stop: AbortController): Promise<void> {
  const service = new Service(runtime);
  const flags = placementFlags(placement);
  let ready = false;
  const http = await listen(service, { placement, state, isReady: () => ready });
  const status = (): ServiceStatus => ({
    pid: process.pid,
    version: packageVersion(),
    url: http.url,
    started_at: new Date(service.startedAt).toISOString(),
    config: runtime.config.file,
    ready,
    scanning: service.scanning,
    receivers: runtime.wiring.receivers.map(({ id }) => id),
    flags,
  });
  // A team's service keeps its caches, and takes snapshots of the open file.
  const resting = placement.remote
    ? undefined
    : restWhenIdle(runtime.store, (error) => serviceLog.warn(messageOf(error)));
  let control: { close(): Promise<void> } | undefined;
  try {
    await service.start();
    recordService(state, { pid: process.pid, url: http.url, config: runtime.config.file, flags });
    control = await listenForCommands(state, { service, status, stop: () => stop.abort() });
    await Promise.race([service.firstScan, sleep(FIRST_SCAN_WAIT_MS, undefined, { ref: false })]);
    ready = true;
    serviceLog.info(`sri ${packageVersion()} is listening on ${http.url}`);
    if (!stop.signal.aborted) await once(stop.signal, 'abort');
  } finally {
    await Promise.all([http.close(), service.stop(), resting?.stop()]);
    await control?.close();
    forgetService(state);
  }
}

export async function serve(options: GlobalOptions & Placement): Promise<void> {
  const host = currentHost();
  checkPlacement(options, stateFolder(host));
  const owner = await serviceOrStore(options, host, serviceLog);
  if ('service' in owner) {
    throw new UserError(
      `The service is running already, as process ${owner.service.pid} on ${owner.service.url}.`,
      '`sri stop` stops it.',
    );
  }
  const stop = new AbortController();
  for (const signal of ['SIGINT', 'SIGTERM', 'SIGHUP'] as const) process.once(signal, () => stop.abort());
  try {
    await run(owner.runtime, stateFolder(host), options, stop);
  } finally {
    await owner.runtime.store.close();
  }
  serviceLog.info('stopped');
}
