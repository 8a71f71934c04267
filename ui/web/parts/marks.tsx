// The icon, colour and word of every status. No status is a colour alone, and red is only for a real failure.
import {
  Circle,
  CircleCheck,
  CircleDashed,
  CircleDot,
  CircleEllipsis,
  CircleQuestionMark,
  CircleX,
  Diamond,
  FlaskConical,
  Hand,
  Hexagon,
  type LucideIcon,
  Minus,
} from 'lucide-react';
import type { ReactNode } from 'react';
import { type RunOutline, type RunStatus, outlineOf, statusOf } from '../../../core/model/run-status.js';
import type { Check, CheckStatus, Run } from '../../../core/model/run.js';
import type { SkillRow } from '../../../core/analysis/skills.js';
import type { Grade, Stage, StageStatus } from '../../../core/model/vocabulary.js';
import { isUnusedOptional, isInDoubt, isNotDue } from '../../shared/run-words.js';
import { titled } from './format.js';

export type Tone = 'good' | 'bad' | 'doubt' | 'quiet' | 'neutral' | 'accent';

export interface Look {
  icon: LucideIcon;
  tone: Tone;
  word: string;
}

export const good = (word: string): Look => ({ icon: CircleCheck, tone: 'good', word });
export const bad = (word: string): Look => ({ icon: CircleX, tone: 'bad', word });
export const doubt = (word: string): Look => ({ icon: CircleQuestionMark, tone: 'doubt', word });
export const unseen = (word: string): Look => ({ icon: CircleDashed, tone: 'quiet', word });
export const blank = (word: string): Look => ({ icon: Minus, tone: 'quiet', word });
export const unfinished = (word: string): Look => ({ icon: CircleEllipsis, tone: 'quiet', word });

export const STATUS_LOOKS: Record<RunStatus, Look> = {
  failed: bad('Failed'),
  incomplete: unfinished('Incomplete'),
  needs_review: doubt('Needs review'),
  unchecked: { icon: CircleDashed, tone: 'neutral', word: 'Unchecked' },
  ok: good('OK'),
};

export const FRICTION_LOOK: Look = { icon: Hand, tone: 'accent', word: 'Friction' };

const CHECK_LOOKS: Record<CheckStatus, Look> = {
  satisfied: good('Satisfied'),
  violated: bad('Violated'),
  needs_review: doubt('Needs review'),
  not_evaluable: blank('Cannot tell'),
};

export const STAGE_LOOKS: Record<StageStatus, Look> = {
  observed: good('Observed'),
  failed: bad('Failed'),
  not_observed: unseen('Not observed'),
  unsupported: blank('Unsupported'),
};

export const STATE_LOOKS: Record<SkillRow['state'], Look> = {
  active: good('Active'),
  runs_only: blank('Only in runs'),
  user_only: { icon: Hand, tone: 'quiet', word: 'User only' },
  shadowed: doubt('Shadowed'),
  invalid: bad('Invalid'),
  available: unseen('Not enabled'),
  disabled: blank('Disabled'),
  missing: doubt('Missing'),
  removed: blank('Removed'),
};

export const GRADE_LOOKS: Record<Grade, Look> = {
  observed: { icon: CircleDot, tone: 'quiet', word: 'Observed' },
  derived: { icon: Hexagon, tone: 'quiet', word: 'Derived' },
  inferred: { icon: Diamond, tone: 'accent', word: 'Inferred' },
  experimental: { icon: FlaskConical, tone: 'accent', word: 'Experimental' },
};

export const plainLook = (word: string): Look => ({ icon: Circle, tone: 'quiet', word });

export const stageLook = (run: Run, stage: Stage): Look =>
  isInDoubt(run, stage) ? doubt('Step not seen') : STAGE_LOOKS[run.stages[stage]];

export function checkLook(check: Check): Look {
  if (isNotDue(check)) return unfinished('Not due');
  return isUnusedOptional(check) && check.evaluable ? unseen('Not seen') : CHECK_LOOKS[check.status];
}

export function outlineLook(run: RunOutline): Look {
  const look = STATUS_LOOKS[statusOf(run)];
  return run.headline === 'ok' ? look : { ...look, word: titled(run.headline) };
}

export const runLook = (run: Run): Look => outlineLook(outlineOf(run));

/** The icon alone, for use where the word is already nearby. */
export function Shape({ look, size = 15 }: { look: Look; size?: number }): ReactNode {
  return <look.icon className={`shape ${look.tone}`} size={size} role="img" aria-label={look.word} />;
}

export function Mark({ look, badge }: { look: Look; badge?: boolean }): ReactNode {
  return (
    <span className={`${badge ? 'badge' : 'mark'} ${look.tone}`}>
      <look.icon className="shape" size={badge ? 14 : 15} />
      <span>{look.word}</span>
    </span>
  );
}
