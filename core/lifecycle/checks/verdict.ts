// From findings to the verdict, the stages, the first boundary, and the sentence that says it all.
import { plural } from '../../util/lists.js';
import type { Finding, Outcome, Run, Verification } from '../../model/run.js';
import { STAGES, type Stage, type StageStatus, VERDICTS, type Verdict } from '../../model/vocabulary.js';
import type { Judged } from '../checks.js';
import { type Evidence, canShow } from './evidence.js';

const WORST_FIRST: readonly Verification[] = ['failed', 'not_run', 'stale', 'unknown', 'passed'];

/** An outside verifier has the last word. Otherwise the worst of the declared checks stands. */
export function verificationOf(judged: readonly Judged[], evidence: Evidence): Omit<Outcome, 'reported'> {
  const outside = evidence.verifications.at(-1)?.fact;
  if (outside) return { verification: outside.passed ? 'passed' : 'failed', verified_by: outside.by };
  const worst = WORST_FIRST.find((result) => judged.some((each) => each.result === result));
  return { verification: worst ?? 'not_declared', verified_by: null };
}

export const verdictOf = (findings: readonly Finding[]): Verdict =>
  VERDICTS.find((verdict) => findings.some((finding) => finding.verdict === verdict)) ?? 'ok';

const marksFailure = (finding: Finding): boolean => finding.verdict === 'failed' || finding.code === 'turn_failed';

export function stagesOf(
  seen: Record<Stage, boolean>,
  findings: readonly Finding[],
  evidence: Evidence,
): Record<Stage, StageStatus> {
  const statusOf = (stage: Stage): StageStatus => {
    const here = findings.filter((finding) => finding.stage === stage);
    if (here.some(marksFailure)) return 'failed';
    if (here.length > 0) return 'not_observed';
    if (seen[stage]) return 'observed';
    return canShow(evidence, stage) ? 'not_observed' : 'unsupported';
  };
  return Object.fromEntries(STAGES.map((stage) => [stage, statusOf(stage)])) as Record<Stage, StageStatus>;
}

/** A turn that merely stopped early has no later activity, and so no boundary. */
export function firstBoundary(findings: readonly Finding[]): Stage | null {
  const marking = findings.filter((finding) => marksFailure(finding) || finding.verdict === 'needs_review');
  return STAGES.find((stage) => marking.some((finding) => finding.stage === stage)) ?? null;
}

const SHOWN_FINDINGS = 2;

function closingWords({ reported, verification, verified_by }: Outcome, masked: boolean): string {
  if (verification === 'passed') return verified_by ? `Verified by ${verified_by}.` : 'The verification passed.';
  if (reported !== 'completed' || verification === 'failed') return '';
  if (verification === 'unknown' && !masked)
    return "The agent reported completion; the verification's result is not known.";
  if (verification === 'not_run') return 'The agent reported completion; nothing verified it.';
  return 'The agent reported completion.';
}

export function summarize(run: Pick<Run, 'loaded' | 'findings' | 'checks' | 'outcome' | 'version'>): string {
  const repeats = (finding: Finding): boolean =>
    run.findings.some(
      (other) => other !== finding && other.code === 'verification_failed' && other.target === finding.target,
    ) ||
    (finding.code === 'verification_not_run' && run.findings.length > 1 && run.outcome.reported === 'completed');
  const told = run.findings.filter((finding) => !repeats(finding)).map((finding) => finding.message);
  if (!run.loaded) return told.join(' ');
  const more = told.length > SHOWN_FINDINGS ? [`${plural(told.length - SHOWN_FINDINGS, 'more finding')}.`] : [];
  const required = run.checks.filter((check) => check.strength === 'required');
  const seen = required.filter((check) => check.status === 'satisfied').length;
  const unchecked = run.version
    ? 'Loaded; the skill requires no observable step.'
    : 'Loaded; its definition is not known, so nothing was checked.';
  const unseen =
    seen < required.length ? `; the evidence cannot show the ${required.length - seen === 1 ? 'other' : 'rest'}` : '';
  const quiet =
    required.length === 0 ? unchecked : `${seen} of ${plural(required.length, 'required step')} observed${unseen}.`;
  const masked = run.findings.some((finding) => finding.code === 'verification_masked');
  return [...(told.length > 0 ? told.slice(0, SHOWN_FINDINGS) : [quiet]), ...more, closingWords(run.outcome, masked)]
    .join(' ')
    .trim();
}
