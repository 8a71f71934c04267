// Drains one destination's queue. Every exporter is retried here, and nowhere else.
import { setTimeout as sleep } from 'node:timers/promises';
import { messageOf } from '../../core/util/errors.js';
import { type Exporter, isExportFailure, type Receipt } from '../../core/plugin/exporter.js';
import type { ExportState } from '../../core/store/write/export-state.js';
import type { Failure, Outbox } from './outbox.js';
import type { ExportMode } from './schedule.js';

const FIRST_BACKOFF_MS = 500;
const LONGEST_BACKOFF_MS = 300_000;
/** A backend's word is taken, but a wrong date must not silence a destination for good. */
const LONGEST_PAUSE_MS = 3_600_000;
/** More refusals than this in a row mean that the backend has a problem, and not the runs. */
const MAX_REFUSALS = 3;
const PASSING_TIMEOUT_MS = 2000;

/** Doubles with each failure. The jitter keeps many machines from coming back at once. */
export const backoffMs = (failures: number): number =>
  Math.round(Math.min(FIRST_BACKOFF_MS * 2 ** (failures - 1), LONGEST_BACKOFF_MS) * (0.75 + Math.random() / 2));

export interface ExportResult {
  exporter: string;
  /** Delivered in this round. */
  runs: number;
  /** Only from a forwarder, which delivers these in place of runs. */
  events?: number;
  /** Parts of them, such as spans, that the backend dropped. */
  rejected: number;
  /** The backend's own words on that. */
  warning: string | null;
  /** Set when a run that is due stayed unsent. */
  error: string | null;
}

export interface Round extends Omit<ExportMode, 'began_at'> {
  /** For how long a batch that keeps failing is tried again. */
  patience_ms: number;
  signal: AbortSignal;
  clock: () => number;
}

export interface Target {
  name: string;
  outbox: Outbox;
  create(): Promise<Exporter>;
}

export const nothingSent = (exporter: string): ExportResult => ({
  exporter,
  runs: 0,
  rejected: 0,
  warning: null,
  error: null,
});

function failureOf(error: unknown): Failure {
  // A plugin's library may quote a URL whole.
  const message = messageOf(error).replace(/(?<=:\/\/)[^\s/]*@|(?<=:\/\/[^\s?]*)\?\S+/g, '');
  if (!isExportFailure(error)) return { kind: 'permanent', message };
  return { kind: error.kind, message, retry_after_ms: Math.min(error.retryAfterMs ?? 0, LONGEST_PAUSE_MS) };
}

const pause = (ms: number, signal: AbortSignal): Promise<void> =>
  sleep(ms, undefined, { signal }).catch(() => undefined);

/** Tries while the round has patience. Resolves to the receipt or the last failure, or to neither if it was stopped. */
export async function sendWithRetry(
  attempt: (timeoutMs: number | undefined) => Promise<Receipt | void>,
  record: (failure: Failure) => Promise<unknown>,
  { mode, patience_ms, signal }: Round,
): Promise<Receipt | Failure | undefined> {
  const deadline = performance.now() + patience_ms;
  for (let attempts = 1; !signal.aborted; attempts++) {
    let failure: Failure;
    let reason: string | undefined;
    try {
      const receipt = await attempt(mode === 'passing' ? PASSING_TIMEOUT_MS : undefined);
      return { rejected: receipt?.rejected ?? 0, message: receipt?.message };
    } catch (error) {
      failure = failureOf(error);
      if (mode === 'asked' && isExportFailure(error)) reason = error.reason;
    }
    if (signal.aborted) return undefined;
    await record(failure);
    const wait = Math.max(failure.retry_after_ms ?? 0, backoffMs(attempts));
    if (failure.kind !== 'retryable' || performance.now() + wait > deadline)
      return reason ? { ...failure, message: `${failure.message} It said: ${reason}` } : failure;
    await pause(wait, signal);
  }
  return undefined;
}

/** Waits out a short pause. Resolves to the reason if the destination is to be left alone for longer. */
export async function mayBegin(
  state: ExportState,
  { mode, patience_ms, signal, clock }: Round,
): Promise<string | null> {
  // A user who asks may have fixed the problem, so only the backend's own Retry-After holds them back.
  const wait = (mode === 'asked' ? state.not_before : state.retry_at) - clock();
  if (wait > (mode === 'asked' ? patience_ms : 0))
    return `${state.last_error?.message} The next try is in ${Math.ceil(wait / 1000)} s.`;
  if (wait > 0) await pause(wait, signal);
  return null;
}

/** Sends all that is due. A failure of the destination is part of the result, not an error. */
export async function deliver(target: Target, round: Round): Promise<ExportResult> {
  const { outbox } = target;
  const { mode, include_open, signal, clock } = round;
  const result = { ...nothingSent(target.name), error: await mayBegin(await outbox.state(), round) };
  if (result.error !== null) return result;

  const urgency = { mode, include_open, began_at: clock() };
  const evidence = await target.create().then(
    (exporter) => exporter.wantsEvidence === true,
    () => false,
  );
  for (let refusals = 0; !signal.aborted && refusals < MAX_REFUSALS; ) {
    const batch = await outbox.next(urgency, evidence);
    if (!batch) break;
    const { runs, context, step } = batch;
    const attempt = async (timeout_ms: number | undefined): Promise<Receipt | void> =>
      runs.length > 0 ? (await target.create()).export(runs, signal, { ...context, timeout_ms }) : undefined;
    const answer = await sendWithRetry(attempt, (failure) => outbox.record({ step, failure }), round);
    if (!answer) break;
    if ('kind' in answer) {
      result.error = answer.message;
      refusals += answer.kind === 'refused' ? 1 : MAX_REFUSALS;
      continue;
    }
    await outbox.record({ step, rejected: answer.rejected });
    refusals = 0;
    result.runs += runs.length;
    result.rejected += answer.rejected;
    result.warning = answer.message ?? result.warning;
  }
  return result;
}
