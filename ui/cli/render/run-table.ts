// Formats the table of runs, and the table of findings that need attention.
import type { AttentionItem } from '../../../core/analysis/attention.js';
import { shortRunId, shortVersion } from '../../../core/model/short-ids.js';
import { plural } from '../../../core/util/lists.js';
import { type Totals, headlineOf } from '../../../core/model/run-status.js';
import type { Run } from '../../../core/model/run.js';
import { type Column, stringWidth, table } from '../table.js';
import { color, terminalWidth, wrap } from '../terminal.js';
import { STATUS_LOOKS, type StatusLook, lookOf, projectName, whenWords } from './words.js';

const markColumn = <Row>(look: (row: Row) => StatusLook): Column<Row> => ({
  title: '',
  text: (row) => look(row).mark,
  paint: (text, row) => look(row).paint(text),
  whole: true,
});

export const runTable = (runs: readonly Run[]): string =>
  table<Run>(runs, [
    markColumn(lookOf),
    { title: 'RUN', text: (run) => shortRunId(run.id), whole: true },
    { title: 'SKILL', text: (run) => run.skill, paint: color.bold },
    { title: 'VERDICT', text: headlineOf, paint: (text, run) => lookOf(run).paint(text), whole: true },
    { title: 'AGENT', text: (run) => run.agent },
    ...(runs.some((run) => run.sender) ? [{ title: 'SENDER', text: (run: Run) => run.sender ?? '' }] : []),
    { title: 'PROJECT', text: (run) => projectName(run.repository ?? run.project) },
    { title: 'STARTED', text: (run) => whenWords(run.started_at), paint: color.dim },
  ]);

function versionNote({ in_latest_version, since_version }: AttentionItem): string {
  if (!in_latest_version) return 'not in the latest version';
  return since_version === null ? '' : `since version ${shortVersion(since_version)}`;
}

function attentionLook({ kind, verdict }: AttentionItem): StatusLook {
  if (kind === 'friction') return { mark: '!', paint: color.cyan };
  return kind === 'unknown_skill' ? { ...STATUS_LOOKS.failed, paint: color.dim } : STATUS_LOOKS[verdict];
}

const REPEATS: Column<AttentionItem>[] = [
  markColumn(attentionLook),
  { title: 'LATEST', text: (item) => shortRunId(item.latest_run), whole: true },
  { title: 'SKILL', text: (item) => item.skill, paint: color.bold },
  { title: 'RUNS', text: (item) => plural(item.runs, 'run'), paint: color.dim, whole: true },
];
const FINDING: Column<AttentionItem> = { title: 'FINDING', text: (item) => item.message };
const VERSION: Column<AttentionItem> = { title: 'VERSION', text: versionNote, paint: color.dim };

/** If a finding would be cut to fit the terminal, each finding gets lines of its own. */
export function attentionTable(items: readonly AttentionItem[]): string {
  const wide = table(items, [...REPEATS, FINDING, VERSION], { header: false, width: Infinity });
  if (wide.split('\n').every((line) => stringWidth(line) <= terminalWidth())) return wide;
  return table(items, [...REPEATS, VERSION], { header: false, under: (item) => item.message });
}

/** The text to print when nothing needs attention. */
export const allClearWords = ({ ok_unchecked }: Totals): string =>
  ok_unchecked === 0
    ? 'Nothing needs attention.'
    : wrap(
        `Nothing needs attention, but ${plural(ok_unchecked, 'run')} could not be checked: sri runs --adherence unchecked`,
      );
