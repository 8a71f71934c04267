// Redacts a skill before it goes into the catalog.
import type { InstalledSkill } from '../model/skill.js';
import type { Redaction } from './redaction.js';

/** A redacted copy. A problem names a namesake's folder inside a sentence, where no redactor would see a path. */
export function redactSkill<Skill extends InstalledSkill>(
  skill: Skill,
  redaction: Redaction,
  leftOut: readonly string[],
): Skill {
  const copy = structuredClone(skill);
  const { shadowed_by } = skill;
  const folders = shadowed_by !== null && redaction.excludes(shadowed_by) ? [shadowed_by, ...leftOut] : leftOut;
  for (const problem of copy.problems)
    for (const folder of folders) problem.message = problem.message.replaceAll(folder, () => redaction.text(folder));
  return redaction.all(copy);
}
