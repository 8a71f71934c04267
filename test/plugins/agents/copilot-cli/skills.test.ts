import { expect, test } from 'vitest';
import { copilotSkills } from '../../../../plugins/agents/copilot-cli/skills.js';
import { skillDisk } from '../../../support/skill-files.js';

const statesOn = (disk, project = 'app') => disk.states(copilotSkills(disk.host()), project);

test('of skills with one name the first wins, and the kind of folder counts before how near it is', async () => {
  const disk = skillDisk();
  disk.put('app/.git/HEAD', '');
  const roots = ['app/sub/.github', 'app/.github', 'app/sub/.agents', 'app/.claude', 'home/.copilot', 'home/.agents'];
  const expected = {};
  // The user's first folder is shadowed only in this project, so its skill is active.
  for (const [at, root] of roots.entries()) {
    expected[`${root}/skills/group/s${at}`] = at === 0 || at === 4 ? 'active' : 'shadowed';
    expected[`${root}/skills/group/s${at + 1}`] = 'active';
  }
  const unsearched = ['home/.claude/skills/a', 'app/.github/skills/group/s2/inner', 'app/.github/skills/.hidden'];
  for (const folder of [...Object.keys(expected), ...unsearched]) disk.skill(folder);
  expect(await statesOn(disk, 'app/sub')).toEqual(expected);
});

test('settings add folders and plugins, whose skills keep their own names, and switch skills off', async () => {
  const disk = skillDisk();
  disk.put('home/.copilot/settings.json', {
    skillDirectories: [disk.at('extra')],
    disabledSkills: ['off'],
    enabledPlugins: { 'shed@local': true, 'barn@remote': false },
    extraKnownMarketplaces: { local: { source: { source: 'directory', path: disk.at('market') } } },
  });
  const installedPlugins = [{ name: 'barn', marketplace: 'remote', cache_path: disk.at('barn'), enabled: true }];
  disk.put('home/.copilot/config.json', `// Managed.\n${JSON.stringify({ installedPlugins })}`);
  disk.put('market/.github/plugin/marketplace.json', { name: 'local', plugins: [{ name: 'shed', source: './shed' }] });
  disk.put('market/shed/plugin.json', { name: 'shed', skills: ['lib/'] });
  for (const folder of ['extra/off', 'market/shed/lib/label', 'barn/skills/hay']) disk.skill(folder);
  disk.skill('extra/typed', 'disable-model-invocation: true\n');
  const found = Object.values(await disk.find(copilotSkills(disk.host()), 'app'));
  expect(Object.fromEntries(found.map(({ name, state }) => [name, state]))).toEqual({
    hay: 'disabled',
    label: 'active',
    off: 'disabled',
    typed: 'user_only',
  });
});

test("other agents' folders are Copilot's only once it has run", async () => {
  const disk = skillDisk();
  for (const kind of ['.github', '.agents', '.claude']) disk.skill(`app/${kind}/skills/in${kind.slice(1)}`);
  expect(await statesOn(disk)).toEqual({ 'app/.github/skills/ingithub': 'active' });
});
