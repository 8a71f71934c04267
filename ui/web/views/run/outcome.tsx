// The Outcome panel of the run page: what the agent reported, and what was verified.
import type { ReactNode } from 'react';
import type { Outcome, Verification } from '../../../../core/model/run.js';
import { Panel } from '../../parts/layout.js';
import { type Look, Mark, bad, blank, doubt, good, plainLook, unfinished, unseen } from '../../parts/marks.js';
import { inspects } from './inspect.js';

/** What the agent reported is never green: only a passed verification is. */
export const REPORTED_LOOKS: Record<Outcome['reported'], Look> = {
  completed: { ...good('Completed'), tone: 'quiet' },
  interrupted: unfinished('Interrupted'),
  failed: bad('Failed'),
  open: unfinished('Still open'),
  unknown: plainLook('Not known'),
};

export const VERIFICATIONS: Record<Verification, [Look, meaning: string]> = {
  passed: [good('Passed'), "The skill's own check passed."],
  failed: [bad('Failed'), "The skill's own check failed."],
  stale: [doubt('Stale'), 'The check passed, then an output was edited.'],
  unknown: [unseen('Not known'), "The check's exit code is hidden."],
  not_run: [doubt('Not run'), "The skill's own check was not run."],
  not_declared: [blank('Not declared'), 'No known definition declares a check.'],
};

export function OutcomePanel({ outcome }: { outcome: Outcome }): ReactNode {
  const [look, meaning] = VERIFICATIONS[outcome.verification];
  const sides = [
    ['Reported', REPORTED_LOOKS[outcome.reported], 'What the agent said.'],
    ['Verified', look, outcome.verified_by ? `Verified by ${outcome.verified_by}.` : meaning],
  ] as const;
  return (
    <Panel title="Outcome">
      <div className="outcome">
        {sides.map(([name, own, words]) => (
          <button key={name} type="button" className="target" {...inspects('stage:outcome')}>
            <span className="dim">{name}</span>
            <Mark look={own} />
            <span className="sub">{words}</span>
          </button>
        ))}
      </div>
    </Panel>
  );
}
