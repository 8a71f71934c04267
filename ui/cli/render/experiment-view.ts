// Formats `sri experiment list` and `sri experiment report`.
import type { Effect } from '../../../core/analysis/experiments/effect.js';
import type { ExperimentReport } from '../../../core/analysis/experiments/report.js';
import { percent } from '../../../core/analysis/statistics.js';
import { plural } from '../../../core/util/lists.js';
import type { ExperimentRow } from '../../../core/store/write/experiments.js';
import { table } from '../table.js';
import { color, plain, wrap } from '../terminal.js';
import { paragraphs, whenWords } from './words.js';

const NAMED_TASKS = 6;

export const experimentTable = (experiments: readonly ExperimentRow[]): string =>
  table(experiments, [
    { title: 'EXPERIMENT', text: (each) => each.name, paint: color.bold, whole: true },
    { title: 'ARMS', text: (each) => each.arms.join(', ') },
    { title: 'TASKS', text: (each) => String(each.tasks), right: true },
    { title: 'TRIALS', text: (each) => String(each.trials), right: true },
    { title: 'IMPORTED', text: (each) => whenWords(each.imported_at), paint: color.dim },
  ]);

function effectLines({ claim, summary, tasks }: Effect): string[] {
  if (claim === 'refused') return [wrap(summary)];
  const named = (names: string[]): string =>
    [...names.slice(0, NAMED_TASKS), ...(names.length > NAMED_TASKS ? ['…'] : [])].join(', ');
  const counts = table(
    Object.entries(tasks),
    [
      { title: '', text: ([how]) => how, whole: true },
      { title: '', text: ([, names]) => plural(names.length, 'task'), whole: true },
      { title: '', text: ([how, names]) => (how === 'same' ? '' : named(names)), paint: color.dim },
    ],
    { header: false, indent: '  ' },
  );
  return [claim === 'unclear' ? wrap(summary) : color.bold(wrap(summary)), counts];
}

export function experimentView({ name, skill, control, arms, effects, summary, warnings }: ExperimentReport): string {
  const graded = effects.some((effect) => effect.grade);
  const method = [
    'Grade: experimental. Tasks are paired, and p is from the exact sign test',
    effects.length > 1 ? `, multiplied by ${effects.length} for the ${effects.length} comparisons` : '',
    '. The result holds if the arms differed in nothing but the skill.',
  ];
  return paragraphs([
    [color.bold(plain(name)) + (skill === null ? '' : color.dim(plain(`  an experiment on ${skill}`)))],
    ...(effects.length > 0 ? effects.map(effectLines) : [[wrap(summary)]]),
    [
      table(arms, [
        { title: 'ARM', text: ({ arm }) => (arm === control && !/control/i.test(arm) ? `${arm} (control)` : arm) },
        { title: 'TASKS', text: ({ tasks }) => String(tasks), right: true },
        {
          title: 'PASSED',
          text: ({ passed, trials }) => `${passed}/${trials} ${percent(passed / trials)}`,
          whole: true,
        },
        {
          title: 'SKILL LOADED',
          text: ({ loaded }) => (loaded ? `${loaded.count}/${loaded.of} ${percent(loaded.value)}` : 'no sessions'),
          whole: true,
        },
      ]),
    ],
    warnings.map((warning) => color.yellow(wrap(warning))),
    graded ? [color.dim(wrap(method.join('')))] : [],
  ]);
}
