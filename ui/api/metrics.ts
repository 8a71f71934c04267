// Prometheus metrics. No label holds a user's text, a project or a token's name.
import fs from 'node:fs';
import type { RequestHandler } from 'express';
import { Counter, Gauge, Histogram, Registry } from 'prom-client';
import { countPendingSessions } from '../../core/store/read/changes.js';
import { storeFile } from '../../core/store/db/file-path.js';
import { COUNTS, type CountName } from '../../pipelines/runtime/metrics.js';
import { localClient } from '../../pipelines/operations/index.js';
import type { Runtime } from '../../pipelines/runtime/runtime.js';
import { queueBytes } from '../../plugins/receivers/hooks/queue.js';

const SECONDS = [0.005, 0.025, 0.1, 0.25, 0.5, 1, 2.5, 10];

type About = { name: string; help: string; labelNames: string[]; registers: Registry[] };

const bytesOf = (file: string): number => fs.statSync(file, { throwIfNoEntry: false })?.size ?? 0;

/** The figures as they stand now. */
async function reading(runtime: Runtime, state: string): Promise<Registry> {
  const registry = new Registry();
  const about = (name: string, help: string, labelNames: string[] = []): About => ({
    name,
    help,
    labelNames,
    registers: [registry],
  });
  for (const [name, { help, by_adapter }] of Object.entries(COUNTS)) {
    const counter = new Counter(about(`sri_${name}_total`, help, by_adapter ? ['adapter'] : []));
    for (const [adapter, total] of runtime.metrics.totals(name as CountName))
      counter.inc(by_adapter ? { adapter } : {}, total);
  }
  const gauge = (name: string, help: string, value: number): void => new Gauge(about(name, help)).set(value);
  const store = storeFile(state);
  gauge('sri_receiver_queue_bytes', 'Hook events that wait on disk', queueBytes(state));
  gauge('sri_store_bytes', 'The store and its log', bytesOf(store) + bytesOf(`${store}.wal`));
  gauge(
    'sri_engine_pending_sessions',
    'Sessions that await the engine',
    await runtime.store.read(countPendingSessions),
  );
  gauge('process_resident_memory_bytes', 'Resident memory', process.memoryUsage.rss());
  const { user, system } = process.cpuUsage();
  new Counter(about('process_cpu_seconds_total', 'User and system CPU time')).inc((user + system) / 1e6);

  const sent = new Counter(
    about('sri_exporter_sent_total', 'Runs, or forwarded events, that were delivered', ['exporter']),
  );
  const pending = new Gauge(about('sri_exporter_pending', 'Runs, or events to forward, that are owed', ['exporter']));
  const failing = new Gauge(about('sri_exporter_failing', '1 while its deliveries fail', ['exporter']));
  for (const { exporter, ...health } of await localClient(runtime)('exporters', {})) {
    if (!health.configured) continue;
    sent.inc({ exporter }, health.sent);
    pending.set({ exporter }, health.pending);
    failing.set({ exporter }, Number(health.status === 'failing'));
  }
  return registry;
}

export interface Metrics {
  /** Times the requests to the receivers' routes, refused ones too. It goes before the gate. */
  observe: RequestHandler;
  serve: RequestHandler;
}

export function createMetrics(runtime: Runtime, state: string, receiverPaths: readonly string[]): Metrics {
  const lasting = new Registry();
  const requests = new Histogram({
    name: 'sri_receiver_request_seconds',
    help: "Requests to the receivers' routes, until they were answered",
    labelNames: ['route', 'status'],
    buckets: SECONDS,
    registers: [lasting],
  });
  return {
    observe({ path: route }, response, next) {
      if (!receiverPaths.includes(route)) return next();
      const end = requests.startTimer();
      response.once('finish', () => end({ route, status: response.statusCode }));
      return next();
    },
    async serve(_, response) {
      const registry = Registry.merge([lasting, await reading(runtime, state)]);
      response.set({ 'Content-Type': registry.contentType, 'Cache-Control': 'no-store' }).end(await registry.metrics());
    },
  };
}
