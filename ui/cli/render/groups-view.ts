// `sri compare --skill NAME`: what can be said first, then the groups side by side.
import type { GroupComparison, GroupContrast } from '../../../core/analysis/compare-groups.js';
import type { CheckRate, RunGroup } from '../../../core/analysis/run-groups.js';
import { checkName } from '../../../core/lifecycle/checks.js';
import { shortVersion } from '../../../core/model/short-ids.js';
import { VERDICTS } from '../../../core/model/vocabulary.js';
import { type Column, table } from '../table.js';
import { color, plain, terminalWidth, wrap } from '../terminal.js';
import { FIGURES_LEGEND, changeLines, medianWords, rateWords, tokenWords } from './figures.js';
import { VERDICT_LOOKS, durationWords, paragraphs, whenWords } from './words.js';

type Line = [label: string, text: (group: RunGroup) => string];

const LABEL_WIDTH = 30;
const GROUP_WIDTH = 24;

const labelOf = (check: CheckRate): string =>
  checkName(check) + (check.strength === 'conditional' ? ' (optional)' : '');

function checkLines(groups: readonly RunGroup[]): Line[] {
  const labels = new Set(groups.toReversed().flatMap((group) => group.checks.map(labelOf)));
  return [...labels].map((label) => [
    label,
    (group) => {
      const check = group.checks.find((each) => labelOf(each) === label);
      if (check) return check.satisfied ? rateWords(check.satisfied) : 'cannot tell';
      return group.checks.length === 0 ? '' : 'not asked for';
    },
  ]);
}

function linesOf(groups: readonly RunGroup[]): Line[] {
  const verdicts = VERDICTS.filter(
    (verdict) => verdict !== 'ok' && groups.some((group) => group.verdicts[verdict] > 0),
  );
  const measures: Line[] = [
    ['First run', (group) => whenWords(group.first_at)],
    ['Runs', (group) => group.runs.toLocaleString('en-US')],
    ...verdicts.map(
      (verdict): Line => [`  ${VERDICT_LOOKS[verdict].word}`, (group) => String(group.verdicts[verdict])],
    ),
    ['Ok', (group) => rateWords(group.ok)],
    ['Verified', (group) => rateWords(group.verified)],
    ['Median duration', (group) => medianWords(group.duration_ms, (ms) => durationWords(Math.round(ms)))],
    ['Median tokens', (group) => medianWords(group.tokens, tokenWords)],
  ];
  const checks = checkLines(groups);
  return [
    ...measures.filter(([, text]) => groups.some((group) => text(group) !== '')),
    ...(checks.length > 0 ? [['', () => ''] satisfies Line, ...checks] : []),
  ];
}

/** As many tables as it takes for no figure to be cut. */
function groupTables({ groups, by }: GroupComparison): string[][] {
  const abreast = Math.max(2, Math.min(6, Math.floor((terminalWidth() - LABEL_WIDTH) / GROUP_WIDTH)));
  const column = (group: RunGroup): Column<Line> => ({
    title: group.key === null ? `${by} not known` : by === 'version' ? shortVersion(group.key) : group.key,
    text: ([, text]) => text(group),
    whole: true,
  });
  return Array.from({ length: Math.ceil(groups.length / abreast) }, (_, at) => {
    const shown = groups.slice(at * abreast, (at + 1) * abreast);
    return [table<Line>(linesOf(shown), [{ title: '', text: ([label]) => label }, ...shown.map(column)])];
  });
}

const contrastLines = ({ summary, trend, caveats, changes }: GroupContrast): string[] => [
  trend === 'higher' || trend === 'lower' ? color.bold(wrap(summary)) : wrap(summary),
  ...(changes ? changeLines(changes) : []),
  ...(trend === 'too_few_runs' || caveats.length === 0 ? [] : [color.yellow(wrap(caveats.join(' '), '  '))]),
];

export function groupsView(comparison: GroupComparison): string {
  const { skill, by, contrasts, groups, note } = comparison;
  const known = groups.some((group) => group.key !== null);
  const alone = `${known ? `Only one ${by} is` : `No ${by} is`} known to have run, so there is nothing to compare.`;
  return paragraphs([
    [`${color.bold(plain(skill))} by ${by}`],
    ...(contrasts.length === 0 ? [[alone]] : contrasts.map(contrastLines)),
    ...groupTables(comparison),
    [FIGURES_LEGEND, note].map((line) => color.dim(wrap(line))),
  ]);
}
