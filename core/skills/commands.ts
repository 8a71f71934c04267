// Finds an agent's command files. Their runs are checked against them, but they are not listed as skills.
import path from 'node:path';
import { filesBelow } from '../files/walk.js';
import { stableId } from '../model/ids.js';
import type { InstalledSkill } from '../model/skill.js';
import type { SkillRoot } from './agent-rule-types.js';
import type { SkillSearch } from './finder-types.js';

/** `group/name.md` is called `group:name`. */
export async function commandsIn(
  root: SkillRoot,
  agent: string,
  { readCommand }: SkillSearch,
): Promise<InstalledSkill[]> {
  const commands: InstalledSkill[] = [];
  if (!readCommand || root.plugin?.enabled === false) return commands;
  for (const { file } of filesBelow(
    root.path,
    (each) => each.endsWith('.md'),
    () => undefined,
  )) {
    const read = await readCommand(file);
    if (!read) continue;
    const words = path
      .relative(root.path, file)
      .replace(/([/\\]SKILL)?\.md$/, '')
      .split(path.sep);
    commands.push({
      agent,
      name: [root.plugin?.name ?? [], words].flat().join(':'),
      scope: root.scope,
      project: root.project,
      path: file,
      real_path: read.real_path,
      state: 'active',
      unlisted: true,
      profile: root.profile && stableId(root.profile),
      shadowed_by: null,
      digest: read.version.digest,
      changed_at: read.changed_at,
      listing_tokens: 0,
      problems: [],
    });
  }
  return commands;
}
