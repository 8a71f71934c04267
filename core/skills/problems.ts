// Makes and merges the errors and warnings about a skill.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { SkillProblem } from '../model/skill.js';
import type { SkillFolder } from './finder-types.js';
import type { SkillLocation } from './walk.js';

/** A problem that does not name its file yet. */
export type SkillError = Omit<SkillProblem, 'file'>;

/** Makes an error from a code, a line and a message. Add `file` to get a `SkillProblem`. */
export const error = (code: string, line: number | null, message: string): SkillError => ({
  severity: 'error',
  code,
  message,
  line,
});

/** Makes a warning from a code, a line and a message. Add `file` to get a `SkillProblem`. */
export const warning = (code: string, line: number | null, message: string): SkillError => ({
  ...error(code, line, message),
  severity: 'warning',
});

/** Whether a skill has a problem with one of the given codes. */
export const hasProblem = (folder: SkillFolder, codes: readonly string[]): boolean =>
  folder.problems.some(({ code }) => codes.includes(code));

/** Marks a problem as one over which `agent` skips the skill. */
export const skippedBy = (agent: string, problem: SkillProblem): SkillProblem => ({
  ...problem,
  severity: 'error',
  agents: [agent],
});

/** The problem of a folder from `walkSkills` that could not be read. */
export const unreadableProblem = (place: SkillLocation): SkillProblem => ({
  ...(place.kind !== 'folder' && !existsSync(path.join(place.path, 'SKILL.md'))
    ? error('broken_link', null, 'The link leads nowhere. Point it at the skill, or remove it.')
    : error('unreadable', null, 'The file cannot be read. Check its permissions.')),
  file: 'SKILL.md',
});

/** Lists a problem once, however many rules found it, with the highest severity and all agents that skip it. */
export function mergeProblems(problems: readonly SkillProblem[]): SkillProblem[] {
  const merged = new Map<string, SkillProblem>();
  for (const problem of problems) {
    const key = [problem.file, problem.line, problem.code, problem.message].join('\0');
    const known = merged.get(key);
    const agents = [...new Set([...(known?.agents ?? []), ...(problem.agents ?? [])])];
    const severity = known?.severity === 'error' ? 'error' : problem.severity;
    merged.set(key, { ...problem, severity, ...(agents.length > 0 && { agents }) });
  }
  return [...merged.values()].sort((a, b) => b.file.localeCompare(a.file, 'en') || (a.line ?? 0) - (b.line ?? 0));
}
