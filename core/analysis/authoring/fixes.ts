// Picks what is most worth fixing in a version of a skill: the faults that the most runs met.
import type { Friction, Run } from '../../model/run.js';
import { groupBy, plural } from '../../util/lists.js';
import type { LineRecord } from './line-records.js';

const MAX_FIXES = 3;
const MAX_EXAMPLES = 5;

export interface Fix {
  kind: 'skipped_step' | 'failing_command' | 'friction';
  /** The line of SKILL.md to edit, where there is one. */
  line: number | null;
  message: string;
  /** The runs that met the fault, of those that could have. */
  runs: number;
  of: number;
  examples: string[];
}

type Judged = Pick<Run, 'id' | 'checks' | 'resources' | 'friction'>;

const inRuns = (runs: number, of: number): string => `in ${runs} of ${plural(of, 'run')}`;

function missedLines(lines: readonly LineRecord[]): Fix[] {
  return lines.flatMap(({ line, followed, of, missed_by }): Fix[] => {
    const [usual] = [...groupBy(missed_by, ({ name, status }) => `${status} ${name}`).values()].sort(
      (a, b) => b.length - a.length,
    );
    const { name, status, reason } = usual?.[0] ?? {};
    if (name === undefined || reason === undefined) return [];
    const failed = status === 'violated' && /^exit |fail/.test(reason);
    const isSkipped = missed_by.every(
      (each) => each.status === 'needs_review' && each.reason.startsWith('not observed'),
    );
    const what = failed
      ? 'failed'
      : isSkipped
        ? 'was skipped'
        : status === 'violated'
          ? 'was broken'
          : 'was not followed';
    const message = `The step to ${name} ${what} ${inRuns(of - followed, of)}.`;
    return [
      {
        kind: failed ? 'failing_command' : 'skipped_step',
        line,
        message: name.startsWith('never ') ? message.replace('The step to', 'The rule to') : message,
        runs: of - followed,
        of,
        examples: missed_by.map(({ id }) => id),
      },
    ];
  });
}

/** A failure that a retry cured raises no alarm, but it costs time in every run that meets it. */
function failingScripts(runs: readonly Judged[]): Fix[] {
  const executed = runs.flatMap((run) =>
    run.resources.filter(({ action }) => action === 'executed').map((use) => ({ ...use, run })),
  );
  return [...groupBy(executed, ({ path }) => path)].flatMap(([path, uses]): Fix[] => {
    const failed = [...new Set(uses.filter(({ status }) => status === 'failed').map(({ run }) => run))];
    const of = new Set(uses.map(({ run }) => run)).size;
    const checks = failed.flatMap((run) => run.checks.filter(({ target }) => target === path));
    const line = (checks.find(({ status }) => status === 'violated') ?? checks[0])?.skill_line ?? null;
    const message = `${path} failed ${inRuns(failed.length, of)} that ran it.`;
    const examples = failed.map(({ id }) => id);
    return failed.length > 0 ? [{ kind: 'failing_command', line, message, runs: failed.length, of, examples }] : [];
  });
}

const FRICTION: Partial<Record<keyof Friction, string>> = {
  interrupts: 'The user interrupted the agent',
  refusals: 'The user refused a call',
  skill_edits: "The skill's own files were edited",
};

function friction(runs: readonly Judged[]): Fix[] {
  return Object.entries(FRICTION).flatMap(([key, words]): Fix[] => {
    const examples = runs.filter((run) => run.friction[key as keyof Friction] > 0).map(({ id }) => id);
    const message = `${words} ${inRuns(examples.length, runs.length)}.`;
    return examples.length > 0
      ? [{ kind: 'friction', line: null, message, runs: examples.length, of: runs.length, examples }]
      : [];
  });
}

export function fixesOf(lines: readonly LineRecord[], runs: readonly Judged[]): Fix[] {
  const scripts = failingScripts(runs);
  const isToldOfScript = ({ kind, line }: Fix): boolean =>
    kind === 'failing_command' && scripts.some((each) => each.line === line);
  // People interrupt for many reasons, so friction says less about the skill than a missed step does.
  const weight = ({ kind, runs: count }: Fix): number => (kind === 'friction' ? count / 2 : count);
  return [...scripts, ...missedLines(lines).filter((fix) => !isToldOfScript(fix)), ...friction(runs)]
    .sort((a, b) => weight(b) - weight(a) || b.runs / b.of - a.runs / a.of)
    .slice(0, MAX_FIXES)
    .map((fix) => ({ ...fix, examples: fix.examples.slice(0, MAX_EXAMPLES) }));
}
