// How a run is shown: its verdict, with the `ok` runs that were not checked set apart.
import type { Run, UncheckedReason } from './run.js';
import { type Adherence, STAGES, type Verdict, stageTitle } from './vocabulary.js';

/** The worst first. */
export const RUN_STATUSES = ['failed', 'needs_review', 'incomplete', 'unchecked', 'ok'] as const;
export type RunStatus = (typeof RUN_STATUSES)[number];

export const statusOf = ({ verdict, adherence }: Pick<Run, 'verdict' | 'adherence'>): RunStatus =>
  verdict === 'ok' && adherence === 'unchecked' ? 'unchecked' : verdict;

export const statusWords = (status: RunStatus): string => status.replace('_', ' ');

export interface Totals {
  runs: number;
  verdicts: Record<Verdict, number>;
  /** The runs in `verdicts.ok` that are unchecked, and so are not passes. */
  ok_unchecked: number;
  adherence: Record<Adherence, number>;
}

export const statusCounts = ({
  verdicts,
  ok_unchecked,
}: Pick<Totals, 'verdicts' | 'ok_unchecked'>): Record<RunStatus, number> => ({
  ...verdicts,
  unchecked: ok_unchecked,
  ok: verdicts.ok - ok_unchecked,
});

export function totalsOf(cells: readonly (Pick<Run, 'verdict' | 'adherence'> & { runs: number })[]): Totals {
  const totals: Totals = {
    runs: 0,
    verdicts: { failed: 0, incomplete: 0, needs_review: 0, ok: 0 },
    ok_unchecked: 0,
    adherence: { followed: 0, deviated: 0, unchecked: 0 },
  };
  for (const cell of cells) {
    totals.runs += cell.runs;
    totals.verdicts[cell.verdict] += cell.runs;
    totals.adherence[cell.adherence] += cell.runs;
    if (statusOf(cell) === 'unchecked') totals.ok_unchecked += cell.runs;
  }
  return totals;
}

const SHORT_REASONS: Record<UncheckedReason, string> = {
  nothing_observable: 'nothing observable',
  text_unknown: 'text unknown',
  channel_blind: 'channel blind',
  not_due: 'no step due',
  not_loaded: 'not loaded',
};

/**
 * A run's status in a few words, such as "failed at Execution". A failure is placed at the stage that failed: the first
 * boundary may be an earlier stage that was only not observed.
 */
export function headlineOf(run: Run): string {
  const status = statusOf(run);
  if (status === 'unchecked')
    return run.unchecked_reason ? `${status}: ${SHORT_REASONS[run.unchecked_reason]}` : status;
  const stage = status === 'needs_review' ? run.first_boundary : STAGES.find((each) => run.stages[each] === 'failed');
  if (stage) return `${statusWords(status)} at ${stageTitle(stage)}`;
  if (status !== 'incomplete') return statusWords(status);
  const words = run.findings.some(({ code }) => code === 'awaiting_answer') ? 'awaiting an answer' : status;
  return run.findings.some(({ verdict }) => verdict === 'needs_review') ? `${words}, deviated` : words;
}

export type RunOutline = Pick<Run, 'id' | 'skill' | 'verdict' | 'adherence' | 'unchecked_reason'> & {
  headline: string;
};

export function outlineOf(run: Run): RunOutline {
  const { id, skill, verdict, adherence, unchecked_reason } = run;
  return { id, skill, verdict, adherence, unchecked_reason, headline: headlineOf(run) };
}
