// Lays out rows as a text table that fits the terminal.
import measureWidth from 'string-width';
import { shortenPaths } from '../shared/shorten-paths.js';
import { color, plain, terminalWidth } from './terminal.js';

export interface Column<Row> {
  title: string;
  text(row: Row): string;
  paint?(text: string, row: Row): string;
  right?: boolean;
  /** Never cut to fit the terminal. */
  whole?: boolean;
}

const GAP = '  ';
/** No column is cut to less, to keep a row on one line. A date and time takes this much. */
const MIN_WIDTH = 16;
/** The same, once a row takes more than one line anyway. */
const MIN_WIDTH_OF_FOLDED = 32;
const FOLD_INDENT = '   ';

/** For the first character that is not ASCII, string-width compiles patterns that take longer than most tables do. */
export const stringWidth = (text: string): number => measureWidth(text.replace(/[✓✗○●…·]/g, '.'));

/** The longest start of a text that fits. */
function startOf(text: string, width: number): string {
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (kept !== '' && stringWidth(kept + segment) > width) break;
    kept += segment;
  }
  return kept;
}

function cut(text: string, width: number): string {
  const fits = (shorter: string): boolean => stringWidth(shorter) <= width;
  if (fits(text)) return text;
  const shortened = shortenPaths(text, fits);
  return fits(shortened) ? shortened : `${startOf(shortened, width - 1)}…`;
}

/** Fills lines with phrases. One that is too long for a line is broken between its words, or else within a word. */
function fill(phrases: readonly string[], separator: string, width: number): string[] {
  const lines: string[] = [];
  for (const phrase of phrases) {
    const joined = lines.length > 0 && lines.at(-1) + separator + phrase;
    if (joined && stringWidth(joined) <= width) lines[lines.length - 1] = joined;
    else if (stringWidth(phrase) <= width) lines.push(phrase);
    else if (phrase.includes(' ')) lines.push(...fill(phrase.split(' '), ' ', width));
    else for (let rest = phrase; rest !== ''; rest = rest.slice(lines.at(-1)?.length)) lines.push(startOf(rest, width));
  }
  return lines;
}

/** The lines of text that stand under a row, with nothing cut. */
const underRow = (phrases: readonly string[], indent: string, width: number): string[] =>
  fill(phrases.map(plain), ' · ', width - indent.length - FOLD_INDENT.length).map(
    (line) => indent + FOLD_INDENT + line,
  );

const widthOf = (widths: readonly number[]): number =>
  widths.reduce((sum, width) => sum + width + GAP.length, -GAP.length);

/** How many of the first columns stand side by side. */
function columnsThatFit(widths: number[], cuttable: boolean[], available: number): number {
  const cutTo = (least: number): number[] => widths.map((width, at) => (cuttable[at] ? Math.min(width, least) : width));
  if (widthOf(cutTo(MIN_WIDTH)) <= available) return widths.length;
  const least = cutTo(Math.min(MIN_WIDTH_OF_FOLDED, available / 2));
  return Math.max(1, least.findLastIndex((_, at) => widthOf(least.slice(0, at + 1)) <= available) + 1);
}

/** Narrows the widest column that may be cut, until the columns fit. */
function fit(widths: number[], cuttable: boolean[], available: number): number[] {
  const fitted = widths.map((width) => Math.min(width, available));
  for (let excess = widthOf(fitted) - available; excess > 0; excess--) {
    const widest = Math.max(...fitted.filter((_, at) => cuttable[at]));
    fitted[fitted.findLastIndex((width, at) => cuttable[at] && width === widest)] = widest - 1;
  }
  return fitted;
}

interface Layout<Row> {
  header?: boolean;
  indent?: string;
  width?: number;
  /** A text for lines of its own under a row. */
  under?: (row: Row) => string;
}

/** The columns that the terminal has no room for go under each row, each with its title. */
export function table<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  { header = true, indent = '', width = terminalWidth(), under }: Layout<Row> = {},
): string {
  const titles = columns.map((column) => plain(column.title));
  const cells = rows.map((row) => columns.map((column) => plain(column.text(row))));
  const natural = titles.map((title, at) =>
    cells.reduce((widest, line) => Math.max(widest, stringWidth(line[at] ?? '')), header ? stringWidth(title) : 0),
  );
  const cuttable = columns.map((column) => !column.whole && !column.right);
  const beside = columnsThatFit(natural, cuttable, width - indent.length);
  const widths = fit(natural.slice(0, beside), cuttable, width - indent.length);
  const line = (texts: string[], paint: (text: string, column: Column<Row>) => string): string => {
    const padded = columns.slice(0, beside).map((column, at) => {
      const room = widths[at] ?? 0;
      const text = cut(texts[at] ?? '', room);
      const padding = ' '.repeat(Math.max(0, room - stringWidth(text)));
      const painted = text === '' ? '' : paint(text, column);
      return column.right ? padding + painted : painted + padding;
    });
    return (indent + padded.join(GAP)).trimEnd();
  };
  const folded = (texts: string[]): string[] =>
    texts.flatMap((text, at) => {
      if (at < beside || text === '') return [];
      return header ? `${titles[at]?.toLowerCase()} ${text}`.trim() : text;
    });
  const body = rows.flatMap((row, at) => [
    line(cells[at] ?? [], (text, column) => column.paint?.(text, row) ?? text),
    ...underRow(folded(cells[at] ?? []), indent, width).map(color.dim),
    ...(under ? underRow([under(row)], indent, width) : []),
  ]);
  return [...(header ? [line(titles, color.dim)] : []), ...body].join('\n');
}
