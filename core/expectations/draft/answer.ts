// Turns a model's answer into an expectations file. The answer is untrusted, and is only ever parsed as data.
import { Document, isMap, parse, visit } from 'yaml';
import type { StatedEntry } from '../../model/stated-file.js';
import { fields, list } from '../../util/json.js';
import { lineHashOf } from '../stated/line-words.js';

/** Models put their reasoning, a code fence or a sentence around the YAML, although they are told not to. */
export function yamlIn(answer: string): string {
  const text = (answer.split('</think>').at(-1) ?? '').replace(/^\ufeff/, '').replace(/\r\n?/g, '\n');
  return /^```[\w-]*[ \t]*\n([\s\S]*?)^```/m.exec(text)?.[1] ?? text.replace(/^\s*\n/, '');
}

/** A model that declines, or that talks about the skill, gives no list at all. */
export const isDraft = (yaml: string): boolean =>
  /^\s*\{?\s*"?expectations"?\s*:/m.test(yaml) || /"expectations"\s*:/.test(yaml);

/**
 * Writes a valid answer out again from its values, which drops its comments. Each entry gets the hash of its line, so
 * that the file survives edits to SKILL.md on any machine.
 */
export function draftFile(yaml: string, compiled: readonly StatedEntry[], draftedBy: string): string {
  const { expectations, drafted_by: _, ...rest } = fields(parse(yaml));
  const entries = list(expectations).map((entry, at) => {
    const { line, line_hash } = compiled[at]?.anchor ?? {};
    // A line without words cannot be found by its hash.
    return { ...fields(entry), skill_line: line, line_hash: line_hash === lineHashOf('') ? undefined : line_hash };
  });
  const document = new Document(
    { drafted_by: draftedBy, ...rest, expectations: entries },
    { aliasDuplicateObjects: false },
  );
  document.commentBefore = ' A model drafted these checks. Correct or remove any entry that the skill does not mean.';
  visit(document, {
    Collection(_key, node, path) {
      // Each key of an entry has one line.
      if (path.filter(isMap).length > 1) node.flow = true;
    },
  });
  return document.toString({ lineWidth: 0 });
}
