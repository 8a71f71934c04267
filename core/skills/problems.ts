import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Problem } from '../model/skill.js';
import type { SkillFolder } from './finder-types.js';
import type { Place } from './walk.js';

/** A problem of SKILL.md, before the file's own spelling of that name is put to it. */
export type Fault = Omit<Problem, 'file'>;

export const error = (code: string, line: number | null, message: string): Fault => ({
  severity: 'error',
  code,
  message,
  line,
});

export const warning = (code: string, line: number | null, message: string): Fault => ({
  ...error(code, line, message),
  severity: 'warning',
});

export const hasProblem = (folder: SkillFolder, codes: readonly string[]): boolean =>
  folder.problems.some(({ code }) => codes.includes(code));

/** Marks a problem as one over which `agent` skips the skill. */
export const skippedBy = (agent: string, problem: Problem): Problem => ({
  ...problem,
  severity: 'error',
  agents: [agent],
});

/** Why a place that looks like a skill could not be read. */
export const unreadableProblem = (place: Place): Problem => ({
  ...(place.kind !== 'folder' && !existsSync(path.join(place.path, 'SKILL.md'))
    ? error('broken_link', null, 'The link leads nowhere. Point it at the skill, or remove it.')
    : error('unreadable', null, 'The file cannot be read. Check its permissions.')),
  file: 'SKILL.md',
});

/** Lists a fault once, however many rules found it, with the gravest severity and all the agents that skip the skill. */
export function mergeProblems(problems: readonly Problem[]): Problem[] {
  const merged = new Map<string, Problem>();
  for (const problem of problems) {
    const key = [problem.file, problem.line, problem.code, problem.message].join('\0');
    const known = merged.get(key);
    const agents = [...new Set([...(known?.agents ?? []), ...(problem.agents ?? [])])];
    const severity = known?.severity === 'error' ? 'error' : problem.severity;
    merged.set(key, { ...problem, severity, ...(agents.length > 0 && { agents }) });
  }
  return [...merged.values()].sort((a, b) => b.file.localeCompare(a.file, 'en') || (a.line ?? 0) - (b.line ?? 0));
}
