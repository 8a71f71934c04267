import { homedir } from 'node:os';
import { shellQuote } from '../../../core/install/hook-command.js';
import { plural } from '../../../core/util/lists.js';
import { baseName, isWithin } from '../../../core/util/paths.js';
import type { Run } from '../../../core/model/run.js';
import { VERDICTS, type Verdict, stageTitle } from '../../../core/model/vocabulary.js';
import type { Column } from '../table.js';
import { color } from '../terminal.js';

/** A verdict is a shape and a word, never a colour alone. Red is only for a real failure. */
export const VERDICT_LOOKS: Record<Verdict, { mark: string; word: string; paint: (text: string) => string }> = {
  failed: { mark: '✗', word: 'failed', paint: color.red },
  incomplete: { mark: '…', word: 'incomplete', paint: color.dim },
  needs_review: { mark: '?', word: 'needs review', paint: color.yellow },
  ok: { mark: '✓', word: 'ok', paint: color.green },
};

export const verdictWords = ({ verdict, first_boundary }: Pick<Run, 'verdict' | 'first_boundary'>): string =>
  VERDICT_LOOKS[verdict].word + (first_boundary ? ` at ${stageTitle(first_boundary)}` : '');

export const totalOf = (counts: Record<Verdict, number>): number =>
  VERDICTS.reduce((sum, verdict) => sum + counts[verdict], 0);

export function countWords(counts: Record<Verdict, number>): string {
  const parts = VERDICTS.filter((verdict) => counts[verdict] > 0).map((verdict) => {
    const { word, paint } = VERDICT_LOOKS[verdict];
    return paint(
      `${counts[verdict].toLocaleString('en-US')} ${counts[verdict] === 1 ? word : word.replace('needs', 'need')}`,
    );
  });
  return `${plural(totalOf(counts), 'skill run')}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}`;
}

export function durationWords(ms: number): string {
  if (ms < 1000) return `${ms} ms`;
  if (ms < 90_000) return `${(ms / 1000).toFixed(ms < 10_000 ? 1 : 0)} s`;
  return ms < 5_400_000 ? `${Math.round(ms / 60_000)} min` : `${(ms / 3_600_000).toFixed(1)} h`;
}

/** Local time, to the minute. */
export function whenWords(iso: string): string {
  const time = new Date(iso);
  return new Date(time.getTime() - time.getTimezoneOffset() * 60_000).toISOString().slice(0, 16).replace('T', ' ');
}

export const projectName = (project: string | null): string => (project === null ? '' : baseName(project) || project);

export const withTilde = (path: string): string =>
  homedir() !== '/' && isWithin(path, homedir()) ? `~${path.slice(homedir().length)}` : path;

/** A name as one word of a command that the user may paste. */
export const asArgument = (name: string): string => (/^[\w.:-]+$/.test(name) ? name : shellQuote(name));

/** Blocks of lines with a blank line between them. An empty block is left out. */
export const paragraphs = (blocks: readonly string[][]): string =>
  blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');

type Counted = { runs: number; verdicts: Record<Verdict, number> };

/** The number of runs, then a column for each verdict that any row has. */
export const verdictColumns = (rows: readonly Counted[]): Column<Counted>[] => [
  { title: 'RUNS', text: (row) => row.runs.toLocaleString('en-US'), right: true },
  ...VERDICTS.filter((verdict) => rows.some((row) => row.verdicts[verdict] > 0)).map(
    (verdict): Column<Counted> => ({
      title: verdict.replace('needs_', '').toUpperCase(),
      text: ({ verdicts }) => (verdicts[verdict] === 0 ? '' : verdicts[verdict].toLocaleString('en-US')),
      paint: VERDICT_LOOKS[verdict].paint,
      right: true,
    }),
  ),
];
