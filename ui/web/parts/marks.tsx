// Every status is a shape and a word, never a colour alone. Red is only for a real failure.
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
  Hexagon,
  type LucideIcon,
  Minus,
} from 'lucide-react';
import type { ReactNode } from 'react';
import type { CheckStatus, Run } from '../../../core/model/run.js';
import { type Grade, type Stage, type StageStatus, type Verdict, stageTitle } from '../../../core/model/vocabulary.js';
import { isInDoubt } from '../../run-words.js';

export type Tone = 'good' | 'bad' | 'doubt' | 'quiet' | 'accent';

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

export const VERDICT_LOOKS: Record<Verdict, Look> = {
  failed: bad('Failed'),
  incomplete: unfinished('Incomplete'),
  needs_review: doubt('Needs review'),
  ok: good('OK'),
};

export const CHECK_LOOKS: Record<CheckStatus, Look> = {
  satisfied: good('Satisfied'),
  violated: bad('Violated'),
  needs_review: doubt('Needs review'),
  not_evaluable: blank('Not evaluable'),
};

export const STAGE_LOOKS: Record<StageStatus, Look> = {
  observed: good('Observed'),
  failed: bad('Failed'),
  not_observed: unseen('Not observed'),
  unsupported: blank('Unsupported'),
};

export const GRADE_LOOKS: Record<Grade, Look> = {
  observed: { icon: CircleDot, tone: 'quiet', word: 'Observed' },
  derived: { icon: Hexagon, tone: 'quiet', word: 'Derived' },
  inferred: { icon: Diamond, tone: 'accent', word: 'Inferred' },
  experimental: { icon: FlaskConical, tone: 'accent', word: 'Experimental' },
};

export const plainLook = (word: string): Look => ({ icon: Circle, tone: 'quiet', word });

export const stageLook = (run: Run, stage: Stage): Look =>
  isInDoubt(run, stage) ? doubt('Not observed') : STAGE_LOOKS[run.stages[stage]];

export function verdictLook({ verdict, first_boundary }: Pick<Run, 'verdict' | 'first_boundary'>): Look {
  const look = VERDICT_LOOKS[verdict];
  return first_boundary ? { ...look, word: `${look.word} at ${stageTitle(first_boundary)}` } : look;
}

/** The shape alone, where its word stands nearby. */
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
