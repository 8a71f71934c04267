// Finds the tags of their own, such as <steps> and <examples>, with which authors divide a skill as others do with headings.
import type { RootContent } from 'mdast';

/** A tag in capitals marks a firm rule, and is read in its place. Formatters indent an end tag that follows a list. */
const TAG_LINE = /^(?: +(?=<\/))?<(\/?)((?![A-Z_-]+[ >])[A-Za-z][\w-]{1,40})(?: [^<>]{0,200}[^/<>])?>[ \t]*$/;
const HTML = /^(?:details|summary|div|p|table|t[rdh]|thead|tbody|[uo]l|li|pre|script|style|center|picture|blockquote)$/;
/** Keeps the outline's time linear. */
const MAX_OPEN = 20;
const FENCE = /^ {0,3}(`{3,}|~{3,})/;

/**
 * Markdown takes all from a tag to the next blank line for HTML. So each pair of tags on lines of their own is turned
 * into comments, which end with their line.
 */
export function withTagsAsComments(body: string): string {
  const lines = body.split('\n');
  const open = new Map<string, number>();
  let fence: string | undefined;
  for (const [at, line] of lines.entries()) {
    const mark = FENCE.exec(line)?.[1];
    if (mark && (fence === undefined || line.trim().startsWith(fence))) fence = fence ? undefined : mark;
    const [, closes, name] = (fence === undefined && TAG_LINE.exec(line)) || [];
    if (name === undefined || HTML.test(name)) continue;
    const start = open.get(name);
    if (!closes && open.size < MAX_OPEN) open.set(name, at);
    else if (closes && start !== undefined) {
      [lines[start], lines[at]] = [`<!--<${name}>-->`, `<!--</${name}>-->`];
      open.delete(name);
    }
  }
  return lines.join('\n');
}

export interface Tag {
  title: string;
  closes: boolean;
}

export function tagOf(block: RootContent): Tag | undefined {
  const [, closes, name] = (block.type === 'html' && /^<!--<(\/?)([\w-]+)>-->$/.exec(block.value)) || [];
  return name === undefined ? undefined : { title: name.replace(/[_-]/g, ' '), closes: closes === '/' };
}
