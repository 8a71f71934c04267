// Formats `sri skills show NAME --lines`: what to fix, then SKILL.md with each step's record in the margin.
import type { LineRecord } from '../../../core/analysis/authoring/line-records.js';
import type { SkillLine, SkillLines } from '../../../core/analysis/authoring/skill-lines.js';
import { shortRunId, shortVersion } from '../../../core/model/short-ids.js';
import { plural } from '../../../core/util/lists.js';
import {
  NO_TEXT_WORDS,
  costWords,
  editWords,
  otherVersionsWords,
  recordWords,
  textSourceWords,
} from '../../shared/line-words.js';
import { type Column, table } from '../table.js';
import { color, plain, wrap } from '../terminal.js';
import { problemLine } from './problem-line.js';
import { STATUS_LOOKS, type StatusLook, asArgument, durationWords, paragraphs } from './words.js';

const INDENT = '  ';
const RUNS_NAMED = 3;
/** The marks, the line's number and the gaps. */
const MARGIN_BESIDE_WORDS = 14;
const QUIET: StatusLook = { mark: '·', paint: color.dim };

function lookOf({ state, followed, of, missed_by }: LineRecord): StatusLook {
  if (state !== 'checked') return QUIET;
  if (followed === of) return STATUS_LOOKS.ok;
  return missed_by.some(({ status }) => status === 'violated') ? STATUS_LOOKS.failed : STATUS_LOOKS.needs_review;
}

interface Row {
  line?: number;
  record?: LineRecord;
  text: string;
}

const COLUMNS: Column<Row>[] = [
  {
    title: '',
    text: ({ record }) => (record ? `${lookOf(record).mark} ${recordWords(record)}${record.drafted ? ' *' : ''}` : ''),
    paint: (text, { record }) => (record ? lookOf(record).paint(text) : text),
    whole: true,
  },
  { title: '', text: ({ line }) => `${line ?? ''} │`, paint: color.dim, right: true, whole: true },
  {
    title: '',
    text: ({ text }) => text,
    paint: (text, { record }) => (record ? text : color.dim(text)),
  },
];

function wrapped(text: string, margin: number): string[] {
  const own = text.replaceAll('\t', '  ');
  const indent = ' '.repeat(margin + own.length - own.trimStart().length);
  return wrap(own.trimStart(), indent)
    .split('\n')
    .map((line) => line.slice(margin));
}

/** The runs that did not follow a line, and how it fared in other versions if that was worse than always. */
function noteRows(record: SkillLine): Row[] {
  const { missed_by, followed, of, other_versions } = record;
  const named = missed_by.slice(0, RUNS_NAMED).map(({ id }) => shortRunId(id));
  const more = of - followed > named.length ? ` and ${of - followed - named.length} more` : '';
  const notes = [
    ...(named.length > 0 ? [`not followed in ${named.join(', ')}${more}`] : []),
    ...(other_versions.followed < other_versions.of ? [otherVersionsWords(record)] : []),
  ];
  return notes.length > 0 ? [{ text: `↳ ${notes.join('; ')}` }] : [];
}

function listing({ text, lines }: SkillLines): string[] {
  const records = new Map(lines.map((record) => [record.line, record]));
  const all = text
    ?.trimEnd()
    .split('\n')
    .map((own, at) => ({ line: at + 1, text: own }));
  const shown =
    all?.slice(all.findIndex((row) => row.text !== '')) ??
    lines.map(({ line, steps }) => ({ line, text: steps.join('; ') }));
  const margin = Math.max(0, ...lines.map((record) => recordWords(record).length)) + MARGIN_BESIDE_WORDS;
  const rows = shown.flatMap((row): Row[] => {
    const record = records.get(row.line);
    // A long line goes on in rows of its own, since the table would cut it.
    const [first = '', ...rest] = wrapped(row.text, margin);
    return [
      { ...row, text: first, record },
      ...rest.map((part) => ({ text: part })),
      ...(record ? noteRows(record) : []),
    ];
  });
  return [...(text === null ? [color.dim(wrap(NO_TEXT_WORDS))] : []), table(rows, COLUMNS, { header: false })];
}

function costLines({ cost }: SkillLines): string[] {
  const parts = costWords(cost, durationWords);
  return parts.length > 0 ? [wrap(`A median run: ${parts.join(', ')}.`)] : [];
}

function editLines({ edit }: SkillLines): string[] {
  if (!edit) return [];
  const title =
    color.bold(`The edit from version ${shortVersion(edit.from)}`) +
    color.dim(`, which has ${plural(edit.runs, 'run')}`);
  if (edit.rows.length === 0) return [title, `${INDENT}No line of SKILL.md changed its words.`];
  const paints = { added: color.green, removed: color.dim, kept: (text: string) => text };
  const signs = { added: '+', removed: '-', kept: ' ' };
  const rows = table(
    edit.rows,
    [
      { title: '', text: (row) => Object.values(editWords(row)).filter(Boolean).join(', '), whole: true },
      { title: '', text: ({ line }) => `${line} │`, paint: color.dim, right: true, whole: true },
      {
        title: '',
        text: ({ change, text }) =>
          `${signs[change]} ${text?.replaceAll('\t', '  ') ?? '(its text is no longer to be found)'}`,
        paint: (text, { change }) => paints[change](text),
      },
    ],
    { header: false, indent: INDENT },
  );
  return [title, rows];
}

export function linesView(name: string, report: SkillLines, folder: string): string {
  const { version, version_runs: runs, fixes, lines, expectation_problems } = report;
  const about = [
    `version ${shortVersion(version)}`,
    runs > 0 ? plural(runs, 'run') : 'not run yet',
    textSourceWords(report),
  ];
  const next = lines.some(({ drafted }) => drafted)
    ? '* A model drafted the checks of this line.'
    : `A line with no mark is not checked. \`sri skills draft ${asArgument(name)}\` has a model draft more checks.`;
  return paragraphs([
    [`${color.bold(plain(name))}  ${color.dim(about.filter(Boolean).join(' · '))}`, ...costLines(report)],
    fixes.length > 0
      ? [
          color.bold('Most worth fixing'),
          ...fixes.map(({ line, message }, at) => wrap(`${at + 1}. ${line ? `Line ${line}: ` : ''}${message}`, INDENT)),
        ]
      : [],
    editLines(report),
    expectation_problems.map((problem) => problemLine(problem, folder)),
    listing(report),
    [color.dim(wrap(next))],
  ]);
}
