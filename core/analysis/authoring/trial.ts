// Sums up a dry run: what each entry of an expectations file would say of the stored runs, and which runs would change.
import { isDeviation } from '../../model/adherence.js';
import { expectationNames } from '../../model/expectation-names.js';
import type { CheckStatus, Run } from '../../model/run.js';
import type { SkillProblem } from '../../model/skill.js';
import type { StatedEntry } from '../../model/stated-file.js';
import type { Adherence } from '../../model/vocabulary.js';

const MAX_EXAMPLES = 3;
/** An entry that alarms in this share of the runs, and more than once, is more likely wrong than they are. */
const NOISY = 0.8;

export interface EntryTrial extends Record<CheckStatus, number> {
  /** In the file. */
  line: number;
  skill_line: number | null;
  name: string;
  /** The runs of the versions that lack its line or its files. */
  not_applied: number;
  /** The latest runs with each status. */
  examples: Record<CheckStatus, string[]>;
  /** It alarms on nearly every run. */
  noisy: boolean;
}

export interface Trial {
  skill: string;
  /** The version whose lines `skill_line` counts. */
  version: string;
  runs: number;
  /** With an error, nothing is tried. */
  problems: SkillProblem[];
  entries: EntryTrial[];
  /** The runs whose adherence would change. */
  changed: (Pick<Run, 'id' | 'agent' | 'started_at' | 'summary'> & { from: Adherence; to: Adherence })[];
}

/** `tried` are the runs as the file would have them, newest first. */
export function entryTrials(entries: readonly StatedEntry[], file: string, tried: readonly Run[]): EntryTrial[] {
  const names = expectationNames(entries.map(({ expectation }) => expectation));
  return entries.map(({ expectation: { line, target }, anchor }, at) => {
    const results = tried.flatMap(({ id, checks }) => {
      // YAML allows several entries on one line.
      const check = checks.find((each) => each.file === file && each.line === line && each.target === target);
      return check ? { id, status: check.status } : [];
    });
    const idsOf = (status: CheckStatus): string[] =>
      results.filter((each) => each.status === status).map(({ id }) => id);
    const byStatus = <Value>(valueOf: (ids: string[]) => Value): Record<CheckStatus, Value> => ({
      satisfied: valueOf(idsOf('satisfied')),
      violated: valueOf(idsOf('violated')),
      needs_review: valueOf(idsOf('needs_review')),
      not_evaluable: valueOf(idsOf('not_evaluable')),
    });
    const alarms = results.filter(isDeviation).length;
    return {
      line,
      skill_line: anchor?.line ?? null,
      name: names[at] as string,
      ...byStatus(({ length }) => length),
      not_applied: tried.length - results.length,
      examples: byStatus((ids) => ids.slice(0, MAX_EXAMPLES)),
      noisy: alarms > 1 && alarms >= NOISY * results.length,
    };
  });
}

export function changedRuns(stored: readonly Run[], tried: readonly Run[]): Trial['changed'] {
  const before = new Map(stored.map(({ id, adherence }) => [id, adherence]));
  return tried.flatMap(({ id, agent, started_at, summary, adherence: to }) => {
    const from = before.get(id) ?? to;
    return from === to ? [] : { id, agent, started_at, from, to, summary };
  });
}
