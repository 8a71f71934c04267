// When a run is due to be sent.
import type { Run } from '../../core/model/run.js';
import type { ExportState, HeldRun } from '../../core/store/write/export-state.js';

/** An open turn with no activity for this long was abandoned. */
const ABANDONED_MS = 30 * 60_000;
/** Agents send their telemetry in batches, some seconds after their hooks. */
const LAGGING_CHANNELS_MS = 6000;
/** For channels that do not mark the end of a turn. */
const UNMARKED_END_MS = 30_000;
const REFUSED_MS = 10 * 60_000;

export interface ExportMode {
  /** `background`: the service. `passing`: a command with another purpose. `asked`: `sri export`. */
  mode: 'background' | 'passing' | 'asked';
  /** When this round of sending began. */
  began_at: number;
  include_open?: boolean;
}

/** A turn that was seen to begin is open until it is seen to end, even on a channel that promises no ends. */
export const endingOf = ({ outcome, stages }: Run): HeldRun['reported'] =>
  outcome.reported === 'unknown' && stages.request === 'observed' ? 'open' : outcome.reported;

export function dueAt(run: HeldRun, { mode, began_at, include_open }: ExportMode): number {
  if (run.refused_at !== undefined)
    return mode === 'asked' && run.refused_at < began_at ? 0 : run.refused_at + REFUSED_MS;
  // The earlier of the two, so that neither an old file nor a clock that runs ahead keeps a run waiting.
  const abandoned = Math.min(run.ended_at, run.seen_at) + ABANDONED_MS;
  if (run.reported === 'open') return include_open ? 0 : abandoned;
  if (mode !== 'background') return 0;
  return Math.min(abandoned, run.seen_at + (run.reported === 'unknown' ? UNMARKED_END_MS : LAGGING_CHANNELS_MS));
}

/** A wait that began in the future is over. The clock has been set back, and it would last until that was made up. */
export function withoutFutureWaits(state: ExportState, now: number): ExportState {
  const held = state.held.map((run) => ({
    ...run,
    ...(run.seen_at > now && { seen_at: 0 }),
    ...((run.refused_at ?? 0) > now && { refused_at: 0 }),
  }));
  return { ...state, held, ...((state.last_error?.at ?? 0) > now && { retry_at: 0, not_before: 0 }) };
}
