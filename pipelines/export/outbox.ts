// One destination's queue. It is the store itself: a cursor over revisions, and the runs that were held back.
import type { RunDetail } from '../../core/model/run-detail.js';
import type { Run } from '../../core/model/run.js';
import type { ExportContext, FailureKind } from '../../core/plugin/exporter.js';
import type { Reader } from '../../core/store/db/connection.js';
import {
  type ExportState,
  type HeldRun,
  countUnsent,
  readExportState,
  runsById,
  writeExportState,
} from '../../core/store/write/export-state.js';
import { runsAfter, withDetail } from '../../core/store/read/runs.js';
import type { Store } from '../../core/store/store.js';
import type { ReconstructionScheduler } from '../reconstruct/scheduler.js';
import { type Route, type Wiring, routeOf } from '../runtime/wiring.js';
import { backoffMs } from './deliver.js';
import { withEvidence } from './evidence.js';
import { type ExportMode, dueAt, endingOf, withoutFutureWaits } from './schedule.js';

const PAGE = 100;
/** Once a backend has failed, a small batch finds out more cheaply whether it is back. */
const PROBE = 10;

/** What finishing with a batch does to the queue. */
export interface Step {
  cursor: number;
  /** The runs of the batch. */
  taken: HeldRun[];
  held: HeldRun[];
  /** Held runs that have changed, or no longer exist. */
  gone: HeldRun[];
}

interface Choice {
  runs: Run[];
  step: Step;
}

export interface Batch {
  runs: RunDetail[];
  context: ExportContext;
  step: Step;
}

export interface Failure {
  kind: FailureKind;
  message: string;
  retry_after_ms?: number;
}

export type DeliveryOutcome = { step: Step; rejected: number } | { step: Step; failure: Failure };

/** All of it is plain JSON, so that a command can drain the service's queue without handing over its credentials. */
export interface Outbox {
  state(): Promise<ExportState>;
  /** Changes nothing. Null when nothing is due. */
  next(urgency: ExportMode, evidence: boolean): Promise<Batch | null>;
  record(outcome: DeliveryOutcome): Promise<ExportState>;
}

function stepped(state: ExportState, { cursor, taken, held, gone }: Step): ExportState {
  const passed = new Map([...gone, ...taken, ...held].map((run) => [run.id, run.revision]));
  // Another command may have held a newer revision meanwhile.
  const kept = state.held.filter((run) => run.revision > (passed.get(run.id) ?? -1));
  const added = held.filter((run) => !kept.some((other) => other.id === run.id));
  return { ...state, cursor: Math.max(state.cursor, cursor), held: [...kept, ...added] };
}

export const succeeded = (state: ExportState, sent: number, rejected: number, now: number): ExportState => ({
  ...state,
  sent: state.sent + sent,
  rejected: state.rejected + rejected,
  last_success_at: now,
  failures: 0,
  retry_at: 0,
  not_before: 0,
});

export const failed = (
  state: ExportState,
  { kind, message, retry_after_ms = 0 }: Failure,
  now: number,
): ExportState => ({
  ...state,
  last_error: { at: now, kind, message },
  failures: state.failures + 1,
  retry_at: now + Math.max(retry_after_ms, backoffMs(state.failures + 1)),
  not_before: now + retry_after_ms,
});

function after(state: ExportState, outcome: DeliveryOutcome, now: number): ExportState {
  const { step } = outcome;
  if ('rejected' in outcome) {
    const moved = stepped(state, step);
    return step.taken.length === 0 ? moved : succeeded(moved, step.taken.length, outcome.rejected, now);
  }
  if (outcome.failure.kind !== 'refused') return failed(state, outcome.failure, now);
  const refused = step.taken.map((run) => ({ ...run, refused_at: now }));
  return failed(stepped(state, { ...step, held: [...step.held, ...refused] }), outcome.failure, now);
}

export interface ExportServices {
  store: Store;
  wiring: Wiring;
  clock: () => number;
  scheduler: ReconstructionScheduler;
}

export class StoredOutbox implements Outbox {
  readonly #services: ExportServices;
  readonly #key: string;
  readonly #name: string;
  readonly #routes: readonly Route[] | undefined;

