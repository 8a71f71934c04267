// Rules that explain why a run paused, changed its verification or left out a step.
import { sourceOf } from '../../../core/model/expectation-names.js';
import { plural } from '../../../core/util/lists.js';
import type { Check, Run } from '../../../core/model/run.js';
import type { Dossier, Inference } from '../../../core/plugin/explainer.js';

const findingsOf = (run: Run, code: string): Run['findings'] => run.findings.filter((each) => each.code === code);

const requiredIn = (run: Run): Check[] => run.checks.filter(({ strength }) => strength === 'required');

export function waitsForUser({ run }: Dossier): Inference[] {
  const remaining = requiredIn(run).filter(({ status, evaluable }) => status === 'not_evaluable' && evaluable);
  const [next] = remaining;
  const toCome = next
    ? `, with ${plural(remaining.length, 'required step')} to come. The first is to ${next.name} (${sourceOf(next)})`
    : '';
  return findingsOf(run, 'awaiting_answer').map(({ evidence }) => ({
    code: 'waits_for_user',
    message: `The run may only be paused: the agent's last turn ended on a question${toCome}.`,
    next_step:
      'Answer in that session, and the run goes on. If the skill should not stop to ask, say in SKILL.md what to assume.',
    evidence: [run.id, ...evidence],
    missing: ['whether the user means to answer'],
  }));
}

export const verificationChanged = ({ run }: Dossier): Inference[] =>
  findingsOf(run, 'verification_edited').map(({ target, evidence }) => ({
    code: 'verification_changed',
    message: `The agent edited the verification ${target} before it passed, so it may have fixed the script or weakened it.`,
    next_step:
      'Read the edit. If it is a fix, keep it in the skill. If not, restore the script and run it again on the result.',
    evidence: [run.id, ...evidence],
    missing: ['the content of the edit, which is never kept'],
  }));

/** No later step needs a file from these checks, so nothing stops an agent that goes on without them. */
const leavesNoFile = ({ kind }: Check): boolean => kind === 'subagent' || kind === 'skill' || kind === 'question';

export function passedOver({ run }: Dossier): Inference[] {
  const required = requiredIn(run);
  return required.flatMap((check) => {
    if (check.status !== 'needs_review' || !leavesNoFile(check)) return [];
    const later = required.find(
      ({ status, file, line }) => status === 'satisfied' && file === check.file && line > check.line,
    );
    if (!later) return [];
    return {
      code: 'step_passed_over',
      message: `The agent did ${later.name} (${sourceOf(later)}), so it may have passed over ${sourceOf(check)} rather than stopped before it.`,
      next_step: `Say at ${sourceOf(later)} that this step waits for the one at ${sourceOf(check)}, and why.`,
      evidence: [run.id, ...later.evidence.slice(0, 1)],
      missing: ["the model's reason for passing it over", 'whether the user asked for it to be left out'],
    };
  });
}
