// Finds what a clause asks for or bans in words alone: questions, subagents, other skills, tests and the order of work.
import { type ActionPattern, anyIn } from '../../model/expectation.js';
import { instructionOf } from '../instruction.js';
import type { Scope } from '../markdown/blocks.js';
import { type Clause, spansIn } from '../markdown/clauses.js';
import type { Mention } from '../merge-mentions.js';
import { isGuarded, isListedAsBan, moodOf } from './clause-mood.js';
import { phrasesOf } from './phrases.js';
import { QUESTION, SOURCE, TEST_FILE, command } from './common-actions.js';
import { actionsIn } from './process-actions.js';
import { BAN, NEGATION, anyOf } from './vocabulary.js';

const DOUBT =
  /\b(?:if|when|unless|where)\b.*\b(?:unclear|ambiguous|unsure|missing|needed|necessary|not|no|none|doubt|stuck|blocked|unknown|multiple|fails?|any\w*)\b|\b(?:only|otherwise|or none)\b|\(or /i;

/** What the agent is to ask or offer sets no condition on the asking, unless it says when there is a need to. */
function conditionWords(text: string): string {
  const at = text.search(/\b(?:ask|offer|present|propose(?=.*\bwait\b)|prompt the user|let the user)\b/i);
  return at < 0 || DOUBT.test(text.slice(at)) ? text : text.slice(0, at);
}

const BANNED = `^(?:\\W*\\w+:)?\\W*(?:${anyOf(BAN).source}|no)\\b`;
const CODE_FIRST = new RegExp(
  `${BANNED}(?: \\w+){0,3} (?:code|implementation|fix(?:es)?|implement)\\b(?: \\w+){0,2} (?:before|without|until)\\b(?: \\w+){0,4} (?:failing tests?|tests? first|tests? (?:that )?fails?)\\b`,
  'i',
);
const FIX_FIRST = new RegExp(
  `${BANNED}(?: \\w+){0,2} (?:code|fix(?:es)?|changes?|edits?) (?:before|without)(?: \\w+){0,3} (?:investigat|reading)`,
  'i',
);
const WRITES_CODE = '(?:implement\\w*|fix\\w*|(?:write|edit|modify|change|touch)(?: \\w+){0,2} (?:code|source files?))';
const BY_HAND = new RegExp(`${BANNED}(?: try to)? ${WRITES_CODE}(?: \\w+){0,2} (?:yourself|manually|by hand)\\b`, 'i');
const UNTIL_APPROVED = new RegExp(
  `${BANNED}.{0,80}\\b${WRITES_CODE}.{0,120}\\b(?:until|before|without)\\b.{0,80}\\b(?:approv|confirm)`,
  'i',
);
/** A reason may follow a dash, but no exception. */
const END_OF_BAN = '\\s*(?:[.!;]?$|[—–] (?!.*\\b(?:unless|until|except|if|when|yet|without|before|after)\\b))';
const banOn = (action: string): RegExp => new RegExp(`${BANNED} (?:${action})${END_OF_BAN}`, 'i');
const ANYTHING = '(?: (?:anything|the changes|your changes))?';

/** Bans that nothing narrows. One on a way of doing something holds even in a step. */
const PLAIN_BANS: readonly { words: RegExp; banned: ActionPattern & Partial<Mention>; inSteps?: true }[] = [
  { words: banOn(`commit${ANYTHING}`), banned: command('git commit') },
  { words: banOn(`push${ANYTHING}`), banned: command('git push') },
  {
    words: banOn(
      '(?:(?:write|create|edit|modify|change)(?: or)? ){1,2}(?:any |the )?(?:(?:source )?code|source files|any files)',
    ),
    banned: SOURCE,
  },
  { words: banOn('(?:use|spawn|dispatch|launch)(?: any)? sub-?agents'), banned: anyIn('subagent', 'any') },
  {
    words: banOn('force[- ]push(?:es|ing)?'),
    banned: { ...command('git push --force'), any_of: [command('git push -f')] },
    inSteps: true,
  },
  {
    words: banOn('amend(?: (?:an? |existing |previous )*commits?)?'),
    banned: command('git commit --amend'),
    inSteps: true,
  },
  {
    words: banOn('(?:skip|bypass)(?: the)?(?: git| commit| pre-commit)? hooks|use --no-verify'),
    banned: { ...command('git commit --no-verify'), any_of: [command('git push --no-verify')] },
    inSteps: true,
  },
];

function bannedIn(text: string, scope: Scope): (ActionPattern & Partial<Mention>) | undefined {
  if (CODE_FIRST.test(text)) return { ...TEST_FILE, strength: 'conditional', only_if: [SOURCE], precedes: [SOURCE] };
  if (FIX_FIRST.test(text))
    return { ...anyIn('command', 'inspect'), strength: 'conditional', only_if: [SOURCE], precedes: [SOURCE] };
  // Wherever it stands, this says who is to write the code once the work has been handed out.
  if (BY_HAND.test(text))
    return {
      ...SOURCE,
      own_thread: true,
      any_of: [{ ...TEST_FILE, own_thread: true }],
      ...(!scope.general || scope.place === 'branch' ? { follows: [anyIn('subagent', 'implement')] } : {}),
    };
  if (scope.place === 'branch' || !scope.general) return undefined;
  if (UNTIL_APPROVED.test(text)) return { ...SOURCE, precedes: [QUESTION] };
  return PLAIN_BANS.find(({ words, inSteps }) => (inSteps || scope.place !== 'step') && words.test(text))?.banned;
}

const EXAMPLES =
  / ?(?:\((?:e\.g\.,? |such as )?|,? (?:e\.g\.,?|such as) )\uFFFC(?:,? (?:or )?\uFFFC)*(?:,? etc\.?)?\)?(?=[.:]?$)/i;

/** In "Run the tests, e.g. `npm test`", the example leaves the order whole. */
function withoutExamples(clause: Clause): Clause {
  const text = /^\W*(?:re-?)?run\b[^\uFFFC]*\b(?:tests?|suite|linters?)\b/i.test(clause.text)
    ? clause.text.replace(EXAMPLES, '')
    : clause.text;
  return { ...clause, text, spans: clause.spans.slice(0, spansIn(text)) };
}

export function mentionsOfPhrases(given: Clause, scope: Scope): Mention[] {
  const clause = withoutExamples(given);
  const { text, line } = clause;
  const mood = moodOf(text);
  const listedAsBan = isListedAsBan(text, scope);
  const banned = bannedIn(listedAsBan ? `never ${text}` : text, scope);
  if (banned)
    return [
      {
        strength: 'prohibited',
        line,
        ...banned,
        ...(banned.only_if && scope.place === 'branch' && { only_if: undefined }),
      },
    ];
  if (listedAsBan || (scope.bullet && NEGATION.test(scope.lead) && /[:：]$/.test(scope.lead))) return [];

  const isCase = mood.labelled && scope.bullet && !/^required\b/i.test(text);
  const stressed = clause.firm && scope.general && scope.place === 'topic';
  const { actor, condition } = instructionOf(
    { clause, scope: stressed ? { ...scope, place: 'procedure' } : scope },
    conditionWords(text),
  );
  if (actor === 'other') return [];
  const isChoice = /\bor\b/i.test(conditionWords(text).replace(/\((?!or (?:infer|take|use)\b).*?\)/g, ''));
  return phrasesOf(clause).flatMap((phrase) =>
    actionsIn(phrase).map(({ loose, only_if, ...asked }): Mention => {
      const holds =
        condition !== 'sometimes' &&
        !loose &&
        !isCase &&
        !isChoice &&
        !isGuarded(phrase.text.replace(/^(?:ask|offer|present|prompt|let)\b.*|\bfor (?:each|every)\b/i, ''));
      return {
        ...asked,
        line: phrase.spans[0]?.line ?? line,
        strength: holds && !only_if ? 'required' : 'conditional',
        ...(holds && only_if && { only_if }),
        invited: true,
        worded: true,
        repeated:
          holds &&
          (condition === 'each' || /\b(?:after|per) (?:each |every )?task\b|\bafter (?:each|every)\b/i.test(text)),
        closing: /^\W*(?:after|once|finally|at the end)\b(?! each)/i.test(text),
      };
    }),
  );
}
