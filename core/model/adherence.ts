// Tells a run that followed its skill from one that was merely not checked.
import type { Check, Run, UncheckedReason } from './run.js';
import type { Adherence } from './vocabulary.js';

export const isDeviation = ({ status }: Pick<Check, 'status'>): boolean =>
  status === 'violated' || status === 'needs_review';

export function adherenceOf(checks: readonly Pick<Check, 'status' | 'strength'>[]): Adherence {
  if (checks.some(isDeviation)) return 'deviated';
  const isProof = ({ status, strength }: (typeof checks)[number]): boolean =>
    status === 'satisfied' && strength === 'required';
  return checks.some(isProof) ? 'followed' : 'unchecked';
}

/** Null unless the run is `unchecked`. */
export function uncheckedReasonOf(run: {
  loaded: boolean;
  version: Run['version'];
  checks: readonly Pick<Check, 'status' | 'strength' | 'evaluable'>[];
}): UncheckedReason | null {
  if (adherenceOf(run.checks) !== 'unchecked') return null;
  if (!run.loaded) return 'not_loaded';
  if (!run.version) return 'text_unknown';
  const required = run.checks.filter((check) => check.strength === 'required');
  if (required.length === 0) return 'nothing_observable';
  return required.some((check) => check.evaluable) ? 'not_due' : 'channel_blind';
}

/** Each completes the sentence "Unchecked: ...". */
export const UNCHECKED_WORDS: Record<UncheckedReason, string> = {
  nothing_observable: 'the skill requires nothing observable',
  text_unknown: "the skill's text is unknown",
  channel_blind: 'no channel of this run can show what the skill requires',
  not_due: 'no required step has come due',
  not_loaded: 'the skill did not load',
};
