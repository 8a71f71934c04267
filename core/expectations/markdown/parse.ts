// Parses Markdown into blocks, in linear time.
import type { Nodes, Root, RootContent } from 'mdast';
import { fromMarkdown } from 'mdast-util-from-markdown';
import { gfmTableFromMarkdown } from 'mdast-util-gfm-table';
import { gfmTable } from 'micromark-extension-gfm-table';
import { withTagsAsComments } from './tags.js';

/** The parser is quadratic in long lists and in runs of emphasis, so it is given this many characters at a time. */
const WINDOW = 12_000;
/** The parser is also quadratic in the lists and quotes that one line opens. */
const TOO_NESTED = /^(?:[ \t]*(?:>|[-*+][ \t]|\d{1,9}[.)][ \t])){200}/m;

const blocksOf = (text: string): RootContent[] =>
  fromMarkdown(text, { extensions: [gfmTable()], mdastExtensions: [gfmTableFromMarkdown()] }).children;

function moveDown(node: Nodes, lines: number): void {
  if (node.position) {
    node.position.start.line += lines;
    node.position.end.line += lines;
  }
  if ('children' in node) for (const child of node.children) moveDown(child, lines);
}

/** The blocks at the start of the text that a window holds whole, and how many characters they take. */
function leadingBlocks(text: string, size: number): { blocks: RootContent[]; length: number } {
  if (text.length <= size) return { blocks: blocksOf(text), length: text.length };
  const length = text.lastIndexOf('\n', size) + 1 || size;
  const blocks = blocksOf(text.slice(0, length));
  const [last] = blocks.slice(-1);
  const startOf = (node: Nodes | undefined): number => text.lastIndexOf('\n', node?.position?.start.offset ?? 0) + 1;
  if (blocks.length > 1) return { blocks: blocks.slice(0, -1), length: startOf(last) };
  // What is cut from a fence would be read as orders, so the window grows until the fence ends.
  if (last?.type === 'code') return wholeFence(text, size * 2);
  if (last?.type === 'list' && last.children.length > 1) return { blocks, length: startOf(last.children.pop()) };
  return { blocks, length };
}

function wholeFence(text: string, size: number): { blocks: RootContent[]; length: number } {
  const disable = { null: ['list', 'blockQuote', 'attention', 'labelStartLink', 'labelStartImage'] };
  const [fence, next] = fromMarkdown(text.slice(0, size), { extensions: [{ disable }] }).children;
  if (!next && size < text.length) return wholeFence(text, size * 2);
  return { blocks: fence ? [fence] : [], length: fence?.position?.end.offset ?? text.length };
}

/** Authors nest fences in a Markdown template without lengthening the outer one, which would end at the first inner. */
function withTemplatesClosed(body: string): string {
  const lines = body.split('\n');
  let [start, depth] = [-1, 0];
  for (const [at, line] of lines.entries()) {
    const info = /^```([\w-]*)\s*$/.exec(line)?.[1];
    if (info === undefined) continue;
    if (depth === 0) [start, depth] = [/^(?:markdown|md)$/.test(info) ? at : -1, 1];
    else depth += info !== '' && start >= 0 ? 1 : -1;
    if (depth === 0 && start >= 0)
      for (const end of [start, at]) lines[end] = (lines[end] as string).replace('```', '~~~~~');
  }
  return lines.join('\n');
}

export function parseMarkdown(body: string): Root {
  if (TOO_NESTED.test(body)) throw new RangeError('too deeply nested');
  const children: RootContent[] = [];
  for (let rest = withTagsAsComments(withTemplatesClosed(body)), lines = 0; rest !== ''; ) {
    const { blocks, length } = leadingBlocks(rest, WINDOW);
    for (const block of blocks) moveDown(block, lines);
    children.push(...blocks);
    lines += rest.slice(0, length).split('\n').length - 1;
    rest = rest.slice(length || WINDOW);
  }
  return { type: 'root', children };
}
