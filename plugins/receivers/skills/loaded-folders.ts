// Reads the skill folders that this machine's sessions loaded and no search finds, such as an old version of a plugin.
import path from 'node:path';
import type { InstalledSkill } from '../../../core/model/skill.js';
import type { Agent } from '../../../core/plugin/agent.js';
import type { Intake } from '../../../core/plugin/receiver.js';
import type { SkillSearch } from '../../../core/skills/finder-types.js';

export async function unlistedSkills(
  agent: Agent,
  intake: Intake,
  listed: readonly InstalledSkill[],
  read: SkillSearch['read'],
): Promise<InstalledSkill[]> {
  const known = new Set(listed.flatMap((skill) => [skill.path, skill.real_path]));
  const skills: InstalledSkill[] = [];
  for (const { dir, skill, project } of (await intake.loadedFolders?.(agent)) ?? []) {
    const folder = known.has(dir) ? undefined : await read(dir);
    if (!folder) continue;
    const name = skill ?? path.basename(dir);
    skills.push({
      agent: agent.name,
      name,
      scope: name.includes(':') ? 'plugin' : 'project',
      project,
      path: dir,
      real_path: folder.real_path,
      state: 'removed',
      unlisted: true,
      shadowed_by: null,
      digest: folder.version.digest,
      changed_at: folder.changed_at,
      listing_tokens: 0,
      problems: folder.problems,
    });
  }
  return skills;
}
