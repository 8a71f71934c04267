// `sri show`: the answer first, then the stages, the checks, and the evidence behind them.
import { shortVersion } from '../../../core/model/short-ids.js';
import type { RunDetail, TimelineEntry } from '../../../core/model/run-detail.js';
import type { Check, CheckStatus } from '../../../core/model/run.js';
import { STAGES, type StageStatus, stageTitle } from '../../../core/model/vocabulary.js';
import { VERSION_BASES, channelWords, isInDoubt } from '../../run-words.js';
import { type Column, table } from '../table.js';
import { color, plain, terminalWidth, wrap } from '../terminal.js';
import { VERDICT_LOOKS, durationWords, paragraphs, projectName, verdictWords, whenWords, withTilde } from './words.js';

const INDENT = '  ';
const LIST = { header: false, indent: INDENT };
const LONGEST_TIMELINE = 40;

type Look = [mark: string, paint: (text: string) => string];

export const STAGE_LOOKS: Record<StageStatus, Look> = {
  observed: ['●', color.green],
  failed: ['✗', color.red],
  not_observed: ['○', color.dim],
  unsupported: ['–', color.dim],
};

const CHECK_LOOKS: Record<CheckStatus, Look> = {
  satisfied: ['✓', color.green],
  violated: ['✗', color.red],
  needs_review: ['?', color.yellow],
  not_evaluable: ['–', color.dim],
};

function heading(run: RunDetail): string[] {
  const { mark, paint } = VERDICT_LOOKS[run.verdict];
  const duration = run.duration_ms === null ? '' : durationWords(run.duration_ms);
  const { service, asserted_by } = run.activation;
  const asserted = asserted_by && `asserted by ${asserted_by.join(', ')}`;
  const context = [
    service ?? run.agent,
    run.sender && `from ${run.sender}`,
    projectName(run.project),
    whenWords(run.started_at),
    duration,
    channelWords(run.channels),
    asserted,
  ]
    .filter(Boolean)
    .join(' · ');
  return [
    `${paint(mark)} ${color.bold(plain(run.skill))}  ${paint(verdictWords(run))}`,
    color.dim(wrap(context, INDENT)),
  ];
}

function panorama(run: RunDetail): string[] {
  const cells = STAGES.map((stage) => {
    const [mark, paint] = isInDoubt(run, stage) ? CHECK_LOOKS.needs_review : STAGE_LOOKS[run.stages[stage]];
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

function checkNote({ status, reason, strength }: Check): string {
  if (status === 'needs_review') return `needs review: ${reason}`;
  if (status === 'not_evaluable') return `cannot tell: ${reason}`;
  return status === 'violated' || reason.includes('workspace') ? reason : strength === 'conditional' ? 'optional' : '';
}

function checkList(run: RunDetail): string[] {
  const shown = run.checks.filter((check) => check.strength !== 'conditional' || check.evidence.length > 0);
  if (shown.length === 0) return [];
  const paint = (text: string, check: Check): string => CHECK_LOOKS[check.status][1](text);
  const columns: Column<Check>[] = [
    { title: '', text: (check) => CHECK_LOOKS[check.status][0], paint, whole: true },
    { title: '', text: (check) => `${check.strength === 'prohibited' ? 'never ' : ''}${check.verb} ${check.target}` },
    { title: '', text: (check) => `${check.file}:${check.line}`, paint: color.dim, whole: true },
    {
      title: '',
      text: checkNote,
      paint: (text, check) => (check.status === 'satisfied' ? color.dim(text) : paint(text, check)),
    },
  ];
  return [table(shown, columns, LIST)];
}

function resultWords({ status, exit_code }: TimelineEntry): string {
  if (status === 'failed') return exit_code === null ? 'failed' : `exit ${exit_code}`;
  return status === 'denied' ? 'denied' : '';
}

const evidenceWords = ({ grade, link, evidence }: TimelineEntry): string =>
  `${grade}; link ${link.grade} (${link.basis.replace('_', ' ')}); ${[...new Set(evidence.map((each) => `${each.channel}@${each.locator}`))].join(' ')}`;

function timeline(run: RunDetail, withEvidence: boolean): string[] {
  const began = Date.parse(run.started_at);
  // A long run is mostly the agent's own work. What concerns the skill, and what failed, always stays.
  const brief = !withEvidence && run.timeline.length > LONGEST_TIMELINE;
  const entries = run.timeline.filter(
    (entry) =>
      !brief ||
      entry.stage !== 'execution' ||
      run.checks.some((check) => entry.evidence.some((each) => check.evidence.includes(each.event_id))),
  );
  const offset = ({ at }: TimelineEntry): string =>
    run.duration_ms === null || Date.parse(at) <= began ? '' : `+${durationWords(Date.parse(at) - began)}`;
  const columns: Column<TimelineEntry>[] = [
    { title: '', text: offset, paint: color.dim, right: true },
    { title: '', text: (entry) => stageTitle(entry.stage), paint: color.dim, whole: true },
    { title: '', text: (entry) => (entry.thread_id === null ? '' : '↳ ') + entry.label },
    { title: '', text: resultWords, paint: color.red, whole: true },
    ...(withEvidence ? [{ title: '', text: evidenceWords, paint: color.dim, whole: true }] : []),
  ];
  const hidden = run.timeline.length - entries.length;
  return [
    table(entries, columns, LIST),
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

export function runView(run: RunDetail, withEvidence = false): string {
  return paragraphs([
    heading(run),
    panorama(run),
    [wrap(run.summary, INDENT)],
    checkList(run),
    timeline(run, withEvidence),
    provenance(run),
  ]);
}
