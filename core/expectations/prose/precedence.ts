// Reads an order that the text itself puts on two actions: "run A before B", "before B: A", "never B without A".
import type { Passage, Scope } from '../markdown/blocks.js';
import { type Clause, SPAN, spansIn } from '../markdown/clauses.js';
import { isGuarded, isImperative, isListedAsBan, withoutNumber, withoutOpeners } from './clause-mood.js';
import { verbOfGerund } from './emphasis.js';
import { BAN, NEGATION, anyOf } from './vocabulary.js';

/** Each side is put as a plain order on the main line, so that it is read as any step is. */
export interface Precedence {
  first: Passage;
  /** The actions that have to wait. */
  later: Passage[];
}

const BEFORE = '(?:before|prior to)';
const LATER_LAST = new RegExp(`^(?<first>.+?),? ${BEFORE} (?<later>[^:;(—–]+?)(?:$|[.!:;(—–]| to \\w+ )`, 'di');
const LATER_FIRST = new RegExp(`^\\W*${BEFORE} (?<later>[^,:]+)(?:[,:] ?(?<first>.*))?$`, 'di');
const LATER_BANNED = new RegExp(
  `^\\W*(?:${anyOf(BAN).source}) (?<later>.+?) (?:without|until|unless|before) (?:first |you(?: have|.ve)? )?(?<first>.+)`,
  'di',
);
/** Any other object narrows the action to some of its occurrences, as in "before committing a migration". */
const UNNARROWED =
  /^\w+(?: (?:an?|the|any|your|all|it|them|anything|new|draft|changes?|edits|code|work|PRs?|pull requests?|tests|\uFFFC))*$/i;

function partOf({ text, spans, line }: Clause, [from, to]: [number, number]): Clause {
  const skipped = spansIn(text.slice(0, from));
  const part = text.slice(from, to);
  return { text: part, spans: spans.slice(skipped, skipped + spansIn(part)), line };
}

/** "You push", "every commit" and "running X" as "push", "commit" and "run X". */
function asOrder(text: string): string {
  const bare = text.replace(/^(?:you|each|every|any) /i, '').replace(/^\w+ing\b/i, verbOfGerund);
  if (/\bpass(?:es|ing)?\W*$/i.test(text) && !isImperative(bare)) return `verify that ${text.replace(/ing\W*$/, '')}`;
  return bare.startsWith(SPAN) ? `run ${bare}` : bare;
}

const onMainLine = (scope: Scope): Scope => ({ ...scope, place: 'step', depth: 0, loop: false });

function laterOrders(clause: Clause, scope: Scope): Passage[] {
  const alone = { ...onMainLine(scope), title: '', lead: '', bullet: false };
  return [...clause.text.matchAll(/(?:(?! or | and |[,/]).)+/dg)].flatMap(({ indices }) => {
    const part = partOf(clause, indices?.[0] as [number, number]);
    const text = asOrder(part.text.replace(/^\s*(?:or |and )?|[\s.!]+$/g, ''));
    return UNNARROWED.test(text) ? { clause: { ...part, text }, scope: alone } : [];
  });
}

function sidesOf(clause: Clause, pattern: RegExp): { first: Clause | undefined; later: Clause } | undefined {
  const { first, later } = pattern.exec(clause.text)?.indices?.groups ?? {};
  return later && { first: first && partOf(clause, first), later: partOf(clause, later) };
}

function inClause(given: Clause, scope: Scope): Precedence | undefined {
  const listedAsBan = isListedAsBan(given.text, scope);
  const clause = { ...given, text: `${listedAsBan ? 'never ' : ''}${withoutNumber(given.text)}` };
  const banned = sidesOf(clause, LATER_BANNED);
  const sides = banned ?? sidesOf(clause, LATER_FIRST) ?? sidesOf(clause, LATER_LAST);
  if (!sides?.first || isGuarded(clause.text.replace(banned ? /\bunless\b/i : '', ''))) return undefined;
  const first = banned ? { ...sides.first, text: asOrder(sides.first.text) } : sides.first;
  return {
    first: { clause: first, scope: { ...onMainLine(scope), ...(listedAsBan && { lead: '' }) } },
    later: laterOrders(sides.later, scope),
  };
}

/** What stands under "Before you commit:" or "Run these before pushing:". */
function underLead(passage: Passage): Precedence | undefined {
  const { scope } = passage;
  const namesCase = 'clause' in passage && scope.bullet && /[:：]./.test(passage.clause.text);
  if (namesCase || NEGATION.test(scope.lead) || isGuarded(scope.lead)) return undefined;
  for (const text of [scope.lead, scope.title].map(withoutNumber)) {
    const lead = { text, spans: [], line: 0 };
    const sides = text.includes(SPAN) ? undefined : (sidesOf(lead, LATER_FIRST) ?? sidesOf(lead, LATER_LAST));
    if (!sides || (text !== withoutNumber(scope.title) && !/[:：]$/.test(text))) continue;
    const isBare = text === withoutNumber(scope.lead) && !withoutOpeners(sides.first?.text ?? '');
    return {
      first: { ...passage, scope: { ...onMainLine(scope), ...(isBare && { lead: 'Run:' }) } },
      later: laterOrders(sides.later, scope),
    };
  }
  return undefined;
}

/** Undefined where the order has a condition. */
export function precedenceIn(passage: Passage): Precedence | undefined {
  const { scope } = passage;
  if (scope.place === 'branch') return undefined;
  return ('clause' in passage ? inClause(passage.clause, scope) : undefined) ?? underLead(passage);
}
