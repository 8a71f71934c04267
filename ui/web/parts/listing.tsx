// Shows a SKILL.md line by line, with a margin for each step. Long stretches without a step are folded.
import './listing.css';
import { UnfoldVertical } from 'lucide-react';
import { Fragment, type ReactNode, useState } from 'react';
import { plural } from '../../../core/util/lists.js';
import { NO_TEXT_WORDS } from '../../shared/line-words.js';
import type { Tone } from './marks.js';

/** The lines that stay in view around a step, and the fewest that are worth folding. */
const CONTEXT = 2;
const LEAST_FOLDED = 6;

export interface MarkedLine {
  line: number;
  tone: Tone;
  /** It may be folded away with the lines around it. */
  isMinor?: boolean;
  margin: ReactNode;
  /** Shown in place of the line where the text is not known. */
  steps: string;
  /** Shown below the line. */
  detail?: ReactNode;
}

interface Row {
  line: number;
  text: string;
  isHeading?: boolean;
}

function rowsOf(text: string): Row[] {
  let inFence = false;
  const rows = text
    .trimEnd()
    .split('\n')
    .map((own, at) => {
      if (/^\s*(?:```|~~~)/.test(own)) inFence = !inFence;
      return { line: at + 1, text: own, isHeading: !inFence && /^#{1,6} /.test(own) };
    });
  return rows.slice(rows.findIndex((row) => row.text !== ''));
}

/** Splits the rows into stretches that are near a step, and stretches that are not. */
function stretchesOf(rows: readonly Row[], marked: readonly MarkedLine[]): { rows: Row[]; isFar: boolean }[] {
  const near = new Set(
    marked.flatMap(({ line }) => Array.from({ length: 2 * CONTEXT + 1 }, (_, at) => line + at - CONTEXT)),
  );
  const stretches: { rows: Row[]; isFar: boolean }[] = [];
  for (const row of rows) {
    const isFar = marked.length > 0 && !near.has(row.line);
    if (stretches.at(-1)?.isFar !== isFar) stretches.push({ rows: [], isFar });
    stretches.at(-1)?.rows.push(row);
  }
  return stretches;
}

function Line({ row, mark }: { row: Row; mark: MarkedLine | undefined }): ReactNode {
  return (
    <li id={`line-${row.line}`} className={mark ? `step ${mark.tone}` : undefined}>
      <span className="margin">{mark?.margin}</span>
      <span className="line-number">{row.line}</span>
      <code className={row.isHeading ? 'heading' : undefined}>{row.text}</code>
      {mark?.detail && <div className="detail">{mark.detail}</div>}
    </li>
  );
}

export function Listing({
  text,
  marked,
  whole,
}: {
  text: string | null;
  marked: readonly MarkedLine[];
  whole?: boolean;
}): ReactNode {
  const [unfolded, setUnfolded] = useState<readonly number[]>([]);
  const marks = new Map(marked.map((mark) => [mark.line, mark]));
  const rows = text === null ? marked.map(({ line, steps }) => ({ line, text: steps })) : rowsOf(text);
  return (
    <>
      {text === null && <p className="dim">{NO_TEXT_WORDS}</p>}
      <ol className="listing" aria-label="The lines of SKILL.md">
        {stretchesOf(rows, text === null ? [] : marked.filter(({ isMinor }) => !isMinor)).map(
          ({ rows: own, isFar }) => {
            const first = own[0]?.line ?? 0;
            if (!isFar || whole || own.length < LEAST_FOLDED || unfolded.includes(first))
              return (
                <Fragment key={first}>
                  {own.map((row) => (
                    <Line key={row.line} row={row} mark={marks.get(row.line)} />
                  ))}
                </Fragment>
              );
            const heading = own.findLast(({ isHeading }) => isHeading)?.text;
            return (
              <li key={first} className="fold">
                <button type="button" onClick={() => setUnfolded([...unfolded, first])}>
                  <UnfoldVertical size={14} /> {plural(own.length, 'more line')}
                  {heading && <code className="clip">{heading}</code>}
                </button>
              </li>
            );
          },
        )}
      </ol>
    </>
  );
}
