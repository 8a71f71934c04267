// Formats `sri overview`: what needs attention, then the runs by skill, agent and time.
import type { Overview, Period, Tally } from '../../../core/analysis/overview.js';
import { frictionCount } from '../../../core/model/friction.js';
import { shortRunId } from '../../../core/model/short-ids.js';
import { plural } from '../../../core/util/lists.js';
import { STAGES, stageTitle } from '../../../core/model/vocabulary.js';
import { type Column, table } from '../table.js';
import { color, wrap } from '../terminal.js';
import { allClearWords, attentionTable } from './run-table.js';
import { countColumn, countWords, paragraphs, statusColumns } from './words.js';

const SHOWN = 10;
const BAR_WIDTH = 24;

function boundaryWords({ boundaries }: Tally): string {
  return STAGES.filter((stage) => boundaries[stage])
    .sort((a, b) => (boundaries[b] ?? 0) - (boundaries[a] ?? 0))
    .map((stage) => `${stageTitle(stage)} ${boundaries[stage]?.toLocaleString('en-US')}`)
    .join(', ');
}

const BOUNDARIES: Column<Tally> = { title: 'FIRST BOUNDARY', text: boundaryWords };

const tallyTable = <Row extends Tally>(rows: readonly Row[], name: Column<Row>, last: Column<Tally>): string =>
  table<Row>(rows, [
    name,
    ...statusColumns(rows),
    ...countColumn(rows, 'FRICTION', (row) => frictionCount(row.friction)),
    last,
  ]);

const rest = (all: readonly unknown[], shown: number, noun: string): string[] =>
  all.length > shown ? [color.dim(`and ${plural(all.length - shown, `more ${noun}`)}: --limit shows more`)] : [];

const PERIODS: Record<Period, [title: string, length: number]> = {
  hour: ['HOUR (UTC)', 16],
  day: ['DAY (UTC)', 10],
  week: ['WEEK OF', 10],
  month: ['MONTH', 7],
};

function timeTable({ by_time, period }: Overview, shown: number): string[] {
  if (by_time.length < 2) return [];
  const latest = by_time.slice(-shown);
  const most = Math.max(...latest.map((row) => row.runs));
  const [title, length] = PERIODS[period];
  const cells = (runs: number): number => Math.ceil((runs / most) * BAR_WIDTH);
  const bar = ({ runs, verdicts }: Tally): string => '█'.repeat(cells(verdicts.failed)).padEnd(cells(runs), '░');
  return [
    tallyTable(
      latest,
      { title, text: (row) => row.start.slice(0, length).replace('T', ' '), whole: true },
      { title: '', text: bar, paint: (text) => text.replace(/█+/, color.red).replace(/░+/, color.dim) },
    ),
    ...rest(by_time, shown, period),
  ];
}

export function overviewView(overview: Overview, shown = SHOWN): string {
  const { attention, coverage_gaps: gaps, by_skill, by_agent } = overview;
  const example = attention[0] && `sri show ${shortRunId(attention[0].latest_run)}`;
  return paragraphs([
    [`${countWords(overview)}.`],
    attention.length === 0
      ? [allClearWords(overview)]
      : [
          color.bold('Needs attention'),
          attentionTable(attention.slice(0, shown)),
          ...rest(attention, shown, 'finding'),
        ],
    gaps.length === 0
      ? []
      : [
          color.bold('Coverage gaps'),
          ...gaps.map((gap) => wrap(gap.message, '  ')),
          color.dim(wrap('These gaps are in the collection, not in the skills. Run `sri doctor`.', '  ')),
        ],
    [
      tallyTable(by_skill.slice(0, shown), { title: 'SKILL', text: (row) => row.skill, paint: color.bold }, BOUNDARIES),
      ...rest(by_skill, shown, 'skill'),
    ],
    [tallyTable(by_agent, { title: 'AGENT', text: (row) => row.agent }, BOUNDARIES)],
    timeTable(overview, shown),
    example ? [color.dim(`Next: ${example}`)] : [],
  ]);
}
