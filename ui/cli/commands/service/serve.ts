// `sri serve`: runs the service in the foreground, with its HTTP server and control socket.
import { once } from 'node:events';
import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError } from '../../../../core/util/errors.js';
import { type Logger, currentHost, stateFolder } from '../../../../core/plugin/host.js';
import { packageVersion } from '../../../../core/util/package-files.js';
import type { Runtime } from '../../../../pipelines/runtime/runtime.js';
import { Service } from '../../../../pipelines/service/service.js';
import { type Placement, checkPlacement } from '../../../api/access/placement.js';
import { PROTOCOL, type ServiceStatus, controlSocket } from '../../../api/control-protocol.js';
import { listenForCommands } from '../../../api/control-server.js';
import { listen } from '../../../api/server.js';
import { serviceOrStore } from '../../backend.js';
import type { GlobalOptions } from '../../options.js';
import { placementFlags } from '../../service/flags.js';
import { forgetService, recordService } from '../../service/record.js';
import { note } from '../../terminal.js';
import { letHeapGrow } from '../../tuning.js';

/** How long the service waits for its first scan before it reports ready. A longer scan continues after that. */
const FIRST_SCAN_WAIT_MS = 3000;

const STATE_CHECK_MS = 250;

const serviceLog: Logger = {
  info: (message) => note(`${new Date().toISOString()} ${message}`),
  warn: (message) => note(`${new Date().toISOString()} warning: ${message}`),
};

/** Ends the service once its store or its socket is gone: it would hold the port, and no command could reach it. */
function watchState({ store }: Runtime, state: string, stop: AbortController): void {
  const socket = controlSocket(state);
  const timer = setInterval(() => {
    if (store.isGone) {
      serviceLog.warn(`stopped, as ${store.file} was deleted or replaced`);
      // An orderly stop deletes the log and the sockets by their paths, which may be a new store's by now.
      process.exit(1);
    }
    if (process.platform === 'win32' || fs.existsSync(socket)) return;
    serviceLog.warn(`stopping, as ${socket} was deleted`);
    process.exitCode = 1;
    stop.abort();
  }, STATE_CHECK_MS).unref();
  stop.signal.addEventListener('abort', () => clearInterval(timer));
}

async function run(runtime: Runtime, state: string, placement: Placement, stop: AbortController): Promise<void> {
  const service = new Service(runtime);
  const flags = placementFlags(placement);
  let ready = false;
  const http = await listen(service, { placement, state, isReady: () => ready });
  const status = (): ServiceStatus => ({
    pid: process.pid,
    version: packageVersion(),
    protocol: PROTOCOL,
    url: http.url,
    started_at: new Date(service.startedAt).toISOString(),
    config: runtime.config.file,
    ready,
    scanning: service.scanning,
    receivers: runtime.wiring.receivers.map(({ id }) => id),
    flags,
    restart_due: service.configWatch.restartDue,
    write_error: runtime.writer.lastError,
  });
  let control: { close(): Promise<void> } | undefined;
  try {
    await service.start();
    void service.firstScan.then(letHeapGrow);
    recordService(state, { pid: process.pid, url: http.url, config: runtime.config.file, flags });
    control = await listenForCommands(state, { service, status, stop: () => stop.abort() });
    watchState(runtime, state, stop);
    await Promise.race([service.firstScan, sleep(FIRST_SCAN_WAIT_MS, undefined, { ref: false })]);
    ready = true;
    serviceLog.info(`sri ${packageVersion()} is listening on ${http.url}`);
    if (!stop.signal.aborted) await once(stop.signal, 'abort');
  } finally {
    await Promise.all([http.close(), service.stop()]);
    await control?.close();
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
    await owner.runtime.store.close().finally(() => forgetService(stateFolder(host)));
  }
  serviceLog.info('stopped');
}
