// Turns "A before B" into expectations that apply only once B is attempted.
import { type ActionPattern, type Expectation, anyIn } from '../model/expectation.js';
import { type Mention, isAskedFor, keyOf } from './merge-mentions.js';
import { SOURCE } from './prose/common-actions.js';
import { orderOf, patternOf } from './relations.js';
import { actionKey } from './yaml/compare.js';

/** The actions that the two sides of a precedence name. */
export interface Sides {
  first: Mention[];
  later: ActionPattern[];
  /** It does not stand in a section on one topic, which a run may have nothing to do with. */
  general: boolean;
}

const MAX_RULES = 20;

const publishesWork = ({ target }: ActionPattern): boolean => /^(?:git (?:commit|push)|gh pr)\b/.test(target);

/** Any check of the same kind will do, since a project has several ways to start one. */
function checkLike(mention: Mention): ActionPattern {
  const purpose = mention.command?.purpose;
  return purpose && purpose !== 'check' ? anyIn('verification', purpose) : patternOf(mention);
}

function expectationOf(first: Mention, { later, general }: Sides, isStep: boolean): Expectation | undefined {
  const { kind, target, line } = first;
  // The user's request may be the answer to a question. Git's steps, such as staging, can be taken in several ways.
  if (kind === 'question' || first.fails || first.precedes || target.startsWith('git ')) return undefined;
  const [action, ...others] = later.filter((other) => actionKey(other) !== actionKey(first));
  if (!action) return undefined;
  // Where no code has changed, as in a commit of documents, there is nothing to check.
  if (kind === 'verification' && later.every(publishesWork))
    return {
      ...action,
      ...(others.length > 0 && { any_of: others }),
      strength: 'prohibited',
      line,
      precedes: [checkLike(first)],
      follows: [SOURCE],
    };
  const precedes = [action, ...others];
  return general ? { ...orderOf(first, precedes), ...(!isStep && { only_if: precedes }) } : undefined;
}

/** `steps` are the skill's merged mentions, and `known` the expectations that were made of them. */
export function withPrecedenceRules(
  all: readonly Sides[],
  steps: readonly Mention[],
  known: Expectation[],
): Expectation[] {
  const asked = new Set(steps.filter(isAskedFor).map(keyOf));
  const orderKey = (each: Expectation): string => {
    const pair = [[each], each.precedes?.slice(0, 1) ?? []].flat().map(actionKey);
    return (each.strength === 'prohibited' ? pair.reverse() : pair).join();
  };
  const seen = new Set(known.filter(({ precedes }) => precedes).map(orderKey));
  const added: Expectation[] = [];
  for (const sides of all.slice(0, MAX_RULES)) {
    for (const mention of sides.first.filter((each) => isAskedFor(each) && !each.dispensable && !each.by_script)) {
      const expectation = expectationOf(mention, sides, asked.has(keyOf(mention)));
      if (!expectation || seen.has(orderKey(expectation))) continue;
      seen.add(orderKey(expectation));
      // "Never commit without running the tests" has no step of its own that a run could confirm.
      if (!steps.some(({ line }) => line === mention.line)) added.push(orderOf(mention, undefined));
      added.push(expectation);
    }
  }
  return [...known, ...added].sort((a, b) => a.line - b.line);
}
