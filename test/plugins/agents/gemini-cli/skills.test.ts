import { expect, test } from 'vitest';
import { geminiSkills } from '../../../../plugins/agents/gemini-cli/skills.js';
import { skillDisk } from '../../../support/skill-files.js';

const statesOn = (disk, project = 'app') => disk.states(geminiSkills(disk.host()), project);

test('of skills with one name the first wins: .agents before .gemini, the project before the user, extensions last', async () => {
  const disk = skillDisk();
  disk.put('home/.gemini/extensions/x/gemini-extension.json', { name: 'x' });
  const roots = ['app/.agents', 'app/.gemini', 'home/.agents', 'home/.gemini', 'home/.gemini/extensions/x'];
  const expected = {};
  // The user's first folder is shadowed only in this project, so its skill is active.
  for (const [at, root] of roots.entries()) {
    expected[`${root}/skills/s${at}`] = at === 0 || at === 2 ? 'active' : 'shadowed';
    expected[`${root}/skills/s${at + 1}`] = 'active';
  }
  expected['app/.gemini/skills/group/deep'] = 'invalid';
  for (const folder of Object.keys(expected)) disk.skill(folder);
  expect(await statesOn(disk)).toEqual(expected);
  expect(Object.keys(await statesOn(disk, 'app/sub')).filter((folder) => folder.startsWith('app'))).toEqual([]);
});

test('settings, a disabled extension and a refusal of trust switch skills off', async () => {
  const disk = skillDisk();
  disk.put('home/.gemini/settings.json', '{ // Mine.\n "skills": { "disabled": ["OFF"] } }');
  disk.put('home/.gemini/trustedFolders.json', { [disk.at('app')]: 'DO_NOT_TRUST' });
  disk.put('home/.gemini/extensions/x/.gemini-extension-install.json', { type: 'link', source: disk.at('linked') });
  disk.put('home/.gemini/extensions/extension-enablement.json', { x: { overrides: [`!${disk.at()}/*`] } });
  disk.put('linked/gemini-extension.json', { name: 'x' });
  const folders = ['home/.gemini/skills/off', 'app/.gemini/skills/a', 'linked/skills/b'];
  for (const folder of folders) disk.skill(folder);
  expect(await statesOn(disk)).toEqual(Object.fromEntries(folders.map((folder) => [folder, 'disabled'])));
});

test('a skill that is meant for the user alone is offered to the model, with a warning', async () => {
  const disk = skillDisk();
  disk.skill('app/.gemini/skills/a', 'disable-model-invocation: true\n');
  disk.skill('app/.agents/skills/not-until-it-has-run');
  expect(Object.values(await disk.find(geminiSkills(disk.host()), 'app'))).toMatchObject([
    { state: 'active', problems: [{ code: 'key_ignored', line: 4 }] },
  ]);
});
