// Adds up friction, and puts it in words.
import { plural } from '../util/lists.js';
import type { Friction } from './run.js';

export const NO_FRICTION: Readonly<Friction> = { refusals: 0, interrupts: 0, skill_edits: 0, failed_steps: 0 };

export const FRICTION_KINDS = Object.keys(NO_FRICTION) as (keyof Friction)[];

const NOUNS: Record<keyof Friction, string> = {
  refusals: 'refused call',
  interrupts: 'interruption',
  skill_edits: 'skill edit',
  failed_steps: 'failed step',
};

export function sumFriction(all: readonly Friction[]): Friction {
  const sum = { ...NO_FRICTION };
  for (const each of all) for (const kind of FRICTION_KINDS) sum[kind] += each[kind];
  return sum;
}

export const frictionCount = (friction: Friction): number =>
  FRICTION_KINDS.reduce((sum, kind) => sum + friction[kind], 0);

/** Such as "2 refused calls, 1 interruption". Empty where there was none. */
export const frictionWords = (friction: Friction): string =>
  FRICTION_KINDS.filter((kind) => friction[kind] > 0)
    .map((kind) => plural(friction[kind], NOUNS[kind]))
    .join(', ');
