// Summarises each line of SKILL.md, so that it can be found again after an edit although the text is not kept.
import { crc32 } from 'node:zlib';
import { shortHash } from '../../model/ids.js';
import { memoized } from '../../util/memoized.js';

const MAX_LINES = 5000;
const MAX_HASHES = 16;
const LIST_NUMBER = /^[\s>#*_-]*(?:step\s+)?\d+[.):]/i;
const CODE_SPAN = /`([^`]+)`/g;
const WORD = /\p{Script=Han}|[\p{L}\p{N}]+(?:[./_'-][\p{L}\p{N}]+)*/gu;

/** Nearly every line has these, so sharing them shows no likeness. */
const COMMON = new Set('a an the and or to of in on it is for with that this'.split(' '));

/** Eight bits a word, in sorted order, tell similar lines apart and are too few to spell the line. */
const hashesOf = (words: readonly string[]): string =>
  [...new Set(words.map((word) => (crc32(word) & 0xff).toString(16).padStart(2, '0')))]
    .sort()
    .slice(0, MAX_HASHES)
    .join('');

const summaryOf = memoized((line): string => {
  const text = line.replace(LIST_NUMBER, '').toLowerCase();
  const spans = [...text.matchAll(CODE_SPAN)].map(([, code = '']) => code.trim());
  const words = hashesOf((text.replace(CODE_SPAN, ' ').match(WORD) ?? []).filter((word) => !COMMON.has(word)));
  return spans.length > 0 ? `${words}.${hashesOf(spans)}` : words;
});

/** One summary for each line, joined by commas. List numbers, emphasis and letter case do not change it. */
export const lineWordsOf = (text: string): string =>
  text.replace(/\n$/, '').split('\n', MAX_LINES).map(summaryOf).join(',');

export const summariesIn = (lineWords: string): string[] => lineWords.split(',');

/** What `line_hash` is in an expectations file. */
export const lineHashOf = (summary: string): string => shortHash(summary, 6);

/** The share of the shorter line's words that the other has too. A line that names other code is another step. */
export function similarity(before: string, after: string): { share: number; shared: number } {
  const parse = (summary: string): string[][] =>
    summary.split('.').map((part, at) => (part.match(/../g) ?? []).map((hash) => `${at}${hash}`));
  const [[words = [], code = []], [otherWords = [], otherCode = []]] = [parse(before), parse(after)];
  if (code.length > 0 && !code.some((hash) => otherCode.includes(hash))) return { share: 0, shared: 0 };
  const [own, other] = [
    [...words, ...code],
    [...otherWords, ...otherCode],
  ];
  const shared = own.filter((hash) => other.includes(hash)).length;
  const keepsCode = code.length > 0 && code.every((hash) => otherCode.includes(hash));
  return { share: Math.max(shared / Math.min(own.length, other.length), keepsCode ? 0.6 : 0), shared };
}
