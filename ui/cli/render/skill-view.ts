// `sri skills show NAME`: which steps get followed, then the versions.
import type { SkillReport, VersionReport } from '../../../core/analysis/skill-report.js';
import { checkName } from '../../../core/lifecycle/checks.js';
import { shortVersion } from '../../../core/model/short-ids.js';
import { unique } from '../../../core/util/lists.js';
import { table } from '../table.js';
import { color, plain, wrap } from '../terminal.js';
import { FIGURES_LEGEND, changeLines, rateWords } from './figures.js';
import { problemLine } from './problem-line.js';
import { asArgument, countWords, paragraphs, whenWords, withTilde } from './words.js';

type Expected = VersionReport['expectations'][number];

const INDENT = '  ';

function missWords({ strength, violated, needs_review, not_evaluable }: Expected): string {
  const counts = { violated, 'to review': needs_review, 'not visible': not_evaluable };
  const misses = Object.entries(counts).flatMap(([word, count]) => (count > 0 ? `${count} ${word}` : []));
  return [...(strength === 'conditional' ? ['optional'] : []), ...misses].join(', ');
}

function expectationLines({ digest, expectations, runs, current }: VersionReport): string[] {
  const title = color.bold(`Version ${shortVersion(digest)}`) + (current ? '' : color.dim(', no longer installed'));
  if (expectations.length === 0) return [title, `${INDENT}It asks for nothing that can be observed.`];
  const paint = (text: string, { violated, needs_review }: Expected): string =>
    violated > 0 ? color.red(text) : needs_review > 0 ? color.yellow(text) : color.dim(text);
  const lines = table<Expected>(
    expectations,
    [
      { title: 'STEP', text: checkName },
      { title: 'LINE', text: ({ file = 'SKILL.md', line }) => `${file}:${line}`, paint: color.dim, whole: true },
      { title: runs > 0 ? 'FOLLOWED' : '', text: (each) => rateWords(each.satisfied), whole: true },
      { title: '', text: missWords, paint },
    ],
    { indent: INDENT },
  );
  return [title + (runs === 0 ? color.dim(', not run yet') : ''), lines];
}

const versionTable = (versions: readonly VersionReport[]): string =>
  table(versions, [
    { title: 'VERSION', text: (each) => shortVersion(each.digest) + (each.current ? ' installed' : ''), whole: true },
    { title: 'SINCE', text: (each) => whenWords(each.since), paint: color.dim },
    { title: 'RUNS', text: (each) => String(each.runs), right: true },
    { title: 'OK', text: (each) => rateWords(each.ok), whole: true },
    {
      title: versions.some((each) => each.verified) ? 'VERIFIED' : '',
      text: (each) => rateWords(each.verified),
      whole: true,
    },
  ]);

export function skillView({ name, installs, versions, verdicts, runs }: SkillReport): string {
  const [newest, previous] = versions;
  // Just after an edit, the figures are all in the version before.
  const lastRun = versions.some((each) => each.current && each.runs > 0)
    ? undefined
    : versions.find((each) => each.runs > 0);
  const places = table(
    installs,
    [
      { title: '', text: (skill) => skill.agent, whole: true },
      { title: '', text: (skill) => skill.state.replace('_', ' '), whole: true },
      { title: '', text: (skill) => withTilde(skill.path) },
    ],
    { header: false, indent: INDENT },
  );
  const next = `sri ${runs === 0 ? 'skills why' : previous ? 'compare --skill' : 'runs --skill'} ${asArgument(name)}`;
  return paragraphs([
    [
      `${color.bold(plain(name))}  ${countWords(verdicts)}`,
      ...(newest?.description ? [wrap(newest.description, INDENT)] : []),
    ],
    [installs.length > 0 ? color.dim(places) : `${INDENT}It is not installed, as far as a scan can see.`],
    unique(installs.flatMap(({ path, problems }) => problems.map((problem) => problemLine(problem, path)))),
    ...versions.filter((each) => each.current || each === lastRun).map(expectationLines),
    runs > 0 || previous ? (newest ? [versionTable(versions)] : []) : [],
    newest?.changes && previous
      ? [`From ${shortVersion(previous.digest)} to ${shortVersion(newest.digest)}`, ...changeLines(newest.changes)]
      : [],
    [...(runs > 0 && newest ? [FIGURES_LEGEND] : []), `Next: ${next}`].map((line) => color.dim(wrap(line))),
  ]);
}
