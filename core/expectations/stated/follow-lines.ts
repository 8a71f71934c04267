// Finds where a line of one version of SKILL.md is in another: in its place, moved, or reworded.
import { diffArrays } from 'diff';
import type { LineAnchor } from '../../model/stated-file.js';
import { lineHashOf, similarity, summariesIn } from './line-words.js';

/** The least `share` of a line that was reworded in its place, and of one that was also moved. */
const REWORDED = 0.6;
const REWORDED_ELSEWHERE = { share: 0.8, shared: 4 };

interface Line {
  number: number;
  summary: string;
  /** The lines that an edit removed and added in one place have the same. */
  hunk: number;
}

const linesWithWords = (lineWords: string): Line[] =>
  summariesIn(lineWords).flatMap((summary, at) => (summary === '' ? [] : { number: at + 1, summary, hunk: 0 }));

const nearestFirst = (to: number) => (a: Line, b: Line) => Math.abs(a.number - to) - Math.abs(b.number - to);

/** The number in `after` of each line of `before` that has words and is still there. */
export function followLines(before: string, after: string): Map<number, number> {
  const [older, newer] = [linesWithWords(before), linesWithWords(after)];
  const found = new Map<number, number>();
  const [removed, added] = [new Set<Line>(), new Set<Line>()];
  const summaries = (lines: Line[]): string[] => lines.map(({ summary }) => summary);
  let [from, to, hunk] = [0, 0, 0];
  for (const change of diffArrays(summaries(older), summaries(newer))) {
    if (!change.added && !change.removed) hunk++;
    for (let left = change.count; left > 0; left--) {
      if (change.removed) removed.add({ ...(older[from++] as Line), hunk });
      else if (change.added) added.add({ ...(newer[to++] as Line), hunk });
      else found.set((older[from++] as Line).number, (newer[to++] as Line).number);
    }
  }
  const pair = (line: Line, other: Line | undefined): void => {
    if (other && removed.has(line) && added.delete(other) && removed.delete(line)) found.set(line.number, other.number);
  };
  for (const line of removed)
    pair(line, [...added].filter(({ summary }) => summary === line.summary).sort(nearestFirst(line.number))[0]);
  const similar = [...removed].flatMap((line) =>
    [...added].flatMap((other) => {
      const { share, shared } = similarity(line.summary, other.summary);
      const inPlace = line.hunk === other.hunk;
      const fits = inPlace
        ? share >= REWORDED
        : share >= REWORDED_ELSEWHERE.share && shared >= REWORDED_ELSEWHERE.shared;
      return fits ? { line, other, score: Number(inPlace) + share + shared / 100 } : [];
    }),
  );
  for (const { line, other } of similar.sort((a, b) => b.score - a.score)) pair(line, other);
  return found;
}

/** The line with this hash that is nearest to the anchor's number. */
export const lineWithHash = ({ line, line_hash }: LineAnchor, lineWords: string): number | undefined =>
  linesWithWords(lineWords)
    .filter(({ summary }) => lineHashOf(summary) === line_hash)
    .sort(nearestFirst(line))[0]?.number;

/** Returns a function that gives an anchor's line in the version with `lineWords`, or undefined where it is gone. */
export function lineFinder(bases: readonly string[], lineWords: string): (anchor: LineAnchor) => number | undefined {
  const followed = new Map<string, Map<number, number>>();
  return (anchor) => {
    const base = bases[anchor.base ?? -1];
    if (base === undefined) return lineWithHash(anchor, lineWords);
    if (base === lineWords) return anchor.line;
    if (!followed.has(base)) followed.set(base, followLines(base, lineWords));
    // A line without words, such as the start of a code block, goes with the next line that has some.
    const next = linesWithWords(base).find(({ number }) => number >= anchor.line);
    return next && followed.get(base)?.get(next.number);
  };
}
