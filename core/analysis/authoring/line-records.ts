// Counts, for each line of SKILL.md that states a step, the runs that followed it and the runs that did not.
import { isDeviation } from '../../model/adherence.js';
import { type Expectation, skillLineOf } from '../../model/expectation.js';
import { expectationNames } from '../../model/expectation-names.js';
import type { Check, Run } from '../../model/run.js';
import { groupBy } from '../../util/lists.js';

const MAX_RUNS_LISTED = 50;

export type CheckedRun = Pick<Run, 'id' | 'agent' | 'started_at' | 'checks'>;

export interface Followed {
  followed: number;
  /** The runs in which the line was due and could be observed. An optional step is due only where it was taken. */
  of: number;
}

/**
 * `checked`: some run had to follow it. `optional`: only taken or left out. `never_due`: no run came to it, or met its
 * condition. `not_checkable`: no channel of any run could show it.
 */
export type LineState = 'checked' | 'optional' | 'never_due' | 'not_checkable' | 'not_run';

export interface LineRecord extends Followed {
  line: number;
  state: LineState;
  /** What is checked on this line, in words. */
  steps: string[];
  /** The line only forbids something, so a run follows it by leaving that out. */
  ban: boolean;
  /** A model drafted one of its checks. */
  drafted: boolean;
  /** The latest runs that did not follow it. */
  missed_by: (Omit<CheckedRun, 'checks'> & Pick<Check, 'name' | 'status' | 'reason'>)[];
}

/** A ban that was kept does not show that a step on the same line was taken. */
function wasFollowed(checks: readonly Check[]): boolean {
  const steps = checks.filter(({ strength }) => strength !== 'prohibited');
  return !checks.some(isDeviation) && (steps.length > 0 ? steps : checks).some(({ status }) => status === 'satisfied');
}

function stateOf(expectations: readonly Expectation[], checks: readonly Check[], of: number): LineState {
  if (checks.length === 0) return 'not_run';
  if (checks.every(({ evaluable }) => !evaluable)) return 'not_checkable';
  if (checks.some(isDeviation)) return 'checked';
  if (expectations.every(({ strength, only_if }) => strength === 'conditional' && !only_if)) return 'optional';
  return of > 0 ? 'checked' : 'never_due';
}

/** `runs` are those of one version, newest first. A run that is still open counts for the steps that it has decided. */
export function lineRecords(expectations: readonly Expectation[], runs: readonly CheckedRun[]): LineRecord[] {
  const names = expectationNames(expectations);
  const byLine = groupBy(
    expectations.map((expectation, at) => ({ expectation, name: names[at] as string })),
    ({ expectation }) => skillLineOf(expectation),
  );
  const checked = runs.map(({ checks, ...run }) => ({ run, byLine: groupBy(checks, ({ skill_line }) => skill_line) }));
  const records = [...byLine].flatMap(([line, steps]): LineRecord[] => {
    if (line === undefined) return [];
    const own = steps.map(({ expectation }) => expectation);
    const results = checked.map(({ run: { id, agent, started_at }, byLine: all }) => ({
      run: { id, agent, started_at },
      checks: all.get(line) ?? [],
    }));
    const missed = results.flatMap(({ run, checks }) =>
      checks
        .filter(isDeviation)
        .slice(0, 1)
        .map(({ name, status, reason }) => ({ ...run, name, status, reason })),
    );
    const followed = results.filter(({ checks }) => wasFollowed(checks)).length;
    const of = followed + missed.length;
    return [
      {
        line,
        followed,
        of,
        state: stateOf(
          own,
          results.flatMap(({ checks }) => checks),
          of,
        ),
        steps: steps.map(({ name }) => name),
        ban: own.every(({ strength }) => strength === 'prohibited'),
        drafted: own.some(({ drafted }) => drafted),
        missed_by: missed.slice(0, MAX_RUNS_LISTED),
      },
    ];
  });
  return records.sort((a, b) => a.line - b.line);
}
