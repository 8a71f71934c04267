// Sets an edit of SKILL.md beside each step's record before and after it.
import { diffArrays } from 'diff';
import { followLines } from '../../expectations/stated/follow-lines.js';
import { summariesIn } from '../../expectations/stated/line-words.js';
import { rate, rateDifference } from '../statistics.js';
import type { Followed, LineRecord } from './line-records.js';

export interface EditRow {
  /** `kept`: the line is as it was, and its step is followed at another rate. */
  change: 'added' | 'removed' | 'kept';
  /** In the earlier version for a removed line, and otherwise in the later one. */
  line: number;
  /** Null where that version's text is no longer to be found. */
  text: string | null;
  before: Followed | null;
  after: Followed | null;
  /** Set where both have runs. `unclear`: the 95% interval of the difference includes zero. */
  trend: 'higher' | 'lower' | 'same' | 'unclear' | null;
}

export interface Side {
  line_words: string;
  text: string | null;
  has_frontmatter: boolean;
  lines: readonly LineRecord[];
}

function trendOf(before: Followed | null, after: Followed | null): EditRow['trend'] {
  const [earlier, later] = [before, after].map((each) => each && rate(each.followed, each.of));
  if (!earlier || !later) return null;
  const { value, low, high } = rateDifference(later, earlier);
  return value === 0 ? 'same' : low > 0 ? 'higher' : high < 0 ? 'lower' : 'unclear';
}

const countsAt = ({ lines }: Side, line: number | undefined): Followed | null => {
  const record = lines.find((each) => each.line === line);
  return record && record.state !== 'optional' ? { followed: record.followed, of: record.of } : null;
};

const textLines = ({ text }: Side): string[] | undefined => text?.replace(/\n$/, '').split('\n');

/** A summary of `---` is empty. */
const frontmatterEnd = (lines: readonly string[]): number => lines.indexOf(lines[0] ?? '', 1);

/** Without both texts, the lines are compared by their words, which misses an edit of punctuation or emphasis alone. */
export function editRows(older: Side, newer: Side): EditRow[] {
  const [oldText, newText] = [textLines(older), textLines(newer)];
  const [from, to] =
    oldText && newText ? [oldText, newText] : [summariesIn(older.line_words), summariesIn(newer.line_words)];
  const later = followLines(older.line_words, newer.line_words);
  const earlier = new Map([...later].map(([before, after]) => [after, before]));
  // Most agents leave the frontmatter out of a session's copy, which is no edit.
  const isHeadless = older.has_frontmatter !== newer.has_frontmatter;
  const headless = older.has_frontmatter ? to : from;
  const bodyOf = (lines: string[]): number =>
    lines === headless ? lines.findIndex(Boolean) : lines.findIndex((line, at) => line && at > frontmatterEnd(lines));
  const rows: EditRow[] = [];
  let [oldLine, newLine] = isHeadless ? [bodyOf(from), bodyOf(to)] : [0, 0];
  for (const { added, removed, value } of diffArrays(from.slice(oldLine), to.slice(newLine))) {
    for (const content of value) {
      if (!added) oldLine++;
      if (!removed) newLine++;
      const before = removed
        ? later.has(oldLine)
          ? null
          : countsAt(older, oldLine)
        : countsAt(older, earlier.get(newLine));
      const after = removed ? null : countsAt(newer, newLine);
      const trend = trendOf(before, after);
      if (content.trim() === '' || (!added && !removed && (trend === null || trend === 'same'))) continue;
      const [line, text] = removed ? [oldLine, oldText?.[oldLine - 1]] : [newLine, newText?.[newLine - 1]];
      rows.push({
        change: added ? 'added' : removed ? 'removed' : 'kept',
        line,
        text: text ?? null,
        before,
        after,
        trend,
      });
    }
  }
  return rows;
}
