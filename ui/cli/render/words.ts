// Small formatters that the terminal views share: statuses, counts, times and paths.
import { homedir } from 'node:os';
import { shellQuote } from '../../../core/install/hook-command.js';
import { plural } from '../../../core/util/lists.js';
import { baseName, isWithin } from '../../../core/util/paths.js';
import {
  RUN_STATUSES,
  type RunOutline,
  type RunStatus,
  type Totals,
  statusCounts,
  statusOf,
  statusWords,
} from '../../../core/model/run-status.js';
import type { Run } from '../../../core/model/run.js';
import type { Column } from '../table.js';
import { color, plain } from '../terminal.js';

export interface StatusLook {
  mark: string;
  paint: (text: string) => string;
}

/** A status is a shape and a word, never a colour alone. Red is only for a real failure. */
export const STATUS_LOOKS: Record<RunStatus, StatusLook> = {
  failed: { mark: '✗', paint: color.red },
  needs_review: { mark: '?', paint: color.yellow },
  incomplete: { mark: '…', paint: color.dim },
  unchecked: { mark: '○', paint: (text) => text },
  ok: { mark: '✓', paint: color.green },
};

export const lookOf = (run: Pick<Run, 'verdict' | 'adherence'>): StatusLook => STATUS_LOOKS[statusOf(run)];

export function titleLine(run: RunOutline): string {
  const { mark, paint } = lookOf(run);
  return `${paint(mark)} ${color.bold(plain(run.skill))}  ${paint(run.headline)}`;
}

export function countWords(totals: Totals): string {
  const counts = statusCounts(totals);
  const parts = RUN_STATUSES.filter((status) => counts[status] > 0).map((status) => {
    const word = counts[status] === 1 ? statusWords(status) : statusWords(status).replace('needs', 'need');
    return STATUS_LOOKS[status].paint(`${counts[status].toLocaleString('en-US')} ${word}`);
  });
  return `${plural(totals.runs, 'skill run')}${parts.length > 0 ? `: ${parts.join(', ')}` : ''}`;
}

export const countOrBlank = (count: number): string => (count === 0 ? '' : count.toLocaleString('en-US'));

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

/** Quotes a name for a shell command that the user may paste. */
export const asArgument = (name: string): string => (/^[\w.:-]+$/.test(name) ? name : shellQuote(name));

/** Blocks of lines with a blank line between them. An empty block is left out. */
export const paragraphs = (blocks: readonly string[][]): string =>
  blocks
    .filter((lines) => lines.length > 0)
    .map((lines) => lines.join('\n'))
    .join('\n\n');

/** The number of runs, then a column for each status that any row has. */
export const statusColumns = (rows: readonly Totals[]): Column<Totals>[] => [
  { title: 'RUNS', text: (row) => row.runs.toLocaleString('en-US'), right: true },
  ...RUN_STATUSES.filter((status) => rows.some((row) => statusCounts(row)[status] > 0)).map(
    (status): Column<Totals> => ({
      title: status.replace('needs_', '').toUpperCase(),
      text: (row) => countOrBlank(statusCounts(row)[status]),
      paint: STATUS_LOOKS[status].paint,
      right: true,
    }),
  ),
];

/** A column of counts, unless every one is 0. */
export const countColumn = <Row>(rows: readonly Row[], title: string, countOf: (row: Row) => number): Column<Row>[] =>
  rows.some((row) => countOf(row) > 0) ? [{ title, text: (row) => countOrBlank(countOf(row)), right: true }] : [];
