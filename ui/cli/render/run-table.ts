import stringWidth from 'string-width';
import type { AttentionItem } from '../../../core/analysis/attention.js';
import { shortRunId, shortVersion } from '../../../core/model/short-ids.js';
import { plural } from '../../../core/util/lists.js';
import type { Run } from '../../../core/model/run.js';
import type { Verdict } from '../../../core/model/vocabulary.js';
import { type Column, table } from '../table.js';
import { color, terminalWidth, wrap } from '../terminal.js';
import { VERDICT_LOOKS, projectName, verdictWords, whenWords } from './words.js';

const paint = (text: string, { verdict }: { verdict: Verdict }): string => VERDICT_LOOKS[verdict].paint(text);

const MARK: Column<{ verdict: Verdict }> = {
  title: '',
  text: ({ verdict }) => VERDICT_LOOKS[verdict].mark,
  paint,
  whole: true,
};

export const runTable = (runs: readonly Run[]): string =>
  table<Run>(runs, [
    MARK,
    { title: 'RUN', text: (run) => shortRunId(run.id), whole: true },
    { title: 'SKILL', text: (run) => run.skill, paint: color.bold },
    { title: 'VERDICT', text: verdictWords, paint },
    { title: 'AGENT', text: (run) => run.agent },
    ...(runs.some((run) => run.sender) ? [{ title: 'SENDER', text: (run: Run) => run.sender ?? '' }] : []),
    { title: 'PROJECT', text: (run) => projectName(run.project) },
    { title: 'STARTED', text: (run) => whenWords(run.started_at), paint: color.dim },
  ]);

function versionNote({ in_latest_version, since_version }: AttentionItem): string {
  if (!in_latest_version) return 'not in the latest version';
  return since_version === null ? '' : `since version ${shortVersion(since_version)}`;
}

const REPEATS: Column<AttentionItem>[] = [
  MARK,
  { title: 'LATEST', text: (item) => shortRunId(item.latest_run), whole: true },
  { title: 'SKILL', text: (item) => item.skill, paint: color.bold },
  { title: 'RUNS', text: (item) => plural(item.runs, 'run'), paint: color.dim, whole: true },
];
const FINDING: Column<AttentionItem> = { title: 'FINDING', text: (item) => item.message };
const VERSION: Column<AttentionItem> = { title: 'VERSION', text: versionNote, paint: color.dim };

/** The finding is the answer, so where it would be cut it gets lines of its own. */
export function attentionTable(items: readonly AttentionItem[]): string {
  const wide = table(items, [...REPEATS, FINDING, VERSION], { header: false, width: Infinity });
  if (wide.split('\n').every((line) => stringWidth(line) <= terminalWidth())) return wide;
  const heads = table(items, [...REPEATS, VERSION], { header: false }).split('\n');
  return items.map((item, at) => `${heads[at]}\n${wrap(item.message, '   ')}`).join('\n');
}
