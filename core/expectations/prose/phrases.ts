// Cuts a clause into its orders: "Fix it, run the tests and commit" has three.
import { type Clause, SPAN, type Span, spansIn } from '../markdown/clauses.js';
import { isBan, isImperative, withoutNumber, withoutOpeners } from './clause-mood.js';
import { verbOfGerund } from './emphasis.js';
import { NEGATION, anyOf } from './vocabulary.js';

export interface Phrase {
  /** From its verb on. It holds one `SPAN` for each of its spans. */
  text: string;
  spans: Span[];
  rest: string;
}

/** Verbs of orders that name no file and no command. */
const PROCESS_VERB = anyOf(
  `ask, clarify, discuss, pause, stop, obtain, request, require, seek, present, offer, give, prompt, let, say, delegate,
  activate, hand, route, continue, proceed, transition, mark, track, rebase, explore, investigate, grep, self-review, task,
  propose, show, display, explain, report, share, describe, outline, interview, reproduce, spin up, kick off, fan out,
  have an? (?:\\w+ )?(?:sub-?)?agent`,
  'start',
);
const BOUNDARY =
  /,\s*(?:and then |and |then )?|(?<!\uFFFC(?= and \uFFFC)) and (?:then )?| then |:(?:\s+|$)|：| ?(?:→|->) ?| [—–-] | (?=by \w+ing\b)/gi;
/** Whether a piece sets the scene for an order, and is not a statement that the order would belong to. */
const INTRODUCES = /^(?:if|when|whenever|unless|otherwise|for|before|after|once|on|in|at|to|until|while)\b/i;
const TAKES_A_LIST = /^(?:re-?run|run|execute)\b/i;

/** What stands for a quoted question that is plainly put to the user. */
export const TO_THE_USER = '"you?"';

function gistOf(quote: string): string {
  if (!quote.includes('?')) return '""';
  return /\b(?:(?:would|do) you (?:like|want|prefer)|shall (?:I|we)|want me to)\b/i.test(quote) ? TO_THE_USER : '"?"';
}

/** Words in quotes are for someone to say or to read. All that counts is whether they ask something, and whom. */
const withoutQuotes = (text: string): string =>
  text.replace(/["“][^"“”]*(?:["”]|$)/g, (quote) => `${SPAN.repeat(spansIn(quote))}${gistOf(quote)}`);

/** Commas and conjunctions in brackets divide nothing. */
const withClosedAsides = (text: string): string => text.replace(/\([^()]*\)/g, (aside) => aside.replace(BOUNDARY, ' '));

const asOrder = (piece: string): string =>
  withoutOpeners(piece.replace(/^by (\w+ing)\b/i, (_, word: string) => verbOfGerund(word)));

export function phrasesOf(clause: Clause): Phrase[] {
  const text = withClosedAsides(withoutQuotes(withoutNumber(clause.text)));
  const cuts = [...text.matchAll(BOUNDARY)];
  const phrases: Phrase[] = [];
  let [from, taken, verb, mayOrder] = [0, 0, '', true];
  for (const cut of [...cuts, undefined]) {
    const piece = text.slice(from, cut?.index);
    const spans = clause.spans.slice(taken, (taken += spansIn(piece)));
    const order = asOrder(piece);
    from = cut ? cut.index + cut[0].length : text.length;
    if (isBan(piece)) break;
    const isOrder = mayOrder && (isImperative(order) || PROCESS_VERB.test(order));
    if (isOrder) verb = order;
    const listed = !isOrder && TAKES_A_LIST.test(verb) && !NEGATION.test(piece) && order.split(' ').length <= 5;
    if (isOrder || listed) phrases.push({ text: listed ? `run ${order}` : order, spans, rest: text.slice(from) });
    else if (phrases.length === 0)
      mayOrder = (mayOrder && INTRODUCES.test(piece)) || /^\s*[:：→—–-]/.test(cut?.[0] ?? '');
  }
  return phrases;
}
