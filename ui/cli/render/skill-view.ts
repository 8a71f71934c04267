// Formats `sri skills show NAME`: how often each step is followed, then the versions.
import type { SkillReport, VersionReport } from '../../../core/analysis/skill-report.js';
import { frictionWords } from '../../../core/model/friction.js';
import { shortVersion } from '../../../core/model/short-ids.js';
import { groupBy, plural, unique } from '../../../core/util/lists.js';
import { conditionWords, sourceWords, wasNeverTaken } from '../../shared/run-words.js';
import { stateWords } from '../../shared/skill-list.js';
import { table } from '../table.js';
import { color, plain, wrap } from '../terminal.js';
import { FIGURES_LEGEND, changeLines, rateWords } from './figures.js';
import { problemLine } from './problem-line.js';
import { asArgument, countColumn, countWords, paragraphs, whenWords, withTilde } from './words.js';

type Expected = VersionReport['expectations'][number];

const INDENT = '  ';
/** A list of this many steps is shown whole. */
const FEW_STEPS = 10;

function missWords(expected: Expected): string {
  const { violated, needs_review, not_evaluable } = expected;
  const counts = { violated, 'to review': needs_review, 'not visible': not_evaluable };
  const misses = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return [...misses, conditionWords(expected)].filter(Boolean).join(', ');
}

function expectationLines({ digest, expectations, runs, current }: VersionReport): string[] {
  const title = color.bold(`Version ${shortVersion(digest)}`) + (current ? '' : color.dim(', not on disk'));
  if (expectations.length === 0) return [title, `${INDENT}This version asks for nothing that can be observed.`];
  const paint = (text: string, { violated, needs_review }: Expected): string =>
    violated > 0 ? color.red(text) : needs_review > 0 ? color.yellow(text) : color.dim(text);
  const shown = expectations.filter((each) => runs === 0 || expectations.length <= FEW_STEPS || !wasNeverTaken(each));
  const unused = expectations.length - shown.length;
  const lines = table<Expected>(
    shown,
    [
      { title: 'STEP', text: ({ name }) => name },
      { title: 'LINE', text: sourceWords, paint: color.dim, whole: true },
      { title: runs > 0 ? 'FOLLOWED' : '', text: (each) => rateWords(each.satisfied), whole: true },
      { title: '', text: missWords, paint },
    ],
    { indent: INDENT },
  );
  return [
    title + (runs === 0 ? color.dim(', not run yet') : ''),
    lines,
    ...(unused > 0 ? [color.dim(`${INDENT}${plural(unused, 'optional step')} never seen: --json lists all`)] : []),
  ];
}

const versionTable = (versions: readonly VersionReport[]): string =>
  table(versions, [
    { title: 'VERSION', text: (each) => shortVersion(each.digest) + (each.current ? ' installed' : ''), whole: true },
    { title: 'SINCE', text: (each) => whenWords(each.since), paint: color.dim },
    { title: 'RUNS', text: (each) => String(each.runs), right: true },
    ...countColumn(versions, 'UNCHECKED', (each) => each.ok_unchecked),
    { title: 'OK', text: (each) => rateWords(each.ok), whole: true },
    {
      title: versions.some((each) => each.verified) ? 'VERIFIED' : '',
      text: (each) => rateWords(each.verified),
      whole: true,
    },
    {
      title: versions.some((each) => frictionWords(each.friction)) ? 'FRICTION' : '',
      text: (each) => frictionWords(each.friction),
    },
  ]);

const copyTitle = ([first]: readonly VersionReport[]): string =>
  color.underline(plain(first?.path ? `The copy in ${withTilde(first.path)}` : 'A copy whose folder is not known'));

/** The steps, the versions and the last edit of one copy. */
function copyBlocks(versions: readonly VersionReport[]): string[][] {
  const [newest] = versions;
  // Just after an edit, the figures are all in the version before.
  const lastRun = versions.some((each) => each.current && each.runs > 0)
    ? undefined
    : versions.find((each) => each.runs > 0);
  return [
    ...versions.filter((each) => each.current || each === lastRun).map(expectationLines),
    versions.length > 1 || versions.some((each) => each.runs > 0) ? [versionTable(versions)] : [],
    newest?.changes && newest.previous
      ? [`From ${shortVersion(newest.previous)} to ${shortVersion(newest.digest)}`, ...changeLines(newest.changes)]
      : [],
  ];
}

export function skillView(report: SkillReport): string {
  const { name, installs, versions, runs } = report;
  const friction = frictionWords(report.friction);
  const main = versions.find(({ digest }) => digest === report.main_version);
  const copies = [...groupBy(versions, ({ copy }) => copy).values()];
  const hasEdits = versions.some(({ previous }) => previous !== null);
  const places = table(
    installs,
    [
      { title: '', text: (skill) => skill.agent, whole: true },
      { title: '', text: (skill) => stateWords(skill.state), whole: true },
      { title: '', text: (skill) => withTilde(skill.path ?? '') },
    ],
    { header: false, indent: INDENT },
  );
  const next =
    runs === 0
      ? `sri skills why ${asArgument(name)}`
      : hasEdits
        ? `sri compare --skill ${asArgument(name)}`
        : `sri skills show ${asArgument(name)} --lines`;
  return paragraphs([
    [
      `${color.bold(plain(name))}  ${countWords(report)}`,
      ...(main?.description ? [wrap(main.description, INDENT)] : []),
      ...(friction ? [wrap(`Friction: ${friction}.`, INDENT)] : []),
    ],
    [
      installs.length > 0
        ? color.dim(places)
        : `${INDENT}No scan has found the skill on disk. It is known from its runs.`,
    ],
    unique(installs.flatMap(({ path, problems }) => problems.map((problem) => problemLine(problem, path ?? '')))),
    ...copies.flatMap((own) => [copies.length > 1 ? [copyTitle(own)] : [], ...copyBlocks(own)]),
    [...(runs > 0 && main ? [FIGURES_LEGEND] : []), `Next: ${next}`].map((line) => color.dim(wrap(line))),
  ]);
}