  /** Without `routes`, it takes every run. */
  constructor(services: ExportServices, { key, name }: { key: string; name: string }, routes?: readonly Route[]) {
    this.#services = services;
    this.#key = key;
    this.#name = name;
    this.#routes = routes;
  }

  state(): Promise<ExportState> {
    return this.#services.store.read((db) => this.#read(db));
  }

  next(urgency: ExportMode, evidence: boolean): Promise<Batch | null> {
    return this.#services.store.read(async (db) => {
      const state = await this.#read(db);
      const due = state.held.filter((run) => dueAt(run, urgency) <= this.#services.clock());
      const unrefused = due.filter((run) => run.refused_at === undefined);
      // Refused runs go last and alone, so that one bad run cannot take others down with it a second time.
      const chosen =
        (await this.#released(db, state, unrefused.slice(0, PAGE))) ??
        (await this.#fresh(db, state, urgency)) ??
        (await this.#released(db, state, due.slice(0, 1)));
      if (!chosen) return null;
      const { step } = chosen;
      if (step.taken.length === 0) return { runs: [], step, context: { revisions: {}, evidence: {} } };
      const revisions = Object.fromEntries(step.taken.map((run) => [run.id, run.revision]));
      const full = evidence
        ? await withEvidence(db, this.#services.wiring.routes, chosen.runs)
        : { runs: await withDetail(db, chosen.runs), evidence: {} };
      return { runs: full.runs, step, context: { revisions, evidence: full.evidence } };
    });
  }

  record(outcome: DeliveryOutcome): Promise<ExportState> {
    return this.change((state) => after(state, outcome, this.#services.clock()));
  }

  /** Makes every run pending again. */
  rewind(): Promise<ExportState> {
    return this.change((state) => ({ ...state, cursor: 0, held: [] }));
  }

  async pending(state: ExportState): Promise<number> {
    const owed = await this.#services.store.read((db) => countUnsent(db, state));
    return owed.reduce((sum, { agent, runs }) => sum + (this.takes(agent) ? runs : 0), 0);
  }

  async #fresh(db: Reader, state: ExportState, urgency: ExportMode): Promise<Choice | undefined> {
    const page = await runsAfter(db, state.cursor, state.failures > 0 ? PROBE : PAGE);
    const cursor = page.at(-1)?.revision;
    if (cursor === undefined) return undefined;
    const now = this.#services.clock();
    const step: Step = { cursor, taken: [], held: [], gone: [] };
    const runs: Run[] = [];
    for (const { revision, run } of page.filter((row) => this.takes(row.run.agent))) {
      const reported = endingOf(run);
      const entry = { id: run.id, revision, reported, ended_at: Date.parse(run.ended_at), seen_at: now };
      const due = dueAt(entry, urgency) <= now;
      (due ? step.taken : step.held).push(entry);
      if (due) runs.push(run);
    }
    return { runs, step };
  }

  async #released(db: Reader, { cursor }: ExportState, wanted: readonly HeldRun[]): Promise<Choice | undefined> {
    if (wanted.length === 0) return undefined;
    // A run that has changed since it was held lies beyond the cursor, and is considered again there.
    const runs = (await runsById(db, wanted)).filter(({ revision }) => revision <= cursor).map(({ run }) => run);
    const taken = wanted.filter(({ id }) => runs.some((run) => run.id === id));
    return { runs, step: { cursor, taken, held: [], gone: wanted.filter((run) => !taken.includes(run)) } };
  }

  takes(agent: string): boolean {
    return this.#routes?.includes(routeOf(agent, this.#services.wiring.routes) as Route) ?? true;
  }

  async #read(db: Reader): Promise<ExportState> {
    return withoutFutureWaits(await readExportState(db, this.#key, this.#name), this.#services.clock());
  }

  change(change: (state: ExportState) => ExportState): Promise<ExportState> {
    return this.#services.store.write(async (db) => {
      const state = change(await this.#read(db));
      await writeExportState(db, this.#key, state);
      return state;
    });
  }
}
