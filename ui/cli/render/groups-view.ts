// Formats `sri compare --skill NAME`: the conclusions, then the groups side by side.
import type { ComparedGroup, GroupComparison, GroupContrast } from '../../../core/analysis/compare-groups.js';
import type { RunGroup } from '../../../core/analysis/run-groups.js';
import { FRICTION_KINDS } from '../../../core/model/friction.js';
import { unique } from '../../../core/util/lists.js';
import { RUN_STATUSES, statusCounts, statusWords } from '../../../core/model/run-status.js';
import { shortVersion } from '../../../core/model/short-ids.js';
import { FRICTION_TITLES, wasNeverTaken } from '../../shared/run-words.js';
import { type Column, table } from '../table.js';
import { color, plain, terminalWidth, wrap } from '../terminal.js';
import { FIGURES_LEGEND, changeLines, medianWords, rateWords, tokenWords } from './figures.js';
import { durationWords, paragraphs, whenWords } from './words.js';

type Line = [label: string, text: (group: ComparedGroup) => string];

const LABEL_WIDTH = 30;
const GROUP_WIDTH = 24;

function checkLines(groups: readonly RunGroup[]): Line[] {
  const taken = groups.toReversed().flatMap((group) => group.checks.filter((check) => !wasNeverTaken(check)));
  return unique(taken.map(({ name }) => name)).map((name) => [
    name,
    (group) => {
      const check = group.checks.find((each) => each.name === name);
      if (!check) return group.checks.length === 0 ? '' : 'not asked for';
      if (!check.satisfied) return check.not_evaluable > 0 ? 'cannot tell' : 'not due';
      return rateWords(check.satisfied) + (check.strength === 'conditional' ? ' optional' : '');
    },
  ]);
}

function linesOf(groups: readonly ComparedGroup[]): Line[] {
  const statuses = RUN_STATUSES.filter(
    (status) => status !== 'ok' && groups.some((group) => statusCounts(group)[status] > 0),
  );
  const frictions = FRICTION_KINDS.filter((kind) => groups.some((group) => group.friction[kind] > 0));
  const measures: Line[] = [
    ['', (group) => group.role ?? ''],
    ['First run', (group) => whenWords(group.first_at)],
    ['Last run', (group) => whenWords(group.last_at)],
    ['Runs', (group) => group.runs.toLocaleString('en-US')],
    ...statuses.map((status): Line => [`  ${statusWords(status)}`, (group) => String(statusCounts(group)[status])]),
    ['Ok', (group) => rateWords(group.ok)],
    ['Verified', (group) => rateWords(group.verified)],
    ...frictions.map((kind): Line => [FRICTION_TITLES[kind], (group) => String(group.friction[kind])]),
    ['Median duration', (group) => medianWords(group.duration_ms, (ms) => durationWords(Math.round(ms)))],
    ['Median tokens', (group) => medianWords(group.tokens, tokenWords)],
  ];
  const checks = checkLines(groups);
  return [
    ...measures.filter(([, text]) => groups.some((group) => text(group) !== '')),
    ...(checks.length > 0 ? [['', () => ''] satisfies Line, ...checks] : []),
  ];
}

/** Splits the groups over several tables, so that no figure is cut. */
function groupTables({ groups, by }: GroupComparison): string[][] {
  const groupsPerTable = Math.max(2, Math.min(6, Math.floor((terminalWidth() - LABEL_WIDTH) / GROUP_WIDTH)));
  const column = (group: ComparedGroup): Column<Line> => ({
    title: group.key === null ? `${by} not known` : by === 'version' ? shortVersion(group.key) : group.key,
    text: ([, text]) => text(group),
    whole: true,
  });
  return Array.from({ length: Math.ceil(groups.length / groupsPerTable) }, (_, at) => {
    const shown = groups.slice(at * groupsPerTable, (at + 1) * groupsPerTable);
    return [table<Line>(linesOf(shown), [{ title: '', text: ([label]) => label }, ...shown.map(column)])];
  });
}

const contrastLines = ({ summary, trend, caveats, changes }: GroupContrast): string[] => [
  trend === 'higher' || trend === 'lower' ? color.bold(wrap(summary)) : wrap(summary),
  ...(changes ? changeLines(changes) : []),
  ...(trend === 'too_few_runs' || caveats.length === 0 ? [] : [color.yellow(wrap(caveats.join(' '), '  '))]),
];

export function groupsView(comparison: GroupComparison): string {
  const { skill, by, contrasts, groups, note, next_step } = comparison;
  const known = groups.some((group) => group.key !== null);
  const alone = `${known ? `Only one ${by} is` : `No ${by} is`} known to have run, so there is nothing to compare.`;
  return paragraphs([
    [`${color.bold(plain(skill))} by ${by}`],
    next_step === null ? [] : [wrap(next_step)],
    ...(contrasts.length === 0 ? [[wrap(alone)]] : contrasts.map(contrastLines)),
    ...groupTables(comparison),
    [FIGURES_LEGEND, note].map((line) => color.dim(wrap(line))),
  ]);
}
