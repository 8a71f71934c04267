// Parses Markdown with markdown-it, and builds from its flat list of tokens a tree in which every node has its line.
import MarkdownIt, { type Env, type Token } from 'markdown-it';
import type { Heading, Nodes, Root, RootContent } from 'mdast';

/** The parser drops what lies deeper. A list takes two levels. */
const MAX_NESTING = 100;

const parser = new MarkdownIt({ html: true, maxNesting: MAX_NESTING }).disable(['strikethrough', 'strip_references']);
// Nothing is rendered, so links stay as they were written.
parser.normalizeLink = parser.normalizeLinkText = (url) => url;
parser.validateLink = () => true;

/** The parser gives lines only to blocks. This gives each inline token its line within the block. */
parser.inline.State = class extends parser.inline.State {
  #line = 0;
  #counted = 0;

  override pushPending(): Token {
    return this.#placed(super.pushPending());
  }

  override push(...args: Parameters<InstanceType<typeof parser.inline.State>['push']>): Token {
    return this.#placed(super.push(...args));
  }

  #placed(token: Token): Token {
    for (; this.#counted < this.pos; this.#counted++) if (this.src[this.#counted] === '\n') this.#line++;
    token.map = [this.#line, this.#line + 1];
    return token;
  }
};

const PARENTS = new Map<string, Nodes['type']>([
  ['paragraph_open', 'paragraph'],
  ['blockquote_open', 'blockquote'],
  ['list_item_open', 'listItem'],
  ['table_open', 'table'],
  ['tr_open', 'tableRow'],
  ['th_open', 'tableCell'],
  ['td_open', 'tableCell'],
  ['strong_open', 'strong'],
  ['em_open', 'emphasis'],
]);

const withoutLastBreak = (text: string): string => text.replace(/\n$/, '');

/** Undefined for a token that the tree has no node for, such as a table's body. */
function nodeOf(token: Token, { references }: Env): RootContent | undefined {
  const { type, content, meta } = token;
  const label = meta?.label as string | undefined;
  switch (type) {
    case 'text':
      return content === '' ? undefined : { type, value: content };
    case 'softbreak':
      return { type: 'text', value: '\n' };
    case 'hardbreak':
      return { type: 'break' };
    case 'code_inline':
      return { type: 'inlineCode', value: content };
    case 'html_inline':
    case 'html_block':
      return { type: 'html', value: withoutLastBreak(content) };
    case 'fence':
    case 'code_block':
      return { type: 'code', lang: /\S+/.exec(token.info)?.[0], value: withoutLastBreak(content) };
    case 'hr':
      return { type: 'thematicBreak' };
    case 'image':
      return { type, url: String(token.attrGet('src')), alt: content };
    case 'reference_definition':
      return { type: 'definition', identifier: label ?? '', url: references?.[label ?? '']?.href ?? '' };
    case 'link_open':
      return label === undefined
        ? { type: 'link', url: String(token.attrGet('href')), children: [] }
        : { type: 'linkReference', identifier: label, referenceType: 'full', children: [] };
    case 'heading_open':
      return { type: 'heading', depth: Number(token.tag[1]) as Heading['depth'], children: [] };
    case 'bullet_list_open':
      return { type: 'list', ordered: false, children: [] };
    case 'ordered_list_open':
      return { type: 'list', ordered: true, start: Number(token.attrGet('start') ?? 1), children: [] };
    default:
      return PARENTS.has(type) ? ({ type: PARENTS.get(type), children: [] } as RootContent) : undefined;
  }
}

/** `firstLine` is the line of the text from which the tokens count theirs. */
function nodesOf(tokens: readonly Token[], firstLine: number, env: Env): RootContent[] {
  const open: RootContent[][] = [[]];
  // A table's cells have the lines of their row.
  let [start, end] = [0, 0];
  for (const token of tokens) {
    if (token.nesting < 0) {
      open.pop();
      continue;
    }
    if (open.length >= MAX_NESTING) throw new RangeError('too deeply nested');
    [start, end] = token.map ?? [start, end];
    const siblings = open.at(-1) as RootContent[];
    if (token.type === 'inline')
      for (const child of nodesOf(token.children ?? [], firstLine + start, env)) siblings.push(child);
    const [node, last] = [nodeOf(token, env), siblings.at(-1)];
    if (token.nesting > 0) open.push(node && 'children' in node ? node.children : siblings);
    if (node?.type === 'text' && last?.type === 'text') last.value += node.value;
    else if (node) {
      node.position = { start: { line: firstLine + start, column: 1 }, end: { line: firstLine + end - 1, column: 1 } };
      siblings.push(node);
    }
  }
  return open[0] as RootContent[];
}

export function treeOf(text: string): Root {
  const env: Env = {};
  return { type: 'root', children: nodesOf(parser.parse(text, env), 1, env) };
}
