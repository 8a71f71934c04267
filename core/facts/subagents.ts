// Tells what a subagent is for, from the few words that name it. The words themselves are never kept.
import type { Subagent } from '../model/facts.js';
import type { ReviewFocus, SubagentRole } from '../model/vocabulary.js';

const MAX_TEXT = 240;
const TYPE_NAME = /^[\w.:/@-]{1,100}$/;

type Table<Value> = readonly (readonly [Value, RegExp])[];

const anyOf = (words: string): RegExp => new RegExp(`\\b(?:${words.trim().split(/\s+/).join('|')})\\b`);

/** The earliest of these words decides: "Fix review findings" implements, and "Review the fixes" reviews. */
const ROLES: Table<SubagentRole> = [
  ['review', anyOf('(?:re)?review(?:s|ers?|ing)? audit(?:s|ors?|ing)? critics? critique proofread(?:er)?')],
  [
    'implement',
    anyOf(`implement(?:[eo]rs?|ing)? fix(?:ers?|ing)? address(?:ing)? apply resolve add create write rewrite
      refactor(?:er|ing)? simplif(?:y|ier) developers? coders? programmers?`),
  ],
  [
    'explore',
    anyOf(`explor(?:e|ers?|ing|ation) investigat(?:e|ors?|ing|ion) research(?:ers?|ing)? locat(?:e|or) find(?:er)?
      scout understand`),
  ],
];

/** These are often nouns or the subject of the work, as in "Build review", so they count only without any above. */
const WEAKER_ROLES: Table<SubagentRole> = [
  [
    'implement',
    anyOf(`build(?:er)? update remove delete rename replace migrate extract wire integrate develop patch port convert
      scaffold`),
  ],
  ['explore', anyOf('search analy[sz](?:e|er|is) survey trace map study examine read look gather discover')],
];
/** Names of a trade. They say less than any verb: "Search the dev docs" explores. */
const IMPLEMENTERS = anyOf('dev engineer implementation');
const CHECKS = anyOf('verif(?:y|ier|ication) check(?:er)? validat(?:e|or|ion) assess evaluate inspect');

const FOCUSES: Table<ReviewFocus> = [
  ['spec', anyOf('specs? specifications? compliance requirements? acceptance')],
  ['quality', anyOf('quality maintainability readability simplicity')],
  ['security', anyOf('security vulnerabilit(?:y|ies) owasp')],
  ['performance', anyOf('performance perf efficiency')],
];
const WHOLE = /\b(?:entire|whole|holistic|all (?:the )?tasks|(?:full|complete) (?:branch|implementation))\b/;
const FIXES = /^(?:task #?\d+\W+)?(?:fix|address|resolve)\b|\breview(?:er)? (?:feedback|findings|comments|issues)\b/;
const ONE_TASK = /\b(?:task|step|part) #?\d/;

const plainWords = (text: string): string =>
  text
    .slice(0, MAX_TEXT)
    .replace(/([a-z])([A-Z])/g, '$1 $2')
    .replace(/[_-]/g, ' ')
    .toLowerCase();

function earliest<Value>(table: Table<Value>, words: string): Value | undefined {
  const found = table.map(([value, pattern]) => ({ value, at: words.search(pattern) })).filter(({ at }) => at >= 0);
  return found.toSorted((a, b) => a.at - b.at)[0]?.value;
}

/** The role that a subagent's name or short description gives it. */
export function subagentRoleOf(text: string): SubagentRole {
  const words = plainWords(text);
  const role = earliest(ROLES, words);
  if (role) return role;
  // "Verify spec compliance" is a review, but "Check the CI status" is none.
  if (CHECKS.test(words) && (earliest(FOCUSES, words) || /\bimplementation\b/.test(words))) return 'review';
  return earliest(WEAKER_ROLES, words) ?? (IMPLEMENTERS.test(words) ? 'implement' : 'other');
}

/** What a review looks at, where its name or short description says so. A plain "code review" has no focus. */
export function reviewFocusOf(text: string): ReviewFocus | undefined {
  const words = plainWords(text);
  const whole = (WHOLE.test(words) || /\bfinal\b/.test(words)) && !ONE_TASK.test(words);
  return whole ? 'whole' : earliest(FOCUSES, words);
}

/** In `plugin:name`, the plugin's name counts only where it says that its agents review. */
function roleOfType(type: string): SubagentRole {
  const cut = type.lastIndexOf(':') + 1;
  const own = subagentRoleOf(type.slice(cut));
  return own !== 'implement' && subagentRoleOf(type.slice(0, cut)) === 'review' ? 'review' : own;
}

function roleOfNames(type: string, description: string): SubagentRole {
  const [typed, described] = [roleOfType(type), subagentRoleOf(description)];
  if (typed === 'other') return described;
  if (typed !== 'explore') return typed === 'implement' && described !== 'other' ? described : typed;
  // An exploring agent that "reviews the existing patterns" still explores.
  const reviews = described === 'review' && (reviewFocusOf(description) || /\bcode review/i.test(description));
  return reviews ? 'review' : typed;
}

/** What a call that dispatches a subagent was given. */
export interface Dispatch {
  type?: string;
  description?: string;
  prompt?: string;
}

/**
 * The `subagent` of a call. The prompt's first sentence is read only where there is no description, or no role without it.
 *
 * @example
 * subagentOf({ type: 'general-purpose', description: 'Security review' });
 * // { type: 'general-purpose', role: 'review', focus: 'security' }
 */
export function subagentOf({ type = '', description = '', prompt = '' }: Dispatch): Subagent {
  const named = roleOfNames(type, description);
  const opening =
    named === 'other' || description === ''
      ? (prompt
          .slice(0, MAX_TEXT)
          .trim()
          .split(/\.\s|\n/, 1)[0] ?? '')
      : '';
  const role = named === 'other' ? subagentRoleOf(opening) : named;
  const focus =
    role === 'review'
      ? (reviewFocusOf(description) ?? reviewFocusOf(type.slice(type.lastIndexOf(':') + 1)) ?? reviewFocusOf(opening))
      : undefined;
  const fixes = role === 'implement' && FIXES.test(plainWords(description || opening));
  return { ...(TYPE_NAME.test(type) && { type }), role, ...(focus && { focus }), ...(fixes && { fixes }) };
}
