// Parses PowerShell into a syntax tree, working around the bare words that the grammar misreads.
import { type RawNode, rawTreeOf } from './parser-thread.js';

export interface Node extends RawNode {
  text: string;
  children: Node[];
}

/** In characters. */
const MAX_SOURCE = 100_000;

const SINGLE_QUOTED = `'[^']*'`;
const DOUBLE_QUOTED = '"(?:`[^]|[^"`])*"';
const HERE_STRING = String.raw`@'\n[^]*?(?:\n'@|$)|@"\n[^]*?(?:\n"@|$)`;
const COMMENT = String.raw`<#[^]*?(?:#>|$)|(?<!\S)#.*`;
const BARE = String.raw`(?:\$\{[\w:]+\}|\x60.|[^\s;|&(){}<>,'"\x60])+`;
const OPTION_WITH_QUOTES = String.raw`--?[A-Za-z][\w.-]*=(?:${SINGLE_QUOTED}|${DOUBLE_QUOTED})`;
const TOKEN = new RegExp(
  [HERE_STRING, COMMENT, SINGLE_QUOTED, DOUBLE_QUOTED, `(?<![^\\s;|&({,>])(${OPTION_WITH_QUOTES}|${BARE})`, ','].join(
    '|',
  ),
  'g',
);

/** The grammar takes these for expressions: `--`, `--out=x`, `./x`, `$dir\x`, `@scope/x`, and `do-x` for a keyword. */
const MISREAD = /^(?:--$|--?[A-Za-z][\w-]*[=./\\]|\.[^.\d]|\$(?:[\w:]+|\{[\w:]+\})(?:\\|\/\D)|@[\w-]+\/|[A-Za-z]+-\w)/;
const ENDS_OPERAND = /(?:\$[\w:.]+|\b\d+|[)\]])\s+$/;

/** Replaces each misread word by as many letters, and the comma before a bare word by a space. Offsets stay. */
function masked(source: string): string {
  return source.replace(TOKEN, (token, word: string | undefined, at: number) => {
    if (token === ',') return /^\s*(?:[\p{L}.~]|\$[\w:]+[\\/])/u.test(source.slice(at + 1, at + 80)) ? ' ' : token;
    const before = source.slice(Math.max(0, at - 80), at);
    const isInput = word === '-' && !ENDS_OPERAND.test(before);
    // The grammar expects a block after these, which `% Name` has not.
    const isAlias =
      /^(?:%|\?|foreach|where)$/i.test(token) && /\|\s*$/.test(before) && source[at + token.length] === ' ';
    return isInput || isAlias || MISREAD.test(word ?? '') ? 'x'.repeat(token.length) : token;
  });
}

/** The grammar has rules of its own for `% { }` and `? { }`. They get the form of any other command. */
function partsOf({ children }: RawNode): RawNode[] {
  const [only] = children;
  const [name, ...elements] = only && /^(?:foreach|where)_command$/.test(only.type) ? only.children : [];
  if (!only || !name) return children;
  return [
    { ...name, type: 'command_name' },
    { ...only, type: 'command_elements', start: name.end, children: elements },
  ];
}

const withText = (node: RawNode, source: string): Node => ({
  ...node,
  text: source.slice(node.start, node.end),
  children: partsOf(node).map((child) => withText(child, source)),
});

export function parsePowerShell(line: string): Node | undefined {
  if (line.length > MAX_SOURCE) return undefined;
  const source = `${line.replaceAll('\r\n', '\n')}\n`;
  const mask = masked(source);
  let tree = rawTreeOf(mask);
  if (tree?.broken && mask !== source) {
    const unmasked = rawTreeOf(source);
    if (unmasked?.broken === false) tree = unmasked;
  }
  return tree && withText(tree, source);
}

export const childOf = (node: Node | undefined, type: string): Node | undefined =>
  node?.children.find((child) => child.type === type);

export const childrenOf = (node: Node | undefined, type: string): Node[] =>
  node?.children.filter((child) => child.type === type) ?? [];

/** The outermost nodes of these types, at or below `node`. */
export const findAll = (node: Node, ...types: string[]): Node[] =>
  types.includes(node.type) ? [node] : node.children.flatMap((child) => findAll(child, ...types));
