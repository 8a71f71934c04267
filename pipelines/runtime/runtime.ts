// Registers the parts of the running pipelines in the container, each with only the parts that it needs.
import type { Services } from '../../core/plugin/plugin.js';
import { promptHasher } from '../../core/privacy/prompt-hash.js';
import type { Store } from '../../core/store/store.js';
import type { Config } from '../config/config.js';
import { Destination } from '../export/destination.js';
import { BatchWriter } from '../ingest/batch-writer.js';
import { type OpenIntake, RoutedIntake } from '../ingest/intake.js';
import { Scanner } from '../ingest/scanner.js';
import { noteEngineChange } from '../reconstruct/pending-sessions.js';
import { ReconstructionScheduler } from '../reconstruct/scheduler.js';
import { Container } from './container.js';
import { PipelineMetrics } from './metrics.js';
import { pathsOf } from './plugin-services.js';
import { type Wiring, wire } from './wiring.js';

/** Each key is a token of the container, with the type of what it resolves to. Functions `Pick` those that they use. */
export interface Runtime extends Services {
  config: Config;
  store: Store;
  wiring: Wiring;
  metrics: PipelineMetrics;
  writer: BatchWriter;
  scheduler: ReconstructionScheduler;
  openIntake: OpenIntake;
  scanner: Scanner;
  destinations: Destination[];
}

export type RuntimeOptions = Pick<Runtime, 'config' | 'store' | 'host' | 'log'> & Partial<Pick<Runtime, 'clock'>>;

export async function startRuntime({ config, store, host, log, clock = Date.now }: RuntimeOptions): Promise<Runtime> {
  const metrics = new PipelineMetrics();
  const services = new Container<Services>().add({ store, host, log, clock, paths: pathsOf(host, config) });
  const [wiring, writer] = await Promise.all([wire(config, services), BatchWriter.create(store, metrics)]);
  await noteEngineChange(store, wiring.routes);
  return services
    .child<Runtime>()
    .add({ config, wiring, metrics, writer })
    .provide(
      'scheduler',
      ['store', 'wiring', 'log', 'metrics', 'writer'],
      (parts) => new ReconstructionScheduler(parts),
    )
    .provide('openIntake', ['store', 'writer', 'metrics', 'clock', 'paths'], ({ paths, ...parts }) => {
      const services = { ...parts, hashPrompt: promptHasher(paths.state) };
      return (routes, options) => new RoutedIntake(services, routes, options);
    })
    .provide('scanner', ['store', 'wiring', 'writer', 'scheduler', 'openIntake'], (parts) => new Scanner(parts))
    .provide('destinations', ['store', 'wiring', 'clock', 'scheduler'], (parts) =>
      parts.wiring.exporters.map((exporter) => new Destination(parts, exporter)),
    )
    .resolveAll();
}
