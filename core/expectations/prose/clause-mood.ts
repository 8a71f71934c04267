// Reads the mood of one clause: whether it orders, bans or hedges, and with which verb.
import { memoized } from '../../util/memoized.js';
import { type Clause, SPAN, spansIn } from '../markdown/clauses.js';
import { BAN, GUARD, PRECONDITION, QUESTION, VERBS, VERIFICATION, WAIVER, anyOf } from './vocabulary.js';

const VERB_FIRST = anyOf(VERBS, 'start');
const BAN_FIRST = anyOf(BAN, 'start');
const STEP_NUMBER =
  /^(?:(?:(?:[a-z]+ (?=step \d+:))?step|phase|stage|步骤|阶段)\s*(?:\d+(?:\.\d+)*|one|two|three|four|five|six)\b|第.{1,3}(?:步|阶段)|\d{1,2}(?:\.\d+)+\.?(?=\s)|\d{1,2}\s?[.):、—–-])/i;
const DECORATION = /^(?:\[[ x]\]|[^\p{L}\p{N}(（\uFFFC])+/iu;
const LABEL = /^([^:：\uFFFC]{1,70}?)(?:[:：]| [—–-] )\s*(?=\S)/;
const FILLER = anyOf(
  `first, then, next, now, finally, lastly, also, and, always, please, immediately, just, simply, carefully, silently, only,
  you (?:must|need to|have to|will)(?: always)?, must, (?:make|be) sure to, remember to, 首先, 然后, 先, 再, 最后, 请, 你?必须, 务必`,
  'start',
);
/** Says when or why, and leaves the order whole: "Before you write, read ...". */
const OPENER = /^(?:before|after|once|to|from|in the (?:project|repo\w*) root|at the (?:start|end))\b[^,]{0,100},\s*/i;
const NEUTRAL_LABEL = anyOf(
  'important, critical, mandatory, required(?: [\\w-]+)?, note, warning, rule, action, command, script, tool, prereq\\w*, first, then, finally, 重要, 注意',
  'whole',
);
const NOT_A_VERB = anyOf(
  `see, note, avoid, skip, prefer, expect, assume, ignore, ask, tell, show, mention, explain, remember, keep, treat, let, all, not,
  for, from, with, without, within, inside, under, over, into, about, after, before, until, once, while, where, when, what, why, how,
  per, via, like, than, that, and, but, because, since, although, though, given, here, there, both, half, are, have, can, did, will`,
  'whole',
);
const BRACKETS = /[(（][^()（）]*[)）]/g;

export const undecorated = (text: string): string => text.replace(DECORATION, '');

export const isNumbered = (title: string): boolean => STEP_NUMBER.test(undecorated(title));

export const withoutNumber = memoized((title) => undecorated(undecorated(title).replace(STEP_NUMBER, '')));

export const withoutOpeners = memoized((text): string => {
  let rest = undecorated(text);
  for (let round = 0, last; round < 4 && rest !== last; round++) {
    last = rest;
    rest = undecorated(rest.replace(OPENER, '').replace(FILLER, ''));
  }
  return rest;
});

/** No list holds every verb. A first word that takes an object is one too: "Weigh the parcel". */
function opensWithVerb(text: string): boolean {
  const word = /^([a-z-]{3,20})(?<![^s]s|ed|ing|ly) (?:the|an?|your|all|these|it|them)\b/i.exec(text)?.[1];
  return VERB_FIRST.test(text) || (word !== undefined && !NOT_A_VERB.test(word));
}

export const isImperative = (text: string): boolean => opensWithVerb(withoutOpeners(text)) && !isBan(text);

export const isBan = (text: string): boolean => BAN_FIRST.test(withoutOpeners(text));

const STATE_LABEL = /^[\w-]+(?: [\w-]+)? (?:is |are )?(?:not )?(?:empty|missing|absent|given|provided|found|exists):/i;

/** "For Python, ...", "File is missing: ..." and "Small change → ..." choose a branch without any word of condition. */
const namesBranch = (text: string): boolean =>
  /^(?:for|or|(?:on(?! activation)|with|in(?! the (?:project|repo\w*) root))(?![^,:]*: ))\b|^(?:对于|针对)/i.test(
    withoutNumber(text),
  ) ||
  /^[^\uFFFC(]*(?:→|->|=>|\?)/.test(text) ||
  STATE_LABEL.test(withoutNumber(text));

/** An aside in brackets hedges the whole clause only when it is nothing but a hedge: "(if needed)". */
function withoutAsides(text: string): string {
  return text.replace(BRACKETS, (aside: string, at: number) =>
    /[:：]/.test(text[at + aside.length] ?? '') ||
    /^.(?:if|when|unless|optional|only|as|or|for|skip|recommended|preferred|first (?:run|time|use)|可选|如)|(?:only|optional).$/i.test(
      aside,
    )
      ? aside
      : '',
  );
}

export const hasGuard = (text: string): boolean => GUARD.test(text.replace(QUESTION, ''));

/** "..., and stop if it fails" says what to do afterwards, and leaves the order whole. */
const ON_FAILURE =
  / and (?:stop|abort|fix|report|tell|ask)\b[^\uFFFC,]{0,80}\b(?:if|when) (?:it|that|this) (?:fails|does not pass|exits non-?zero)\W*$/i;

/** In "run X to get the total for each region", the loop is the script's own. */
const LOOP_IN_PURPOSE = /(\uFFFC,? (?:to|which) [^\uFFFC,]{1,60})\bfor (?:each|every)\b/gi;

export const isGuarded = memoized(
  (text): boolean =>
    hasGuard(withoutAsides(text).replace(ON_FAILURE, '').replace(LOOP_IN_PURPOSE, '$1')) || namesBranch(text),
);

/** The condition comes first, so it reaches over the sentences that follow. */
export const opensWithCondition = (text: string): boolean =>
  /^(?:if|when|unless|otherwise|only (?:if|when|for)|optional\w*|alternatively|for|in case)\b|^(?:如果|若|否则|可选)/i.test(
    withoutOpeners(withoutNumber(text).replace(LABEL, (label) => (isGuarded(label) ? 'if ' : ''))),
  );

/** Whether a step says of itself, on any of its lines, that it is not taken in every run. */
export const isWaived = (text: string): boolean => WAIVER.test(text.replace(/\b(?:never|not|n.t|ever) skip\b/gi, ''));

const LOOP = /\b(?:for|with) (?:each|every)\b(?! of these|[^,:]*\b(?:fail|error|conflict|missing))[^,:\uFFFC]*[,:]?/gi;

/** A loop is no condition of the usual kind: its body holds for every item. */
export const withoutLoop = (text: string): string => text.replace(LOOP, '').trimStart();

const STOPS =
  /\b(?:stop|exit|abort|quit|end (?:here|the (?:skill|run|workflow))|finish here|you(?:.re| are) (?:done|finished)|nothing (?:more |else |further )?to do|do not (?:proceed|continue)|skip (?:the (?:rest|remaining)|(?:ahead )?to))\b(?! (?:code|status))|结束|停止/i;

/** "If nothing has changed, stop." A stop after a failure, or to ask, is none: the engine sees those. */
export function isEarlyExit(text: string, lead: string): boolean {
  const condition = /\b(?:if|when|unless)\b|如果|若/i.test(text)
    ? text
    : opensWithCondition(lead)
      ? `${lead} ${text}`
      : '';
  return (
    STOPS.test(text) &&
    condition !== '' &&
    !/\b(?:fail\w*|errors?|non-?zero|ask|not stop|never stop)\b/i.test(condition)
  );
}

/** The program that some runs do without: "If the project uses Biome instead of ESLint". */
export function replacedName({ text, spans }: Clause): string | undefined {
  const found = /\b(?:instead of|in place of) (\uFFFC|[\w-]+)/i.exec(text);
  if (!found || !opensWithCondition(text)) return undefined;
  const name = found[1] === SPAN ? spans[spansIn(text.slice(0, found.index))]?.value : found[1];
  return name?.toLowerCase();
}

export interface Mood {
  imperative: boolean;
  ban: boolean;
  /** Opens with a label that may name one case of several: "Python: run ...". */
  labelled: boolean;
  /** Holds no verb before its first target, as an entry of a list does. */
  entry: boolean;
}

export const moodOf = memoized((clause): Mood => {
  const text = withoutNumber(clause);
  const label = LABEL.exec(text);
  const rest = label ? text.slice(label[0].length) : text;
  const name = label?.[1] ?? '';
  const ban = isBan(text) || isBan(rest);
  return {
    ban,
    imperative: !ban && (isImperative(text) || isImperative(rest)),
    labelled: label !== null && !isImperative(name) && !isBan(name) && !NEUTRAL_LABEL.test(name),
    entry: rest.startsWith(SPAN) && !/^. (?:is|are|has|will|does|\w+s)\b/.test(rest),
  };
});

/** Whether a bullet is a ban only by its lead-in, as under "Never:". */
export const isListedAsBan = (text: string, { bullet, lead }: { bullet: boolean; lead: string }): boolean =>
  bullet && moodOf(lead).ban && !moodOf(text).ban;

/** The words on each side of one span of a clause. */
export interface Surroundings {
  before: string;
  after: string;
  /** The brackets that it stands in, from the opening one up to the span. */
  aside: string | undefined;
}

export function surroundingsOf(text: string): Surroundings[] {
  return [...text.matchAll(/\uFFFC/g)].map(({ index }) => {
    const before = text.slice(0, index).replace(BRACKETS, '').trimEnd();
    return { before, after: text.slice(index + 1).trimStart(), aside: /[(（][^()（）]*$/.exec(before)?.[0] };
  });
}

/** The words before a list of targets: "run" for each target of "run A, B and C". */
export function beforeList(before: string): string {
  let rest = before;
  for (let last = ''; last !== rest; ) {
    last = rest;
    const cut = rest.lastIndexOf(SPAN);
    if (cut >= 0 && /^[\s,、，]*(?:and|or|nor|then|and then|&|\+|\/|→|和|或)?$/i.test(rest.slice(cut + 1)))
      rest = rest.slice(0, cut).trimEnd();
  }
  return rest;
}

export const isAlternative = ({ before, after }: Surroundings): boolean =>
  /(?:\bor|或|\uFFFC ?[/|])(?: \w+){0,3}$/i.test(before) ||
  /^(?:[\s,]*\uFFFC)*[\s,(（]*(?:or\b|或|[/|] ?\uFFFC)/i.test(after) ||
  /^[^\uFFFC]{0,60}(?:, or\b|\bor (?:\w+ ){0,3}\uFFFC)/i.test(after);

/** The step or the clause checks the work, and not what the work starts from. */
export function verifies(title: string, clause: string): boolean {
  const text = `${title} ${clause}`;
  return VERIFICATION.test(text) && !PRECONDITION.test(text);
}
