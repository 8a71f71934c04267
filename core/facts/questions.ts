// Tells whether a message leaves the user with a question. The message is never kept.

/** A question further from the end than this is not what the message ends on. */
const TAIL = 4000;
/** How much plain prose, such as a recommendation, may follow a question. */
const MAX_PROSE_AFTER = 400;
const MAX_QUESTIONS = 4;
const MAX_SENTENCE = 400;

/** An ASCII mark counts only at the end of a word, which leaves out `a?.b` and `?page=2`. */
const QUESTION_MARK = /(?<![\s?])\?+!?(?=[*_)\]"”'’]{0,6}(?:\s|$))|(?<=\p{L}[ \u00a0\u202f])\?(?=[*_]{0,3}$)|[？؟]/gmu;
const SENTENCE_START = /^[^]*(?:[.!?][*_)]*\s|[。！？\n])/;
const OPTION = /^\s*(?:[-*+•|]\s|[*_#\s]{0,8}(?:\(?(?:\d{1,2}|[A-Za-z])[.):]|option\b|[A-Z]\s[-–—]))|^\s{2,}\S/i;
const COURTESY =
  /\b(?:(?:any|some)thing (?:else|more|further)|what else (?:can|may) I|any (?:other|more|further) (?:questions|help|tasks|requests)|(?:how|what) (?:else )?(?:can|may) I (?:help|assist|do for)|need (?:any )?(?:more|further) help|(?:does|did) (?:that|this) help)\b|^\W*any questions\W*$/i;
/** "Shall I merge it, or do you need anything else?" still asks for a decision. */
const DECISION = /\b(?:before (?:I|we)|or|(?:should|shall) (?:I|we))\b/i;
const ADDRESSED =
  /\b(?:your?|(?:should|shall|can|may|do) (?:I|we)|want me|which|ready|proceed|ok(?:ay)?|approved?|(?:looks?|sounds?|seems?) (?:right|good|correct)|makes? sense)\b|^\W*(?:should|shall)\b/i;
/** A writer's question to themselves, which the text after it answers. */
const RHETORICAL =
  /^\W*(?:so,? )?(?:why|what(?:'s| is| has)? (?:changed|happened|new|next|was|did|does|went)|how (?:does|did|it))\b/i;
/** Requests for an answer that have no question mark. "Let me know if you need more" is not one. */
const REQUEST =
  /\b(?:please (?:confirm|choose|pick|select|approve|clarify|specify|tell me)|(?:let me know|tell me) (?:which|whether)|let me know\b[^.\n]{0,120}\bbefore (?:I|we)|(?:waiting for|awaiting) your|(?:reply|type|say) [^.\n]{1,40} to (?:confirm|proceed|continue))\b/i;

/** The end of the message, without code, addresses, and quotations inside a sentence. */
function proseOf(message: string): string {
  const outsideFences = message.split(/^[ \t]{0,8}(?:```|~~~).*$/m).filter((_, at) => at % 2 === 0);
  return outsideFences
    .join('\n')
    .slice(-TAIL)
    .replace(/`[^`\n]*`/g, 'code')
    .replace(/\bhttps?:\/\/[^\s)>]*[^\s)>?*]/g, 'address')
    .replace(/(?<=\p{L} )["“][^"“”\n]*["”]/gu, 'quotation')
    .trimEnd();
}

/** `after` is the rest of the message. */
function awaitsAnswer(question: string, after: string): boolean {
  if (COURTESY.test(question) && !DECISION.test(question)) return false;
  if (/^\s*\|/.test(question)) return false;
  const lines = after
    .replace(/^[*_\s]*[([（][^\n]*[)\]）]/, '')
    .split('\n')
    .filter((line) => /[\p{L}\p{N}]/u.test(line));
  if (lines.length === 0) return true;
  if (RHETORICAL.test(question) && !/\byour?\b/i.test(question)) return false;
  const firstOption = lines.findIndex((line) => OPTION.test(line));
  const lastOption = lines.findLastIndex((line) => OPTION.test(line));
  const offersOptions = firstOption >= 0 && firstOption <= 1 && lastOption > firstOption;
  // Each option may have a paragraph of its own.
  const prose = offersOptions ? lines.slice(lastOption + 1) : lines.filter((line) => !OPTION.test(line));
  return prose.join('').length <= MAX_PROSE_AFTER && (offersOptions || ADDRESSED.test(question));
}

/**
 * Whether a message ends by asking the user something, perhaps with options or a recommendation after the question.
 * A courtesy such as "Anything else?" asks nothing.
 *
 * @example
 * endsOnQuestion('**Which database?**\n\n1. Postgres\n2. SQLite'); // true
 */
export function endsOnQuestion(message: string): boolean {
  const tail = message.slice(-TAIL);
  if (!/[?？؟]/.test(tail) && !REQUEST.test(tail.slice(-MAX_PROSE_AFTER))) return false;
  const prose = proseOf(message);
  if (REQUEST.test(prose.slice(prose.lastIndexOf('\n') + 1).slice(-MAX_PROSE_AFTER))) return true;
  return [...prose.matchAll(QUESTION_MARK)].slice(-MAX_QUESTIONS).some(({ index, 0: mark }) => {
    const question = prose.slice(Math.max(0, index - MAX_SENTENCE), index).replace(SENTENCE_START, '');
    return awaitsAnswer(question, prose.slice(index + mark.length));
  });
}

/** The `question` field of a `turn.ended`, which is left out where the turn ends on none. */
export const closingQuestion = (message: string | undefined): { question?: true } =>
  message !== undefined && endsOnQuestion(message) ? { question: true } : {};
