// Formats a dry run of an expectations file, for `sri check --expectations` and `sri skills draft`.
import type { EntryTrial, Trial } from '../../../core/analysis/authoring/trial.js';
import { shortRunId, shortVersion } from '../../../core/model/short-ids.js';
import { plural } from '../../../core/util/lists.js';
import { table } from '../table.js';
import { color, plain, wrap } from '../terminal.js';
import { problemLine } from './problem-line.js';
import { countColumn, countOrBlank, paragraphs, whenWords } from './words.js';

const MAX_CHANGED = 10;

function exampleOf({ examples: { violated, needs_review, satisfied } }: EntryTrial): string {
  const [id] = [...violated, ...needs_review, ...satisfied];
  return id === undefined ? '' : shortRunId(id);
}

const entryTable = (entries: readonly EntryTrial[]): string =>
  table(entries, [
    { title: '', text: ({ noisy }) => (noisy ? '!' : ''), paint: color.yellow, whole: true },
    { title: 'LINE', text: ({ skill_line }) => String(skill_line ?? ''), paint: color.dim, right: true, whole: true },
    { title: 'ENTRY', text: ({ name }) => name },
    { title: 'FOLLOWED', text: ({ satisfied }) => countOrBlank(satisfied), paint: color.green, right: true },
    { title: 'VIOLATED', text: ({ violated }) => countOrBlank(violated), paint: color.red, right: true },
    { title: 'NOT SEEN', text: ({ needs_review }) => countOrBlank(needs_review), paint: color.yellow, right: true },
    { title: 'NOT DUE', text: ({ not_evaluable }) => countOrBlank(not_evaluable), paint: color.dim, right: true },
    ...countColumn(entries, 'NO FIT', ({ not_applied }) => not_applied),
    { title: 'EXAMPLE', text: exampleOf, paint: color.dim, whole: true },
  ]);

function changedLines({ changed, runs }: Trial): string[] {
  if (changed.length === 0) return [`The adherence of ${runs === 1 ? 'the run' : 'every run'} would stay as it is.`];
  return [
    `The adherence of ${changed.length} of ${plural(runs, 'run')} would change:`,
    table(
      changed.slice(0, MAX_CHANGED),
      [
        { title: '', text: ({ id }) => shortRunId(id), whole: true },
        { title: '', text: ({ started_at }) => whenWords(started_at), paint: color.dim, whole: true },
        { title: '', text: ({ from, to }) => `${from} → ${to}`, whole: true },
        { title: '', text: ({ summary }) => summary },
      ],
      { header: false, indent: '  ' },
    ),
    ...(changed.length > MAX_CHANGED ? [color.dim('  --json lists them all.')] : []),
  ];
}

export function trialView(trial: Trial): string {
  const { skill, version, runs, entries, problems } = trial;
  const problemLines = problems.map((problem) => problemLine(problem, process.cwd()));
  if (problems.some(({ severity }) => severity === 'error')) return problemLines.join('\n');
  const noisy = entries.filter((entry) => entry.noisy).length;
  const legend = [
    `LINE: of SKILL.md in version ${shortVersion(version)}. NOT DUE: not due, or no channel could show it.`,
    ...(entries.some(({ not_applied }) => not_applied > 0)
      ? ['NO FIT: runs of versions that lack its line or file.']
      : []),
  ];
  return paragraphs([
    [
      `${color.bold(plain(skill))}  ${color.dim(`${entries.length} ${entries.length === 1 ? 'entry' : 'entries'} tried on ${plural(runs, 'stored run')}`)}`,
    ],
    entries.length > 0 ? [entryTable(entries), color.dim(wrap(legend.join(' ')))] : [],
    problemLines,
    noisy > 0
      ? [
          color.yellow(
            wrap(
              `! ${noisy === 1 ? 'One entry alarms' : `${noisy} entries alarm`} on nearly every run. Open an example with \`sri show RUN\`: either agents do not follow that line, or the entry asks for more than the line does.`,
            ),
          ),
        ]
      : [],
    runs > 0
      ? changedLines(trial)
      : ['No stored run matches, so there was nothing to try it on. `sri scan` reads new sessions.'],
  ]);
}
