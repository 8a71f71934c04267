// Decides which extracted expectations an entry of `expectations` replaces, or one of `ignore` drops.
import { type ActionPattern, type Expectation, alternativesOf } from '../../model/expectation.js';
import { isGeneric } from '../../model/expectation-names.js';
import { MODIFIERS, compileAction, verbsOf } from './actions.js';
import { includes, isScoped } from './compare.js';
import { type SkillFacts, type Stated, checkSkillLine } from './entries.js';
import type { YamlLocation } from './location.js';
import type { IgnoredAction } from './schema.js';
import { normalized, patternFor } from './targets.js';

function sameTarget(stated: ActionPattern, extracted: ActionPattern): boolean {
  const differ = (key: 'subcommand' | 'focus'): boolean =>
    stated[key] !== undefined && extracted[key] !== undefined && stated[key] !== extracted[key];
  if (differ('subcommand') || differ('focus')) return false;
  if (stated.target === extracted.target) return true;
  return stated.category !== undefined && stated.kind === extracted.kind && stated.category === extracted.category;
}

/** On one line, a wider and a narrower action are two readings of the same words: "a reviewer" and its type. */
function sameStep(stated: ActionPattern, extracted: ActionPattern): boolean {
  if (sameTarget(stated, extracted) || includes(stated, extracted) || includes(extracted, stated)) return true;
  const pair = [stated, extracted];
  return stated.kind === extracted.kind && pair.some(isGeneric) && pair.some(({ category }) => !category);
}

export function replaces({ expectation, target }: Stated, extracted: Expectation): boolean {
  const { skill_line, strength } = expectation;
  if (skill_line !== undefined && skill_line !== extracted.line) return false;
  // "Never push before asking" leaves the step that asks for the push in place.
  if (strength === 'prohibited' && isScoped(expectation) && extracted.strength !== 'prohibited') return false;
  const same = skill_line === undefined ? sameTarget : sameStep;
  return target === extracted.target || alternativesOf(expectation).some((each) => same(each, extracted));
}

export interface Ignored {
  location: YamlLocation;
  matches: (extracted: Expectation) => boolean;
}

export function compileIgnored(
  item: string | IgnoredAction,
  location: YamlLocation,
  skill: SkillFacts,
): Ignored | undefined {
  if (typeof item === 'string') {
    const targets = [normalized(item), patternFor(item === 'user' ? 'question' : 'tool', item).target];
    return { location, matches: ({ target }) => targets.includes(target) };
  }
  const { skill_line } = item;
  checkSkillLine(skill_line, location, skill);
  const isOnLine = ({ line }: Expectation): boolean => skill_line === undefined || line === skill_line;
  const hasAction = verbsOf(item).length > 0 || MODIFIERS.some((key) => item[key] !== undefined);
  if (skill_line !== undefined && !hasAction) return { location, matches: isOnLine };
  const pattern = compileAction(item, location, skill.bundle);
  return pattern && { location, matches: (extracted) => isOnLine(extracted) && includes(pattern, extracted) };
}
