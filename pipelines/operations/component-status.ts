// What the configured components can do, beside what they have done.
import { type CapabilityRow, capabilityMatrix } from '../../core/analysis/capabilities.js';
import { eventCountsByFormat, countFindings } from '../../core/store/read/event-counts.js';
import { pipelineGraph } from '../config/graph.js';
import { diagnose } from './doctor.js';
import { EXPORT_OPERATIONS } from '../export/operations.js';
import type { Runtime } from '../runtime/runtime.js';

type Parts = Pick<Runtime, 'config' | 'host' | 'store' | 'wiring' | 'clock' | 'scheduler' | 'destinations'>;

export interface AgentChannel extends CapabilityRow {
  /** `pending`: it is ready, and nothing has come. `not_configured`: the agent is absent, or not set to send it. */
  status: 'live' | 'pending' | 'not_configured';
  events: number;
  last_event_at: string | null;
}

/** `url` is the service's, which an agent's telemetry must be sent to. */
export async function agentChannels(runtime: Parts, { url }: { url: string }): Promise<AgentChannel[]> {
  const adapters = runtime.wiring.routes.map(({ adapter }) => adapter);
  const agents = adapters.flatMap(({ agent }) => agent ?? []);
  const [host, config] = [runtime.host, runtime.config.file];
  const { channels } = await diagnose({ host, agents, config, service: { state: 'running', url } });
  const arrivals = await runtime.store.read((db) => eventCountsByFormat(db, 'first'));
  return capabilityMatrix(adapters).map((row) => {
    const {
      events = 0,
      sent_events = 0,
      last_event_at = null,
    } = arrivals.find(({ format }) => format === row.format) ?? {};
    // An imported file does not show that a live channel works.
    const arrived = row.channel === 'transcript' || row.channel === 'import' ? events : sent_events;
    const ready =
      !agents.some(({ name }) => name === row.agent) ||
      channels.some(
        ({ agent, channel, status }) => agent === row.agent && channel === row.channel && status !== 'not_configured',
      );
    return { ...row, status: arrived > 0 ? 'live' : ready ? 'pending' : 'not_configured', events, last_event_at };
  });
}

export interface PipelineActivity extends ReturnType<typeof pipelineGraph> {
  /** Pipelines share their components and the store, so each is counted once, under its id. */
  counts: {
    adapters: Record<string, { events: number }>;
    store: { events: number; sessions: number };
    engine: { runs: number; pending_sessions: number };
    exporters: Record<string, { sent: number; pending: number }>;
  };
}

export async function pipelineActivity(runtime: Parts): Promise<PipelineActivity> {
  const [arrivals, { sessions, ...engine }] = await runtime.store.read(
    async (db) => [await eventCountsByFormat(db, 'arrival'), await countFindings(db)] as const,
  );
  const sum = (some: typeof arrivals): number => some.reduce((total, { events }) => total + events, 0);
  const adapters = runtime.wiring.routes.map(({ id, adapter }) => {
    const own = arrivals.filter(({ format }) => adapter.formats.some(({ name }) => name === format));
    return [id, { events: sum(own) }] as const;
  });
  const exporters = (await EXPORT_OPERATIONS.exporters(runtime, {}))
    .filter(({ configured }) => configured)
    .map(({ exporter, sent, pending }) => [exporter, { sent, pending }] as const);
  return {
    ...pipelineGraph(runtime.config),
    counts: {
      adapters: Object.fromEntries(adapters),
      store: { events: sum(arrivals), sessions },
      engine,
      exporters: Object.fromEntries(exporters),
    },
  };
}
