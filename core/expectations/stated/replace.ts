// Decides which earlier expectations an entry of `expectations` replaces, or an item of `ignore` drops.
import {
  type ActionPattern,
  type Expectation,
  alternativesOf,
  readsProjectFile,
  skillLineOf,
} from '../../model/expectation.js';
import { isGeneric } from '../../model/expectation-names.js';
import type { IgnoredItem, StatedEntry } from '../../model/stated-file.js';
import { includes, isRun, isScoped } from '../yaml/compare.js';

function sameTarget(stated: ActionPattern, extracted: ActionPattern): boolean {
  const differ = (key: 'subcommand' | 'focus'): boolean =>
    stated[key] !== undefined && extracted[key] !== undefined && stated[key] !== extracted[key];
  if (differ('subcommand') || differ('focus')) return false;
  // A read of a project's file is not the write of it.
  if (readsProjectFile(stated) !== readsProjectFile(extracted)) return false;
  if (stated.target === extracted.target) return true;
  const isSameKind = stated.kind === extracted.kind || (isRun(stated) && isRun(extracted));
  return stated.category !== undefined && isSameKind && stated.category === extracted.category;
}

/** On one line, a wider and a narrower action are two readings of the same words: "a reviewer" and its type. */
function sameStep(stated: ActionPattern, extracted: ActionPattern): boolean {
  if (sameTarget(stated, extracted) || includes(stated, extracted) || includes(extracted, stated)) return true;
  const pair = [stated, extracted];
  return stated.kind === extracted.kind && pair.some(isGeneric) && pair.some(({ category }) => !category);
}

export function replaces(
  { expectation, target }: Pick<StatedEntry, 'expectation' | 'target'>,
  earlier: Expectation,
): boolean {
  const { skill_line, strength } = expectation;
  if (skill_line !== undefined && skill_line !== skillLineOf(earlier)) return false;
  // "Never push before asking" leaves the step that asks for the push in place.
  if (strength === 'prohibited' && isScoped(expectation) && earlier.strength !== 'prohibited') return false;
  const same = skill_line === undefined ? sameTarget : sameStep;
  return (
    (target === earlier.target && !readsProjectFile(expectation)) ||
    alternativesOf(expectation).some((each) => same(each, earlier))
  );
}

/** `skillLine` is the item's line in the version that `earlier` is of. */
export function drops({ targets, pattern }: IgnoredItem, skillLine: number | undefined, earlier: Expectation): boolean {
  if (targets) return targets.includes(earlier.target);
  return (skillLine === undefined || skillLine === skillLineOf(earlier)) && (!pattern || includes(pattern, earlier));
}
