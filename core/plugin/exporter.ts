import type { Parcel } from '../model/forwarded.js';
import type { RunDetail } from '../model/run-detail.js';

/** What comes with a batch of runs. */
export interface ExportContext {
  /** By run id. Each change to a run gives it a higher number. */
  revisions: Record<string, number>;
  /** By run id, if the exporter asks for it: all that another sri needs to reach the same run. */
  evidence: Record<string, Parcel>;
  /** Set when a person is waiting: no request may take longer. */
  timeout_ms?: number;
}

/** The backend took the batch, but dropped a part of it. That part is counted, and not sent again. */
export interface Receipt {
  rejected: number;
  /** The backend's own words. They are shown to whoever ran `sri export`, and never kept. */
  message?: string;
}

export interface Exporter {
  wantsEvidence?: boolean;
  /** For a destination that prefers few, large batches: the service waits this long after each delivery. */
  restMs?: number;
  /**
   * Makes one attempt to send runs that have settled. The destination's cursor moves only when this resolves, so
   * after a failure or a crash the same runs come again. A retry is given the very same array.
   */
  export(runs: readonly RunDetail[], signal: AbortSignal, context: ExportContext): Promise<Receipt | void>;
}

/** An exporter that sends the evidence as it is stored, rather than runs once they have settled. */
export interface Forwarder {
  /** The preferred one first. One of them is sent everything, for as long as it is listed. */
  servers: readonly string[];
  /** Makes one attempt. The cursor moves only when this resolves. */
  forward(server: string, parcels: readonly Parcel[], signal: AbortSignal, timeoutMs?: number): Promise<Receipt>;
}

/**
 * `retryable`: worth another try soon. `permanent`: not until something is mended, such as a token. `refused`: these
 * runs are at fault, so they are set aside and later ones go on. Any other error counts as `permanent`.
 */
export type FailureKind = 'retryable' | 'permanent' | 'refused';

/** Its message is stored and logged, so it must hold no credential. */
export class ExportFailure extends Error {
  readonly kind: FailureKind;
  /** How long the backend asked to be left alone. */
  readonly retryAfterMs: number | undefined;

  constructor(kind: FailureKind, message: string, retryAfterMs?: number) {
    super(message);
    this.name = 'ExportFailure';
    this.kind = kind;
    this.retryAfterMs = retryAfterMs;
  }
}

/** Unlike `instanceof`, it knows the failures of a plugin that imports another copy of this package. */
export const isExportFailure = (error: unknown): error is ExportFailure =>
  error instanceof Error && error.name === 'ExportFailure';
