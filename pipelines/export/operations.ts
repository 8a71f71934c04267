import { exportStates } from '../../core/store/write/export-state.js';
import type { Watcher } from '../ingest/scan-report.js';
import type { Runtime } from '../runtime.js';
import type { ExportResult } from './deliver.js';
import { type ExporterHealth, healthOf } from './health.js';
import { type Outcome, StoredOutbox } from './outbox.js';
import type { Urgency } from './schedule.js';

/** What `sri export` asks for. Without it, the export is a side job of another command, which must not wait. */
export interface ExportWish {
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

const outboxAt = (runtime: Runtime, { key, name }: Address): StoredOutbox =>
  new StoredOutbox(runtime, { key: UNCONFIGURED + key, name });

async function exportAll(
  runtime: Runtime,
  { asked }: { asked?: ExportWish },
  watcher: Watcher,
): Promise<ExportResult[]> {
  const { signal = new AbortController().signal } = watcher;
  if (asked) await runtime.catchUp();
  return Promise.all(
    runtime.destinations.map((each) => (asked ? each.sendAsked(asked, signal) : each.sendInPassing(signal))),
  );
}

async function health(runtime: Runtime, _: Record<string, never>): Promise<ExporterHealth[]> {
  const all = await Promise.all(runtime.destinations.map((each) => each.health()));
  for (const state of await runtime.store.read((db) => exportStates(db, UNCONFIGURED)))
    all.push(healthOf(state, await outboxAt(runtime, { key: '', name: state.name }).pending(state), false));
  return all;
}

export const EXPORT_OPERATIONS = {
  export: exportAll,
  exporters: health,
  outbox_state: async (runtime: Runtime, { address, rewind }: { address: Address; rewind?: boolean }) => {
    await runtime.applyExclusions();
    await runtime.catchUp();
    const outbox = outboxAt(runtime, address);
    const state = await (rewind ? outbox.rewind() : outbox.state());
    return { state, health: healthOf(state, await outbox.pending(state), false) };
  },
  outbox_next: (runtime: Runtime, request: { address: Address; urgency: Urgency; evidence: boolean }) =>
    outboxAt(runtime, request.address).next(request.urgency, request.evidence),
  outbox_record: (runtime: Runtime, { address, outcome }: { address: Address; outcome: Outcome }) =>
    outboxAt(runtime, address).record(outcome),
};
