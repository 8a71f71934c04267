// Splits running text into clauses in which every possible target is replaced by one placeholder character.
import type { Nodes } from 'mdast';
import { asCheck, onlyInsists, withoutEmphasis } from '../prose/emphasis.js';
import { CHECKERS } from '../prose/programs.js';

/** Takes the place of a span in a clause's text, so that no rule of wording reads the words inside it. */
export const SPAN = '\uFFFC';

export const spansIn = (text: string): number => text.split(SPAN).length - 1;

/** Inline code, a link to a local file, or a path, tool or check written without backticks. */
export interface Span {
  type: 'code' | 'link' | 'bare';
  value: string;
  /** Counted from the start of the body. */
  line: number;
}

/** A sentence, or a part of one that ends at a semicolon. It holds one `SPAN` for each of its spans. */
export interface Clause {
  text: string;
  spans: Span[];
  line: number;
  /** The clause defines when the work is done, and so applies wherever in the skill it stands. */
  firm?: boolean;
}

const BARE_FORMS = [
  /[\w$./{}~-]{1,200}\.[A-Za-z]\w{1,5}(?![\w/-]|\.\w)/,
  /mcp__[\w-]+/,
  /Web(?:Search|Fetch)\b/,
  /(?<=(?:the|[Uu]se|使用) ?)[A-Z][a-z]\w{1,40}(?= tool\b| ?工具)/,
  /(?<=[Rr]un )(?:(?:npm|pnpm|yarn|bun) (?:run [a-z][\w:-]*|test|lint|build)|(?:cargo|go) (?:test|build|vet|clippy))\b/,
  new RegExp(`(?<=(?:[Rr]un|[Ee]xecute) (?:\\w{1,10}ed )?)(?:${[...CHECKERS].join('|')})\\b`),
];
const BARE_TARGET = new RegExp(
  `(?<![\\w$./{}<>~@:*\\\\-])(?:${BARE_FORMS.map(({ source }) => source).join('|')})`,
  'g',
);
const CLAUSE_END = /(?<=(?<!\b(?:e\.g|i\.e|etc|vs|\d))[.!?]|\w\d\.|;)\s+|(?<=[。；！？\v])/;
/** No order is this long. Cutting here keeps the rules' time in step with the length of the text. */
const LONGEST_CLAUSE = /[^]{1,800}/g;

export const lineOf = (node: Nodes): number => node.position?.start.line ?? 1;

const isLocalLink = (url: string): boolean => url !== '' && !/^([a-z][a-z\d+.-]*:|#|\/\/)/i.test(url);

export function clausesOf(block: Nodes): Clause[] {
  const spans: Span[] = [];
  const whole = flatten(block, spans);
  const pieces = whole.split(CLAUSE_END);
  let [taken, offset, line] = [0, 0, lineOf(block)];
  const lineAt = (text: string): number => {
    const start = Math.max(offset, whole.indexOf(text.split(' ', 1)[0] ?? '', offset));
    line += whole.slice(offset, start).split('\n').length - 1;
    const first = line;
    offset = Math.min(whole.length, start + text.length);
    line += whole.slice(start, offset).split('\n').length - 1;
    return first;
  };
  return joinAsides(pieces)
    .flatMap((piece) => piece.replace(/\s+/g, ' ').trim().match(LONGEST_CLAUSE) ?? [])
    .filter((text) => !onlyInsists(text))
    .map((text) => {
      const own = spans.slice(taken, (taken += spansIn(text)));
      const check = asCheck(text);
      const start = lineAt(text);
      return {
        text: withoutEmphasis(check ?? text),
        spans: own,
        line: own[0]?.line ?? start,
        ...(check && { firm: true }),
      };
    });
}

/** A full stop inside brackets does not end the sentence around them. */
function joinAsides(pieces: string[]): string[] {
  const joined: string[] = [];
  let open = 0;
  for (const piece of pieces) {
    joined.push(open > 0 ? `${joined.pop()} ${piece}` : piece);
    open = Math.max(0, open + piece.split(/[(（]/).length - piece.split(/[)）]/).length);
  }
  return joined;
}

function flatten(node: Nodes, spans: Span[]): string {
  const span = (type: Span['type'], value: string, line = lineOf(node)): string => {
    spans.push({ type, value, line });
    return SPAN;
  };
  if (node.type === 'inlineCode') return span('code', node.value);
  if ((node.type === 'link' || node.type === 'definition') && isLocalLink(node.url)) return span('link', node.url);
  if (node.type === 'break') return '\v\n';
  if (node.type === 'html') return node.value.startsWith('<!--') ? '' : node.value.replaceAll(SPAN, '');
  if (node.type === 'text') {
    const lines = node.value.replaceAll(SPAN, '').split('\n');
    return lines
      .map((text, index) => text.replace(BARE_TARGET, (path) => span('bare', path, lineOf(node) + index)))
      .join('\n');
  }
  if (!('children' in node)) return '';
  let text = '';
  // Slicing the growing text itself would copy it each time.
  let ending = '';
  let atLineStart = false;
  for (const child of node.children) {
    // The agent's harness runs a command written as !`date`, and puts its output in its place.
    const piece = child.type === 'inlineCode' && /(?:^|\s)!$/.test(ending) ? '' : flatten(child, spans);
    // Authors start a new thought with a bold label on a line of its own, without a blank line.
    text += child.type === 'strong' && atLineStart ? `\v${piece}` : piece;
    ending = (ending + piece).slice(-2);
    atLineStart = piece.endsWith('\n');
  }
  return text;
}
