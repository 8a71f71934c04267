// Removes emphasis from a clause, since it uses the words of conditions and bans ("even if", "never skip").
import { memoized } from '../../util/memoized.js';

const STEP = '(?:this|it|these|that|any)(?: (?:\\w+ )?(?:steps?|phases?|stages?|checks?|parts?|sections?|files?))?';
const NEVER =
  '(?:never(?: ever)?|do not(?: ever)?|don.t(?: ever)?|(?:you )?(?:must|may|should) (?:not|never)|(?:you )?can ?not|(?:you )?can.t)';
const REST = '[^,.;:()\\uFFFC]{0,160}';

/** Says only that the step around it must be taken. */
const INSISTS = `${NEVER} (?:skip|omit|bypass)(?: ${STEP})?|${STEP} (?:(?:is|are) (?:not|never) optional|(?:is|are) (?:mandatory|required|non-negotiable)|${NEVER} be skipped)|not optional|no exceptions?|non-negotiable`;
const ONLY_INSISTS = new RegExp(
  `^\\W*(?:${INSISTS}|mandatory|required)(?:,? (?:even|no matter|regardless|under any|for any)\\b${REST})?[\\s.!]*$`,
  'i',
);

/** Each is cut from a clause, with the comma, dash or brackets that set it off. */
const INTENSIFIERS = [
  `(?:and )?(?:${INSISTS})(?=\\s*(?:$|[.,;:!)]|[—–-] ))`,
  'before (?:(?:you )?do(?:ing)? )?(?:anything|everything|all) else',
  `(?:or else|or (?:the|it|you|your)\\b${REST}\\b(?:will|won.t|would)|otherwise\\b${REST}\\b(?:will|won.t|would))\\b${REST}`,
  `(?:even (?:if|when|though|for|on)|no matter|regardless|whether or not|however (?:small|simple|trivial))\\b${REST}`,
  'without (?:fail|exception)s?',
  '(?:(?:each and )?every (?:single )?time|(?:on|in|for) every run|in all cases)(?=\\s*(?:$|[.,;:!)]))',
].map(
  (pattern) =>
    new RegExp(
      `\\s*[(（]\\s*(?:(?:required|mandatory)[,;: —–-]+)?(?:${pattern})\\s*[)）]|(?:\\s*[,—–]|\\s+-)?\\s*\\b(?:${pattern})`,
      'gi',
    ),
);

const GERUNDS: Record<string, string> = {
  running: 'run',
  writing: 'write',
  using: 'use',
  committing: 'commit',
  saving: 'save',
  executing: 'execute',
  invoking: 'invoke',
  updating: 'update',
  creating: 'create',
  validating: 'validate',
  merging: 'merge',
  making: 'make',
  changing: 'change',
  coding: 'code',
};

export const verbOfGerund = (word: string): string => GERUNDS[word.toLowerCase()] ?? word.replace(/ing$/i, '');

const FINISH =
  '(?:finish|stop|proceed|continue|move on|go on|report|claim|declare|say|call|consider|mark|hand (?:back|off))';

/** Two negations make an order: "Never skip reading X" is "Always read X". */
const DOUBLE_NEGATIONS: [RegExp, (verb: string) => string][] = [
  [new RegExp(`\\b${NEVER} (?:forget|fail|neglect|omit) to (\\w+)`, 'i'), (verb) => `always ${verb}`],
  [new RegExp(`\\b${NEVER} (?:skip|omit) (\\w{2,}ing)\\b`, 'i'), (verb) => `always ${verbOfGerund(verb)}`],
  [new RegExp(`\\b${NEVER} (?:skip|omit) ()(?=\\uFFFC)`, 'i'), () => 'always use '],
  [
    new RegExp(`\\b${NEVER} ${FINISH}\\b${REST} (?:without|before) (?:first )?(\\w{2,}ing)\\b`, 'i'),
    (verb) => `always ${verbOfGerund(verb)}`,
  ],
  [
    new RegExp(
      `\\b${NEVER} (?:proceed|continue|move on|go on) (?:until|without) (?:the )?user\\S* (?:has )?(approv|confirm)\\w*`,
      'i',
    ),
    () => 'wait for approval',
  ],
];

const DONE = '(?:done|finished|complete|completed|ready)';
const WORK = '(?:you(?:.re)?|it(?:.s)?|(?:the|this|your|a) \\w+(?: \\w+)?)';

/** What follows one of these is what must hold at the end. */
const DEFINES_DONE = new RegExp(
  [
    `^(?:${WORK} (?:(?:is|are) )?(?:only |considered )?)?${DONE},? (?:only )?(?:when|once|after|means)\\b`,
    `^(?:${WORK} )?(?:(?:is|are)(?:n.t| not| never)|not) (?:considered )?${DONE},? (?:until|unless|before)\\b`,
    `^${NEVER} ${FINISH}\\b${REST} (?:until|unless)\\b(?=.*\\uFFFC|\\W*$)`,
    '^(?:definition of done|(?:success|acceptance|completion|exit|done) criteria)\\b',
  ].join('|'),
  'i',
);
/** Leads into a fence that holds a check: "All of these must pass:". */
const LEADS_TO_CHECK =
  /^[^\uFFFC]{0,80}\b(?:must|has to|have to|needs? to) (?:all )?(?:pass|succeed|exit (?:with )?(?:code )?(?:0|zero))\b[^\uFFFC]{0,60}[:：]$/i;

const TESTS_MUST_PASS = /^(?:all )?(?:the )?(?:\w+ )?tests must pass( before [^,\uFFFC]{1,40})?\W*$/i;

/** "Start by reading X" is "Read X". */
const STARTS_BY = /^(\W*(?:always |first )?)(?:start|begin|finish) by (\w{2,}ing)\b/i;

export const onlyInsists = (text: string): boolean => ONLY_INSISTS.test(text);

export const withoutEmphasis = memoized((text): string => {
  const ordered = DOUBLE_NEGATIONS.reduce(
    (rest, [pattern, plain]) => rest.replace(pattern, (_, verb: string) => plain(verb)),
    text,
  );
  const direct = ordered.replace(STARTS_BY, (_, opening: string, verb: string) => opening + verbOfGerund(verb));
  return INTENSIFIERS.reduce((rest, pattern) => rest.replace(pattern, ''), direct).replace(/^[\s,]+/, '');
});

/** "You are not done until X passes" as "Verify that X passes". Undefined for a clause that does not define being done. */
export function asCheck(text: string): string | undefined {
  if (LEADS_TO_CHECK.test(text) && !/^(?:if|when|unless|for)\b/i.test(text)) return 'Verify:';
  const [, number = '', rest = text] = /^(\W*(?:(?:step|phase) )?\d{1,2}[.):]? *|\W*)(.*)$/is.exec(text) ?? [];
  if (TESTS_MUST_PASS.test(rest)) return number + rest.replace(TESTS_MUST_PASS, 'Verify that the tests pass$1');
  const opening = DEFINES_DONE.exec(rest)?.[0];
  if (opening === undefined) return undefined;
  const condition = rest.slice(opening.length).replace(/^[\s:：]+/, '');
  if (condition.includes('\uFFFC') || /\btests?\b/i.test(condition)) return `${number}Verify that ${condition}`;
  return /^\W*$|[:：]$/.test(condition) ? `${number}Verify${/[:：]$/.test(rest) ? ':' : ''}` : undefined;
}
