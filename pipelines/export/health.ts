// Describes a destination's state for `sri export`, the API and the metrics.
import type { FailureKind } from '../../core/plugin/exporter.js';
import type { ExportState } from '../../core/store/write/export-state.js';

export interface ExporterHealth {
  /** The exporter's id in the config, or the URL given to `sri export`, without credentials or query. */
  exporter: string;
  configured: boolean;
  /** Only of a forwarder: the server that it keeps to. Its cursor and counts are of events, not of runs. */
  server?: string;
  /** `idle`: it has sent nothing yet. */
  status: 'idle' | 'ok' | 'failing';
  /** The checkpoint: every run up to this revision was delivered, or is counted below. */
  cursor: number;
  /** Runs that are owed, with the next two counts. */
  pending: number;
  /** Held back until their turn ends. */
  open: number;
  refused: number;
  sent: number;
  /** Parts of runs, such as spans, that the backend dropped. */
  rejected: number;
  last_success_at: string | null;
  last_error: { at: string; kind: FailureKind; message: string } | null;
  retry_at: string | null;
}

const iso = (time: number): string => new Date(time).toISOString();

export function healthOf(state: ExportState, pending: number, configured: boolean): ExporterHealth {
  const { held, last_error, last_success_at } = state;
  const refused = held.filter((run) => run.refused_at !== undefined).length;
  const failing = pending > 0 && (state.failures > 0 || refused > 0);
  return {
    exporter: state.name,
    configured,
    ...(state.server !== undefined && { server: state.server }),
    status: failing ? 'failing' : last_success_at === null ? 'idle' : 'ok',
    cursor: state.cursor,
    pending,
    open: held.filter((run) => run.reported === 'open' && run.refused_at === undefined).length,
    refused,
    sent: state.sent,
    rejected: state.rejected,
    last_success_at: last_success_at === null ? null : iso(last_success_at),
    last_error: last_error && { ...last_error, at: iso(last_error.at) },
    retry_at: configured && failing && state.failures > 0 ? iso(state.retry_at) : null,
  };
}
