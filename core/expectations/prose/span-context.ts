// Works out what a clause and its scope say about each span in the clause.
import type { Clause } from '../markdown/clauses.js';
import { isMainLine } from '../instruction.js';
import type { Scope } from '../markdown/blocks.js';
import {
  type Surroundings,
  beforeList,
  hasGuard,
  isAlternative,
  isGuarded,
  moodOf,
  surroundingsOf,
  withoutNumber,
} from './clause-mood.js';
import {
  BAN,
  CHECK_TITLE,
  CONTEXT_TITLE,
  EMPHASIS,
  NEGATION,
  READ_VERBS,
  RULES_TITLE,
  RUNS_SOMETHING,
  RUN_VERBS,
  VERBS,
  anyOf,
} from './vocabulary.js';

export interface SpanContext {
  /** The words before the span, or before the list of spans that it is in. */
  before: string;
  after: string;
  /** The clause that introduces its list. */
  lead: string;
  /** The nearest verb before it, in the clause or in the lead-in of its list. */
  verb: string;
  /** On the main line, and under no condition. */
  holds: boolean;
  /** `holds` is true, and the span is the object of an order. */
  ordered: boolean;
  /** The object of an order, in every run or in some. */
  invited: boolean;
  banned: boolean;
  /** The ban is on changing it. */
  frozen: boolean;
  verifying: boolean;
  /** The span's section or step is about finding things out. */
  gathers: boolean;
  /** Listed among the skill's deliverables. */
  delivered: boolean;
  /** The clause first has something run, which then does the writing. */
  afterRun: boolean;
  /** An arrow leads to it from the span before. */
  afterArrow: boolean;
  /** The span follows a fence or a sentence that orders something run. */
  afterCommand: boolean;
  /** A folder named earlier in the clause, for the bare file names after it. */
  folder: string;
}

