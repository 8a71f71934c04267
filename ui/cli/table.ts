// Lays out rows as a text table that fits the terminal.
import stringWidth from 'string-width';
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
const MIN_WIDTH = 8;

function cut(text: string, width: number): string {
  if (stringWidth(text) <= width) return text;
  let kept = '';
  for (const { segment } of new Intl.Segmenter().segment(text)) {
    if (stringWidth(kept + segment) >= width) break;
    kept += segment;
  }
  return `${kept}…`;
}

/** Narrows the widest column that may be cut, until the table fits or none is left. */
function fit(widths: number[], cuttable: boolean[], available: number): number[] {
  const fitted = widths.map((width, at) => (cuttable[at] ? Math.min(width, available) : width));
  let excess = fitted.reduce((sum, width) => sum + width + GAP.length, -GAP.length) - available;
  for (; excess > 0; excess--) {
    const widest = Math.max(...fitted.filter((_, at) => cuttable[at]));
    if (widest <= MIN_WIDTH) break;
    fitted[fitted.findLastIndex((width, at) => cuttable[at] && width === widest)] = widest - 1;
  }
  return fitted;
}

export function table<Row>(
  rows: readonly Row[],
  columns: readonly Column<Row>[],
  { header = true, indent = '', width = terminalWidth() } = {},
): string {
  const titles = columns.map((column) => plain(column.title));
  const cells = rows.map((row) => columns.map((column) => plain(column.text(row))));
  const natural = titles.map((title, at) =>
    cells.reduce((widest, line) => Math.max(widest, stringWidth(line[at] ?? '')), header ? stringWidth(title) : 0),
  );
  const cuttable = columns.map((column) => !column.whole && !column.right);
  const widths = fit(natural, cuttable, width - indent.length);
  const line = (texts: string[], paint: (text: string, column: Column<Row>) => string): string => {
    const padded = columns.map((column, at) => {
      const room = widths[at] ?? 0;
      const text = cut(texts[at] ?? '', room);
      const padding = ' '.repeat(Math.max(0, room - stringWidth(text)));
      const painted = text === '' ? '' : paint(text, column);
      return column.right ? padding + painted : painted + padding;
    });
    return (indent + padded.join(GAP)).trimEnd();
  };
  const body = rows.map((row, at) => line(cells[at] ?? [], (text, column) => column.paint?.(text, row) ?? text));
  return [...(header ? [line(titles, color.dim)] : []), ...body].join('\n');
}
