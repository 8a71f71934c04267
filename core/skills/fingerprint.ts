// Recognises a known version from the copy in a session, without keeping the text of either.
import { shortHash } from '../model/ids.js';
import type { SkillVersion } from '../model/skill.js';

const DIGITS = 5;
const MAX_LINES = 5000;
/** Earlier releases left out all lines after so many. */
const EARLIER_MAX_LINES = 400;
const NO_HASH = '0'.repeat(DIGITS);
const FRONTMATTER = /^\s*---[ \t]*\r?\n[\s\S]*?\n---[ \t]*(\r?\n|$)/;
const PLACEHOLDER = /\$ARGUMENTS|\$\d|\$\{|!`|^```!/m;
const INLINE_COMMAND = /!`|^\s*```!/m;

/** Whether agents fill in parts of this text before the model sees it. */
export const isTemplated = (text: string): boolean => PLACEHOLDER.test(text);

export const withoutFrontmatter = (text: string): string => text.replace(FRONTMATTER, '');

const hashesOf = (text: string): string[] =>
  text
    .split('\n', MAX_LINES)
    .map((line) => (line.trim() === '' || PLACEHOLDER.test(line) ? NO_HASH : shortHash(line.trim(), DIGITS)));

/** A 20-bit hash of each line of the body. Agents strip the frontmatter and fill in placeholders, so those are left out. */
export const fingerprintOf = (text: string): string =>
  hashesOf(withoutFrontmatter(text))
    .filter((hash) => hash !== NO_HASH)
    .join('');

/** As `fingerprintOf`, but with zeros for each line that it leaves out, so that a hash's place gives its line. */
export const lineHashesOf = (body: string, firstLine: number): string =>
  NO_HASH.repeat(firstLine - 1) + hashesOf(body).join('');

/** An inline command's output may have any number of lines. */
export const filledLinesOf = (body: string): number | undefined =>
  INLINE_COMMAND.test(body) ? undefined : body.split('\n').filter(isTemplated).length;

/** The numbers of a version's lines that are in none of the parts that were shown. */
export function linesMissingFrom(parts: readonly string[], { line_hashes = '' }: SkillVersion): Set<number> {
  const [shown, known] = [linesOf(parts.join('')), linesOf(line_hashes)];
  const missing = new Set<number>();
  // A part that matches nothing was shown in another form, such as with line numbers.
  if (parts.some((part) => ![...linesOf(part)].some((hash) => known.has(hash)))) return missing;
  let isMissing = false;
  for (let line = 1; line * DIGITS <= line_hashes.length; line++) {
    const hash = line_hashes.slice((line - 1) * DIGITS, line * DIGITS);
    // A line without a hash goes with the line before it.
    if (hash !== NO_HASH) isMissing = !shown.has(hash);
    if (isMissing) missing.add(line);
  }
  return missing;
}

function linesOf(fingerprint: string): Set<string> {
  const lines = new Set<string>();
  for (let at = 0; at < fingerprint.length; at += DIGITS) lines.add(fingerprint.slice(at, at + DIGITS));
  return lines;
}

/** `whole`: the copy is this version's body. `part`: it could be a cut of it. */
export function matchFingerprint(seen: string, version: SkillVersion): 'whole' | 'part' | 'none' {
  if (seen === '') return 'none';
  if (seen === version.fingerprint) return 'whole';
  const [copy, known] = [linesOf(seen), linesOf(version.fingerprint)];
  const shared = [...copy].filter((line) => known.has(line)).length;
  const isFilledIn = version.templated && copy.size - shared <= (version.filled_lines ?? Infinity);
  const isEarlierCut =
    version.line_hashes === undefined && known.size > EARLIER_MAX_LINES / 2 && seen.startsWith(version.fingerprint);
  if (isEarlierCut || (isFilledIn && shared > 0 && shared === known.size)) return 'whole';
  return shared === copy.size ? 'part' : 'none';
}