const ANY_VERB = new RegExp(anyOf(VERBS).source, 'gi');
/** The order after a condition: "If it is not there, run ...". */
const RUN_CLAUSE = /(?:[,，:]|\b(?:then|may|can)) ?(?:run|use|call|read|运行|使用)$/i;
const STRESSED_VERB = anyOf(`${READ_VERBS}, run`, 'whole');
const BAN_ON_SPAN = new RegExp(
  `${anyOf(BAN).source}:?(?: ?${anyOf(`${RUN_VERBS}, use, read, open, load, 使用`).source}:?)?(?: the)?$`,
  'i',
);
const BAN_ON_EDIT = new RegExp(
  `${anyOf(BAN).source} ?${anyOf('edit, modify, change, touch, write to, 修改').source}(?: the)?(?: file)?$`,
  'i',
);
const FORBIDDEN = /^(?:is|are) (?:strictly )?(?:forbidden|prohibited|banned|not allowed)\.?$/i;
/** What may follow a banned target without narrowing the ban: a reason, an alternative, or the project itself. */
const BAN_TAIL =
  /^(?:[\s,、]*(?:or|and|nor|或|和)?\s*\uFFFC)*\s*(?:tool|script|command|工具)?\s*(?:directly|yourself|by hand|manually|at all|ever|here|under any circumstances?)?\s*(?:(?:in|from) (?:this|the) (?:\w+ )?(?:repo|repository|project|workspace|skill))?\s*(?:$|[.;:!。；，]|[—–-] |[,(] ?(?:use|it|because|since|can|they)\b|(?:because|to avoid|to prevent)\b)/i;
const EXCEPTION = anyOf('unless, except, until, without, before, yet, only');

const lastVerb = (text: string): string => text.match(ANY_VERB)?.at(-1) ?? '';

/** In "Read the style guide", "style" and "guide" may look like verbs too. A verb follows a pause or a conjunction. */
function governingVerb(before: string): string {
  const verbs = [...before.matchAll(ANY_VERB)].filter(
    ({ index, 0: verb }) =>
      /(?:^|[^\w\s]|\d|\b(?:and|then|to|must|always|first|also|now|or|never|not|\w+ly))\s*$/i.test(
        before.slice(Math.max(0, index - 20), index),
      ) || !/^\w/.test(verb),
  );
  return verbs.at(-1)?.[0] ?? lastVerb(before);
}

const DUTY_AFTER = /^(?:must|has to) (?:(?:always |first )?be (read|run)\b|pass\b|exit (?:with )?0\b)/i;
const PASSES =
  /^(?:[\s,]*(?:and )?\uFFFC)* ?(?:all |both )?(?:pass(?:es)?|succeeds?|exits? (?:with )?(?:code )?(?:0|zero)|(?:is|are) (?:green|clean)|runs? clean(?:ly)?|reports? no)\b/i;
const EXISTS = /^(?:exists|(?:is|has been) (?:written|saved|created|updated))\b/;
const DUTY_BEFORE = /\b(?:must|has to) be (?:saved|written|stored) (?:to|as|in|at)$/i;

export const passes = (after: string): boolean => PASSES.test(after);

/** The verb of an order that is put in the passive: "X must be read first". */
function dutyOf(before: string, after: string, verifying: boolean): string | undefined {
  if (verifying && before === '' && passes(after)) return 'run';
  if (DUTY_BEFORE.test(before)) return 'write';
  const duty = before === '' ? DUTY_AFTER.exec(after) : null;
  return duty ? (duty[1] ?? 'run') : undefined;
}

export function spanContextsOf(clause: Clause, scope: Scope, verifying: boolean): SpanContext[] {
  const mood = moodOf(clause.text);
  const lead = moodOf(scope.lead);
  const inherits = mood.entry && !mood.imperative && !mood.ban;
  const imperative = mood.imperative || (inherits && lead.imperative);
  const guarded = scope.place === 'branch' || isGuarded(clause.text);
  const isCase =
    mood.labelled &&
    (scope.bullet || scope.place !== 'step') &&
    !(inherits && STRESSED_VERB.test(governingVerb(scope.lead)));
  // In "- `undo`: `git revert`", the first span names a case.
  const isKeyed = scope.bullet && /^\uFFFC[:：] ?\uFFFC/.test(clause.text);
  const onMainLine = isMainLine(scope) || (clause.firm === true && scope.general);
  const general =
    scope.general &&
    !guarded &&
    !EXCEPTION.test(clause.text) &&
    !EXCEPTION.test(scope.lead) &&
    (!mood.labelled || RULES_TITLE.test(scope.title));
  const definesDone =
    clause.firm === true || CHECK_TITLE.test(withoutNumber(scope.lead.replace(/[:：]$/, '') || scope.title));
  let folder = '';

  return surroundingsOf(clause.text).map((around, at) => {
    const before = beforeList(around.before);
    const duty = dutyOf(before, around.after, definesDone);
    const verb = duty ?? ((inherits ? '' : governingVerb(before)) || governingVerb(scope.lead));
    const isBannedBy = (ban: RegExp): boolean =>
      general && ban.test(inherits && before === '' ? scope.lead : before) && BAN_TAIL.test(around.after);
    const negated = mood.ban || NEGATION.test(around.before) || (inherits && NEGATION.test(scope.lead));
    const stressed = scope.general && EMPHASIS.test(before) && STRESSED_VERB.test(verb);
    const holds =
      (onMainLine || stressed) &&
      !guarded &&
      !negated &&
      !isCase &&
      !(at > 0 && isKeyed) &&
      !isHedged(around) &&
      !(inherits && /^[—–:(-] ?for\b/i.test(around.after));
    const value = clause.spans[at]?.value ?? '';
    if (value.endsWith('/') && /\b(?:in|into|to|under)(?: the)?$/i.test(before)) folder = value;
    return {
      before,
      after: around.after,
      lead: scope.lead,
      verb,
      holds,
      ordered: holds && (imperative || duty !== undefined),
      invited: (imperative && !negated) || RUN_CLAUSE.test(before),
      banned: isBannedBy(BAN_ON_SPAN) || (general && before === '' && FORBIDDEN.test(around.after)),
      frozen: isBannedBy(BAN_ON_EDIT),
      verifying: verifying || definesDone,
      gathers: CONTEXT_TITLE.test(scope.title),
      delivered:
        (scope.delivers && (mood.entry || /\b(?:exists?|written|saved|created)\b/i.test(before))) ||
        (definesDone && EXISTS.test(around.after)),
      afterRun: RUNS_SOMETHING.test(around.before),
      afterArrow: /\uFFFC ?(?:→|->|=>)$/.test(around.before),
      afterCommand: scope.afterCommand,
      folder,
    };
  });
}

const isHedged = (around: Surroundings): boolean =>
  isAlternative(around) ||
  (around.aside !== undefined && (hasGuard(around.aside) || hasGuard(around.after.split(/[)）]/)[0] ?? '')));
