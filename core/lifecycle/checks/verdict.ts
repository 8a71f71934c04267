// Derives a run's verdict, stage statuses, first boundary and summary from its findings.
import { UNCHECKED_WORDS, uncheckedReasonOf } from '../../model/adherence.js';
import { plural } from '../../util/lists.js';
import type { Finding, Outcome, Run, Verification } from '../../model/run.js';
import { STAGES, type Stage, type StageStatus, VERDICTS, type Verdict } from '../../model/vocabulary.js';
import type { EvaluatedCheck } from './checks.js';
import { type Evidence, canShow } from './evidence.js';

const WORST_FIRST: readonly Verification[] = ['failed', 'not_run', 'stale', 'unknown', 'passed'];

/** An outside verifier's result wins. Otherwise the worst result of the declared verifications does. */
export function verificationOf(evaluated: readonly EvaluatedCheck[], evidence: Evidence): Omit<Outcome, 'reported'> {
  const outside = evidence.verifications.at(-1)?.fact;
  if (outside) return { verification: outside.passed ? 'passed' : 'failed', verified_by: outside.by };
  const worst = WORST_FIRST.find((result) => evaluated.some((each) => each.result === result));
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

function quietWords(run: Pick<Run, 'loaded' | 'checks' | 'version'>): string {
  const unchecked = uncheckedReasonOf(run);
  if (unchecked) return `Loaded, and not checked: ${UNCHECKED_WORDS[unchecked]}.`;
  const required = run.checks.filter((check) => check.strength === 'required');
  const seen = required.filter((check) => check.status === 'satisfied').length;
  const unseen =
    seen < required.length ? `; the evidence cannot show the ${required.length - seen === 1 ? 'other' : 'rest'}` : '';
  return `${seen} of ${plural(required.length, 'required step')} observed${unseen}.`;
}

export function summarize(
  run: Pick<Run, 'loaded' | 'findings' | 'checks' | 'outcome' | 'version' | 'expectation_errors'> & {
    handedOnTo?: string;
  },
): string {
  const repeats = (finding: Finding): boolean =>
    run.findings.some(
      (other) => other !== finding && other.code === 'verification_failed' && other.target === finding.target,
    ) ||
    (finding.code === 'verification_not_run' && run.findings.length > 1 && run.outcome.reported === 'completed');
  const told = run.findings.filter((finding) => !repeats(finding)).map((finding) => finding.message);
  if (!run.loaded) return told.join(' ');
  const more = told.length > SHOWN_FINDINGS ? [`${plural(told.length - SHOWN_FINDINGS, 'more finding')}.`] : [];
  const quiet = told.length > 0 ? [] : [quietWords(run)];
  const masked = run.findings.some((finding) => ['verification_masked', 'verification_edited'].includes(finding.code));
  const closing = run.handedOnTo ? `It handed on to ${run.handedOnTo}.` : closingWords(run.outcome, masked);
  const partial = run.version?.partial ? ['SKILL.md was read only in part.'] : [];
  const unused = (run.expectation_errors ?? [])
    .slice(0, 1)
    .map(({ file, line }) => `It was checked without ${file}, which has an error${line ? ` on line ${line}` : ''}.`);
  return [...partial, ...told.slice(0, SHOWN_FINDINGS), ...quiet, ...more, closing, ...unused].join(' ').trim();
}
