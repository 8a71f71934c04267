// Formats `sri show`: the verdict, then the stages, the checks and the evidence.
import { frictionWords } from '../../../core/model/friction.js';
import { shortRunId, shortVersion } from '../../../core/model/short-ids.js';
import type { RunDetail, TimelineEntry } from '../../../core/model/run-detail.js';
import { type RunOutline, outlineOf } from '../../../core/model/run-status.js';
import { STAGES, type StageStatus, stageTitle } from '../../../core/model/vocabulary.js';
import type { RunWithRelated } from '../../../core/store/read/related-runs.js';
import { VERSION_BASES, channelWords, isInDoubt, timeWords, uncheckedNote } from '../../shared/run-words.js';
import { groupAdjacent, isRepeat } from '../../shared/timeline.js';
import { type Column, table } from '../table.js';
import { color, plain, terminalWidth, wrap } from '../terminal.js';
import { CHECK_LOOKS, checkList } from './check-list.js';
import { type StatusLook, durationWords, paragraphs, projectName, titleLine, whenWords, withTilde } from './words.js';

const INDENT = '  ';
const LIST = { header: false, indent: INDENT };
const LONGEST_TIMELINE = 40;

export const STAGE_LOOKS: Record<StageStatus, StatusLook> = {
  observed: { mark: '●', paint: color.green },
  failed: { mark: '✗', paint: color.red },
  not_observed: { mark: '○', paint: color.dim },
  unsupported: { mark: '–', paint: color.dim },
};

function heading(run: RunDetail): string[] {
  const { service, asserted_by } = run.activation;
  const asserted = asserted_by && `asserted by ${asserted_by.join(', ')}`;
  const about = [
    service ?? run.agent,
    run.sender && `from ${run.sender}`,
    projectName(run.repository ?? run.project),
    whenWords(run.started_at),
    ...timeWords(run, durationWords),
    channelWords(run.channels),
    asserted,
  ]
    .filter(Boolean)
    .join(' · ');
  return [titleLine(outlineOf(run)), color.dim(wrap(about, INDENT))];
}

function panorama(run: RunDetail): string[] {
  const cells = STAGES.map((stage) => {
    const { mark, paint } = isInDoubt(run, stage) ? CHECK_LOOKS.needs_review : STAGE_LOOKS[run.stages[stage]];
    return `${stageTitle(stage)} ${paint(mark)}`;
  });
  const oneLine = STAGES.reduce((width, stage) => width + stage.length + 4, 0) <= terminalWidth();
  const rows = oneLine ? [cells] : [cells.slice(0, 4), cells.slice(4)];
  const statuses = Object.values(run.stages);
  const legend = [
    rows.flat().some((cell) => cell.includes('○')) && '○ not observed',
    statuses.includes('unsupported') && '– no channel can show it',
  ].filter(Boolean);
  return [
    ...rows.map((row) => INDENT + row.join('  ')),
    ...(legend.length > 0 ? [INDENT + color.dim(legend.join('  '))] : []),
  ];
}

function summary(run: RunDetail): string[] {
  const note = uncheckedNote(run);
  return [wrap(run.summary, INDENT), ...(note ? [color.dim(wrap(note, INDENT))] : [])];
}

function context({ friction, parent, children }: RunWithRelated): string[] {
  const link = (other: RunOutline): string => `${titleLine(other)}  ${color.dim(`sri show ${shortRunId(other.id)}`)}`;
  const rows = [
    ['Friction', frictionWords(friction)],
    ['Parent', parent && link(parent)],
    ...children.map((child) => ['Child', link(child)]),
  ];
  return rows.flatMap(([name, value]) => (value ? [`${INDENT}${color.dim(name?.padEnd(10))}${value}`] : []));
}

function resultWords({ status, exit_code }: TimelineEntry): string {
  if (status === 'failed') return exit_code === null ? 'failed' : `exit ${exit_code}`;
  return status === 'denied' ? 'denied' : '';
}

const evidenceWords = ({ grade, link, evidence }: TimelineEntry): string =>
  `${grade}; link ${link.grade} (${link.basis.replace('_', ' ')}); ${[...new Set(evidence.map((each) => `${each.channel}@${each.locator}`))].join(' ')}`;

type Line = TimelineEntry & { times: number };

const foldRepeats = (entries: readonly TimelineEntry[], folds: boolean): Line[] =>
  groupAdjacent(entries, (a, b) => folds && isRepeat(a, b)).map((group) => ({ ...group[0], times: group.length }));

function timeline(run: RunDetail, withEvidence: boolean): string[] {
  const began = Date.parse(run.started_at);
  // A long run is mostly the agent's own work. The brief timeline keeps the skill's steps and every highlight.
  const brief = !withEvidence && run.timeline.length > LONGEST_TIMELINE;
  const entries = run.timeline.filter(
    (entry) =>
      !brief ||
      entry.highlight ||
      entry.stage !== 'execution' ||
      run.checks.some((check) => entry.evidence.some((each) => check.evidence.includes(each.event_id))),
  );
  const offset = ({ at }: TimelineEntry): string =>
    run.duration_ms === null || Date.parse(at) <= began ? '' : `+${durationWords(Date.parse(at) - began)}`;
  const columns: Column<Line>[] = [
    { title: '', text: offset, paint: color.dim, right: true },
    { title: '', text: (entry) => stageTitle(entry.stage), paint: color.dim, whole: true },
    {
      title: '',
      text: (entry) =>
        (entry.thread_id === null ? '' : '↳ ') + entry.label + (entry.times > 1 ? ` ×${entry.times}` : ''),
      paint: (text, entry) => (entry.highlight ? color.bold(text) : text),
    },
    { title: '', text: resultWords, paint: color.red, whole: true },
    ...(withEvidence ? [{ title: '', text: evidenceWords, paint: color.dim, whole: true }] : []),
  ];
  const hidden = run.timeline.length - entries.length;
  return [
    table(foldRepeats(entries, brief), columns, LIST),
    ...(hidden > 0 ? [color.dim(`${INDENT}and ${hidden} other calls: --evidence lists them`)] : []),
  ];
}

function provenance(run: RunDetail): string[] {
  const { reported, verification, verified_by } = run.outcome;
  const { input, output } = run.tokens;
  const rows = [
    [
      'Outcome',
      `reported ${reported}; verification ${verification.replace('_', ' ')}${verified_by ? ` by ${verified_by}` : ''}`,
    ],
    ['Skill', run.skill_path && withTilde(run.skill_path)],
    ['State', run.discovery?.state && `${run.discovery.state} at the time (${run.discovery.grade})`],
    ['Version', run.version && `${shortVersion(run.version.digest)}, ${VERSION_BASES[run.version.basis]}`],
    [
      'Model',
      run.model &&
        (input + output === 0
          ? run.model
          : `${run.model}; ${input.toLocaleString('en-US')} tokens in, ${output.toLocaleString('en-US')} out`),
    ],
    ['Run', `${run.id} in session ${run.session_id}`],
    ...run.sources.map((source) => [
      'Source',
      `${withTilde(source.uri ?? '')} (${source.label}, ${source.adapter} v${source.adapter_version})`,
    ]),
  ];
  return rows.flatMap(([name, value]) => (value ? [color.dim(`${INDENT}${name?.padEnd(9)}${plain(value)}`)] : []));
}

export function runView(run: RunWithRelated, withEvidence = false): string {
  return paragraphs([
    heading(run),
    panorama(run),
    summary(run),
    checkList(run.checks, withEvidence, INDENT),
    context(run),
    timeline(run, withEvidence),
    provenance(run),
  ]);
}
