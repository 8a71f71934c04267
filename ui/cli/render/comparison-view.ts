// Formats `sri compare RUN RUN`. A masked row is one that cannot be compared, though it is still shown.
import type { RunComparison } from '../../../core/analysis/compare-runs.js';
import { shortRunId, shortVersion } from '../../../core/model/short-ids.js';
import { groupBy } from '../../../core/util/lists.js';
import { headlineOf } from '../../../core/model/run-status.js';
import type { Run } from '../../../core/model/run.js';
import { type StageStatus, stageTitle } from '../../../core/model/vocabulary.js';
import { table } from '../table.js';
import { color, wrap } from '../terminal.js';
import { STAGE_LOOKS } from './run-view.js';
import { durationWords, lookOf, paragraphs, whenWords } from './words.js';

interface Line {
  label: string;
  a: string;
  b: string;
  state?: 'differs' | 'masked';
}

const stageWords = (status: StageStatus): string => `${STAGE_LOOKS[status].mark} ${status.replace('_', ' ')}`;

const BLANK: Line = { label: '', a: '', b: '' };

function linesOf({ a, b, dimensions, stages, differences }: RunComparison): Line[] {
  const line = (label: string, text: (run: Run) => string, state?: Line['state']): Line => ({
    label,
    a: text(a),
    b: text(b),
    state,
  });
  const stateOf = (name: 'outcome' | 'time', kind: string): Line['state'] =>
    dimensions[name].comparable ? (differences.some((each) => each.kind === kind) ? 'differs' : undefined) : 'masked';
  return [
    line('Skill', (run) => `${run.skill} ${shortVersion(run.version?.digest ?? '')}`.trim()),
    line('Agent', (run) => [run.agent, run.model].filter(Boolean).join(' · ')),
    line('Started', (run) => whenWords(run.started_at)),
    BLANK,
    ...stages.flatMap(({ stage, comparable, differs }): Line[] => [
      line(
        stageTitle(stage),
        (run) => stageWords(run.stages[stage]),
        comparable ? (differs ? 'differs' : undefined) : 'masked',
      ),
      ...differences
        .filter((each) => each.stage === stage && each.kind !== 'stage')
        .map((each): Line => ({ label: `  ${each.subject}`, a: each.a, b: each.b })),
    ]),
    BLANK,
    line('Reported', (run) => run.outcome.reported, stateOf('outcome', 'reported')),
    line('Verification', (run) => run.outcome.verification.replace('_', ' '), stateOf('outcome', 'verification')),
    line('Verdict', (run) => `${lookOf(run).mark} ${headlineOf(run)}`, stateOf('outcome', 'verdict')),
    line(
      'Duration',
      (run) => (run.duration_ms === null ? 'no clock' : durationWords(run.duration_ms)),
      stateOf('time', 'duration'),
    ),
  ];
}

/** Why each masked line is masked, apart from what the summary has said. */
function maskNotes({ dimensions, stages }: RunComparison): string[] {
  if (!dimensions.lifecycle.comparable) return [];
  const masked = [
    ...stages.map((each) => ({ ...each, name: stageTitle(each.stage) })),
    { ...dimensions.time, name: 'Duration' },
  ].filter((each) => !each.comparable);
  return [...groupBy(masked, (each) => each.reason)].map(([reason, own]) =>
    color.dim(wrap(`~ ${own.map((each) => each.name).join(', ')}: not compared. ${reason}`)),
  );
}

export function comparisonView(comparison: RunComparison): string {
  const paint = (text: string, { state }: Line): string =>
    state === 'differs' ? color.bold(text) : state === 'masked' ? color.dim(text) : text;
  const marks = { differs: '≠', masked: comparison.dimensions.lifecycle.comparable ? '~' : '' };
  const sides = table(linesOf(comparison), [
    { title: '', text: ({ state }) => (state ? marks[state] : ''), paint, whole: true },
    { title: '', text: (line) => line.label, paint },
    { title: `A  ${shortRunId(comparison.a.id)}`, text: (line) => line.a, paint },
    { title: `B  ${shortRunId(comparison.b.id)}`, text: (line) => line.b, paint },
  ]);
  return paragraphs([[color.bold(wrap(comparison.summary))], [sides], maskNotes(comparison)]);
}
