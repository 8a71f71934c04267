// The operations that send runs and report on destinations.
import { exportStates, removeExportStates } from '../../core/store/write/export-state.js';
import type { RequestOptions } from '../ingest/scan-report.js';
import { applyExclusions } from '../ingest/apply-exclusions.js';
import type { Runtime } from '../runtime/runtime.js';
import type { ExportResult } from './deliver.js';
import { type ExporterHealth, healthOf } from './health.js';
import { type DeliveryOutcome, StoredOutbox } from './outbox.js';
import type { ExportMode } from './schedule.js';

type Parts = Pick<Runtime, 'clock' | 'store' | 'wiring' | 'scheduler' | 'destinations'>;

/** What `sri export` asks for. Without it, the export is a side job of another command, which must not wait. */
export interface ExportRequest {
  patience_ms: number;
  include_open?: boolean;
  resend?: boolean;
}

/** A destination that a command sends to by itself. Neither field may hold a credential. */
export interface Address {
  key: string;
  name: string;
}

const UNCONFIGURED = 'url ';

const outboxAt = (runtime: Parts, { key, name }: Address): StoredOutbox =>
  new StoredOutbox(runtime, { key: UNCONFIGURED + key, name });

async function exportAll(
  runtime: Parts,
  { asked }: { asked?: ExportRequest },
  options: RequestOptions,
): Promise<ExportResult[]> {
  const { signal = new AbortController().signal } = options;
  if (asked) await runtime.scheduler.catchUp();
  return Promise.all(
    runtime.destinations.map((each) => (asked ? each.sendAsked(asked, signal) : each.sendOnce(signal))),
  );
}

async function health(runtime: Parts, _: Record<string, never>): Promise<ExporterHealth[]> {
  const all = await Promise.all(runtime.destinations.map((each) => each.health()));
  for (const state of await runtime.store.read((db) => exportStates(db, UNCONFIGURED)))
    all.push(healthOf(state, await outboxAt(runtime, { key: '', name: state.name }).pending(state), false));
  return all;
}

export const EXPORT_OPERATIONS = {
  export: exportAll,
  exporters: health,
  outbox_state: async (runtime: Parts, { address, rewind }: { address: Address; rewind?: boolean }) => {
    await applyExclusions(runtime.store, runtime.wiring.routes);
    await runtime.scheduler.catchUp();
    const outbox = outboxAt(runtime, address);
    const state = await (rewind ? outbox.rewind() : outbox.state());
    return { state, health: healthOf(state, await outbox.pending(state), false) };
  },
  outbox_next: (runtime: Parts, request: { address: Address; urgency: ExportMode; evidence: boolean }) =>
    outboxAt(runtime, request.address).next(request.urgency, request.evidence),
  outbox_record: (runtime: Parts, { address, outcome }: { address: Address; outcome: DeliveryOutcome }) =>
    outboxAt(runtime, address).record(outcome),
  outbox_remove: (runtime: Parts, { name }: { name: string }) =>
    runtime.store.write((db) => removeExportStates(db, UNCONFIGURED, name)),
};
