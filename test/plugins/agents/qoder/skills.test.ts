import { expect, test } from 'vitest';
import { qoderSkills } from '../../../../plugins/agents/qoder/skills.js';
import { skillDisk } from '../../../support/skill-files.js';

const statesOn = (disk, env = {}) => disk.states(qoderSkills(disk.host(env)), 'app');

test('it has its own folders and the shared ones, and needs no frontmatter', async () => {
  const disk = skillDisk();
  const folders = ['home/.qoder/skills/a', 'home/.agents/skills/b', 'app/.agents/skills/c'];
  for (const folder of [...folders, 'app/.claude/skills/e']) disk.skill(folder);
  disk.put('app/.qoder/skills/d/SKILL.md', 'Greet the user.\n');
  expect(await statesOn(disk)).toEqual(
    Object.fromEntries([...folders, 'app/.qoder/skills/d'].map((folder) => [folder, 'active'])),
  );
});

test('the shared folders count only where Qoder has been run and does not switch them off', async () => {
  const disk = skillDisk();
  disk.skill('app/.agents/skills/c');
  expect(await statesOn(disk)).toEqual({});
  disk.put('moved/settings.json', {});
  const env = { QODER_CONFIG_DIR: disk.at('moved') };
  expect(await statesOn(disk, env)).toEqual({ 'app/.agents/skills/c': 'active' });
  disk.put('app/.qoder/settings.local.json', { skills: { loadFromAgentsDirectory: false } });
  expect(await statesOn(disk, env)).toEqual({});
});
