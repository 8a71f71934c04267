// Applies an agent's rule for two skills with one name. `skillFinder` calls it.
import type { InstalledSkill } from '../model/skill.js';
import type { AgentRules } from './agent-rule-types.js';
import { warning } from './problems.js';

const isLoaded = ({ state }: InstalledSkill): boolean => state === 'active' || state === 'user_only';

const withProblem = (skill: InstalledSkill, code: string, message: string): InstalledSkill => ({
  ...skill,
  problems: [...skill.problems, { ...warning(code, null, message), file: 'SKILL.md' }],
});

/** `skills` are those that one session sees, highest priority first. */
export function resolveNameClashes(skills: readonly InstalledSkill[], { clash, title }: AgentRules): InstalledSkill[] {
  const byName = new Map<string, InstalledSkill[]>();
  for (const skill of skills.filter(isLoaded)) byName.set(skill.name, [...(byName.get(skill.name) ?? []), skill]);
  return skills.map((skill) => {
    const namesakes = byName.get(skill.name) ?? [];
    const other = namesakes.find((namesake) => namesake !== skill);
    if (!other || !isLoaded(skill)) return skill;
    if (clash === 'both_offered') {
      const message = `${other.path} has the same name. ${title} offers both, and asking for the name loads neither. Rename one.`;
      return withProblem(skill, 'name_clash', message);
    }
    if (clash === 'either_wins') {
      const message = `${other.path} has the same name. ${title} takes one of them, and not always the same. Rename one.`;
      return withProblem(skill, 'name_clash', message);
    }
    if (namesakes[0] === skill) return skill;
    const message = `Where both are found, ${title} takes ${other.path}, which has the same name. Rename one.`;
    return withProblem(
      { ...skill, state: 'shadowed', shadowed_by: other.path, listing_tokens: 0 },
      'shadowed',
      message,
    );
  });
}
