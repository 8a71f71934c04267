import { expect, test } from 'vitest';
import { piSkillInFolder, piSkills } from '../../../../plugins/agents/pi/skills.js';
import { skillDisk, skillText } from '../../../support/skill-files.js';

const statesOn = (disk, project = 'app') => disk.states(piSkills(disk.host()), project);

test('of skills with one name the first wins: .pi, the nearest .agents, then the two of the user', async () => {
  const disk = skillDisk();
  disk.put('app/.git/HEAD', '');
  const roots = ['app/sub/.pi', 'app/sub/.agents', 'app/.agents', 'home/.pi/agent', 'home/.agents'];
  for (const [at, root] of roots.entries()) {
    for (const name of [at - 1, at]) disk.skill(`${root}/skills/group/s${name + 1}`);
  }
  for (const unsearched of ['app/.pi/skills/a', 'app/sub/.claude/skills/b', `${roots[0]}/skills/group/s0/inner`])
    disk.skill(unsearched);
  // The user's first folder is shadowed only in this project, so its skill is active.
  const expected = roots.flatMap((root, at) => [
    [`${root}/skills/group/s${at}`, at === 0 || at === 3 ? 'active' : 'shadowed'],
    [`${root}/skills/group/s${at + 1}`, 'active'],
  ]);
  expect(await statesOn(disk, 'app/sub')).toEqual(Object.fromEntries(expected));
});

test('settings add folders and packages, and switch skills off', async () => {
  const disk = skillDisk();
  const packages = ['npm:@acme/tools@1.0.0', { source: 'git:example.com/acme/more@v1', skills: ['skills/kept'] }];
  disk.put('home/.pi/agent/settings.json', { skills: ['~/extra', '!old-*', '+skills/old-kept'], packages });
  disk.put('home/.pi/agent/npm/node_modules/@acme/tools/package.json', { pi: { skills: ['./lib'] } });
  const expected = {
    'home/extra/a': 'active',
    'home/.pi/agent/skills/old-one': 'disabled',
    'home/.pi/agent/skills/old-kept': 'active',
    'home/.pi/agent/npm/node_modules/@acme/tools/lib/b': 'active',
    'home/.pi/agent/git/example.com/acme/more/skills/kept': 'active',
    'home/.pi/agent/git/example.com/acme/more/skills/dropped': 'disabled',
  };
  for (const folder of Object.keys(expected)) disk.skill(folder);
  expect(await statesOn(disk)).toEqual(expected);
});

test("a project that pi does not trust has no skills, and .agents is pi's only once pi has run", async () => {
  const disk = skillDisk();
  disk.skill('app/.agents/skills/a');
  disk.skill('home/.agents/skills/b', 'disable-model-invocation: true\n');
  expect(await statesOn(disk)).toEqual({});
  disk.put('home/.pi/agent/trust.json', { [disk.at()]: false });
  disk.put('home/.pi/agent/skills/lone.md', skillText('lone'));
  expect(await statesOn(disk)).toEqual({ 'app/.agents/skills/a': 'disabled', 'home/.agents/skills/b': 'user_only' });
  disk.put('home/.pi/agent/trust.json', { [disk.at()]: false, [disk.at('app')]: true });
  expect(await statesOn(disk)).toMatchObject({ 'app/.agents/skills/a': 'active' });
});

test.each([
  ['/p/.pi/skills/a', 'a'],
  ['C:\\Users\\me\\.pi\\agent\\skills\\group\\a', 'a'],
  ['~/.pi/agent/npm/node_modules/tools/skills/a', 'a'],
  ['/p/.claude/skills/a', undefined],
  ['/p/skills/a', undefined],
])('a SKILL.md in %s is the skill %s', (folder, name) => expect(piSkillInFolder(folder)).toBe(name));
