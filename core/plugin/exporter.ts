// The contract of an exporter, which sends runs or evidence to a destination.
import type { ForwardedSession } from '../model/forwarded.js';
import type { RunDetail } from '../model/run-detail.js';

/** What comes with a batch of runs. */
export interface ExportContext {
  /** By run id. Each change to a run gives it a higher number. */
  revisions: Record<string, number>;
  /** By run id, if the exporter asks for it: all that another sri needs to reach the same run. */
  evidence: Record<string, ForwardedSession>;
  /** Set when a person is waiting: no request may take longer. */
  timeout_ms?: number;
}

/** The backend took the batch, but dropped a part of it. That part is counted, and not sent again. */
export interface Receipt {
  rejected: number;
  /** The backend's message, which is shown to whoever ran `sri export` and never stored. */
  message?: string;
}

/** What `sri forget` removes: the runs of these sessions, and those of projects in or below these folders. */
export interface Erasure {
  session_ids: string[];
  folders: string[];
  /** Only count. */
  dry_run: boolean;
}

export interface Exporter {
  wantsEvidence?: boolean;
  /** For a destination that prefers few, large batches: the service waits this long after each delivery. */
  restMs?: number;
  /**
   * Makes one attempt to send runs that are ready for export. The destination's cursor moves only when this resolves, so
   * after a failure or a crash the same runs come again. A retry is given the very same array.
   */
  export(runs: readonly RunDetail[], signal: AbortSignal, context: ExportContext): Promise<Receipt | void>;
  /** Deletes forgotten runs from the destination, and resolves to their number. Never called during an `export`. */
  erase?(erasure: Erasure): Promise<number>;
}

/** An exporter that sends the evidence as it is stored, rather than finished runs. */
export interface Forwarder {
  /** The preferred server comes first. One server is sent everything, for as long as it is listed. */
  servers: readonly string[];
  /** Makes one attempt. The cursor moves only when this resolves. */
  forward(
    server: string,
    sessions: readonly ForwardedSession[],
    signal: AbortSignal,
    timeoutMs?: number,
  ): Promise<Receipt>;
}

/**
 * `retryable`: worth another try soon. `permanent`: not until something is fixed, such as a token. `refused`: these
 * runs cause the error, so they are skipped and later ones are sent. Any other error counts as `permanent`.
 */
export type FailureKind = 'retryable' | 'permanent' | 'refused';

/** The error that an exporter throws. The message is stored and logged, so it must hold no credential. */
export class ExportFailure extends Error {
  readonly kind: FailureKind;
  /** How long the backend asked sri to wait. */
  readonly retryAfterMs: number | undefined;
  /** The backend's own words, which are shown to whoever ran `sri export` and never stored. */
  reason?: string;

  constructor(kind: FailureKind, message: string, retryAfterMs?: number) {
    super(message);
    this.name = 'ExportFailure';
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Unlike `instanceof`, this recognises the failures of a plugin that imports another copy of this package. */
export const isExportFailure = (error: unknown): error is ExportFailure =>
  error instanceof Error && error.name === 'ExportFailure';
