// Parses a skill's Markdown as its author meant it.
import type { Root } from 'mdast';
import { withTagsAsComments } from './tags.js';
import { treeOf } from './tree.js';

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

export const parseMarkdown = (body: string): Root => treeOf(withTagsAsComments(withTemplatesClosed(body)));
