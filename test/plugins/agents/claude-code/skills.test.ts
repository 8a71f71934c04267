import { beforeEach, expect, test } from 'vitest';
import { claudeCodeSkills } from '../../../../plugins/agents/claude-code/skills/finder.js';
import { FLAWED_SKILLS, skillDisk, skillText } from '../../../support/skill-files.js';

const USER = 'home/.claude/skills';
const REPO = 'home/repo/.claude/skills';
let disk: ReturnType<typeof skillDisk>;
const finder = (env = {}) => claudeCodeSkills(disk.host(env), disk.at('etc'));
const find = (...projects: string[]) => disk.find(finder(), ...projects);
const states = async (...projects: string[]) =>
  Object.fromEntries(Object.values(await find(...projects)).map(({ name, state }) => [name, state]));

beforeEach(() => {
  disk = skillDisk();
  disk.put('home/repo/.git/HEAD', '');
});

test('skills are found one folder deep, up to the repository root, and named after their folders', async () => {
  disk.put(`${REPO}/a/SKILL.md`, skillText('alias'));
  for (const folder of [`${USER}/b`, `${REPO}/group/deep`, 'home/repo/.agents/skills/c']) disk.skill(folder);
  const found = await find('home/repo/app', 'home/repo', 'home/gone');
  expect(Object.keys(found)).toEqual([`${USER}/b`, `${REPO}/a`, `${REPO}/group/deep`]);
  expect(found[`${REPO}/a`]).toMatchObject({ name: 'a', scope: 'project', project: disk.at('home/repo') });
  expect(found[`${USER}/b`]).toMatchObject({ scope: 'user', project: null, listing_tokens: 4, problems: [] });
});

test('outside a repository it searches upwards, and the home folder is never a project', async () => {
  for (const folder of [`${USER}/a`, 'home/notes/.claude/skills/b', '.claude/skills/c']) disk.skill(folder);
  const found = Object.values(await find('home', 'home/notes/old'));
  expect(found.map(({ name, scope }) => `${name} ${scope}`)).toEqual(['a user', 'b project']);
});

test('CLAUDE_CONFIG_DIR replaces the user folder', async () => {
  disk.skill(`${USER}/a`);
  disk.skill('work/skills/b');
  const moved = finder({ CLAUDE_CONFIG_DIR: disk.at('work') });
  expect(Object.keys(await disk.find(moved))).toEqual(['work/skills/b']);
  expect(moved.roots([])).toContain(disk.at('work/skills'));
});

test('admin beats user, which beats project', async () => {
  for (const folder of ['etc/.claude/skills/a', `${USER}/a`, `${USER}/b`, `${REPO}/b`]) disk.skill(folder);
  expect(await find('home/repo')).toMatchObject({
    'etc/.claude/skills/a': { scope: 'admin', state: 'active' },
    [`${USER}/a`]: { state: 'shadowed', shadowed_by: disk.at('etc/.claude/skills/a') },
    [`${USER}/b`]: { state: 'active', problems: [] },
    [`${REPO}/b`]: { state: 'shadowed', shadowed_by: disk.at(`${USER}/b`), listing_tokens: 0 },
  });
});

test('a nearer skill shadows the root one only if no session starts at the root', async () => {
  for (const folder of [`${REPO}/a`, 'home/repo/app/.claude/skills/a', 'home/other/.claude/skills/a'])
    disk.skill(folder);
  expect((await find('home/repo/app'))[`${REPO}/a`]?.state).toBe('shadowed');
  expect(await find('home/repo/app', 'home/repo', 'home/other')).toMatchObject({
    [`${REPO}/a`]: { state: 'active', shadowed_by: null, problems: [{ code: 'shadowed' }] },
    'home/repo/app/.claude/skills/a': { state: 'active' },
    'home/other/.claude/skills/a': { state: 'active', problems: [] },
  });
});

test('linked folders and files load once, and broken links are invalid', async () => {
  disk.skill('src/a');
  disk.skill('src/b');
  disk.link(`${USER}/a`, 'src/a');
  disk.link(`${REPO}/a`, 'src/a');
  disk.link(`${USER}/b/SKILL.md`, 'src/b/SKILL.md');
  disk.link(`${USER}/gone`, 'none');
  disk.link(`${USER}/loop`, `${USER}/loop`);
  disk.put('src/notes.md', 'Notes.');
  disk.link(`${USER}/notes.md`, 'src/notes.md');
  const found = await find('home/repo');
  const broken = { state: 'invalid', digest: null, problems: [{ code: 'broken_link', agents: ['claude-code'] }] };
  expect(Object.keys(found)).toHaveLength(4);
  expect(found).toMatchObject({
    [`${USER}/a`]: { state: 'active', real_path: disk.at('src/a') },
    [`${USER}/b`]: { state: 'active' },
    [`${USER}/gone`]: broken,
    [`${USER}/loop`]: broken,
  });
});

test.each(FLAWED_SKILLS)('a skill with $code is invalid only if its frontmatter is lost', async ({ text, claude }) => {
  disk.put(`${USER}/x/SKILL.md`, text);
  const skill = (await find())[`${USER}/x`]!;
  expect(skill).toMatchObject({ name: 'x', state: claude ? 'active' : 'invalid' });
  expect(skill.problems.some(({ code }) => code === 'frontmatter_ignored')).toBe(!claude);
});

test('a skill in the wrong shape is invalid, and notes, bundled files and linked skills are not', async () => {
  for (const folder of ['group/deep', 'group/linked', 'kit', 'kit/parts/inner']) disk.skill(`${USER}/${folder}`);
  disk.link(`${USER}/linked`, `${USER}/group/linked`);
  for (const file of ['loose.md', 'plural/SKILLS.md', 'text/SKILL.md.txt', 'index/README.md'])
    disk.put(`${USER}/${file}`, skillText('any'));
  disk.put(`${USER}/SKILL.md`, skillText('bare'));
  for (const file of ['README.md', 'shared/terms.md', 'packed.skill', 'kit.zip'])
    disk.put(`${USER}/${file}`, '# Notes');
  const found = Object.values(await find());
  const causes = found.map(({ name, state, problems }) => [name, state === 'invalid' ? problems[0]?.code : state]);
  expect(Object.fromEntries(causes)).toEqual({
    kit: 'active',
    linked: 'active',
    deep: 'too_deep',
    loose: 'loose_file',
    bare: 'loose_file',
    packed: 'loose_file',
    plural: 'file_misnamed',
    text: 'file_misnamed',
    index: 'file_misnamed',
  });
  expect(found.filter(({ name }) => name === 'linked')).toHaveLength(1);
});

test('a skill with broken frontmatter still takes its name from another', async () => {
  disk.skill(`${USER}/a`, 'license: "Open\n');
  disk.skill(`${REPO}/a`, 'background: true\ndisallowed-tools: Bash\n');
  expect(await find('home/repo')).toMatchObject({
    [`${USER}/a`]: { state: 'invalid' },
    [`${REPO}/a`]: { state: 'shadowed', problems: [{ code: 'shadowed' }] },
  });
});

test('its own keys and settings decide who may invoke a skill', async () => {
  disk.skill(`${USER}/barred`, 'disable-model-invocation: yes\n');
  disk.skill(`${USER}/unread`, 'disable-model-invocation: true\nlicense: "Open\n');
  for (const name of ['off', 'typed', 'local']) disk.skill(`${REPO}/${name}`);
  disk.put('home/.claude/settings.json', { skillOverrides: { off: 'off', typed: 'user-invocable-only' } });
  disk.put('home/repo/.claude/settings.local.json', `\ufeff{"skillOverrides": {"local": "off"}}`);
  expect(await states('home/repo/app')).toEqual({
    barred: 'user_only',
    unread: 'invalid',
    off: 'disabled',
    typed: 'user_only',
    local: 'disabled',
  });
  expect((await find())[`${USER}/barred`]).toMatchObject({ listing_tokens: 0, problems: [] });
});

test('a listing entry is cut, and a skill for certain paths has none', async () => {
  disk.skill(`${USER}/long`, `when_to_use: ${'w'.repeat(4000)}\n`);
  disk.skill(`${USER}/typed`, 'paths: "*.ts"\n');
  expect(await find()).toMatchObject({
    [`${USER}/long`]: { listing_tokens: 387, problems: [{ code: 'listing_cut' }] },
    [`${USER}/typed`]: { state: 'active', listing_tokens: 0 },
  });
});

function install(plugins: Record<string, object>) {
  const entries = Object.entries(plugins).map(([name, more]) => [
    `${name}@m`,
    [{ scope: 'user', installPath: disk.at(`cache/${name}/1.0.0`), ...more }],
  ]);
  disk.put('home/.claude/plugins/installed_plugins.json', { version: 2, plugins: Object.fromEntries(entries) });
}

test('plugins give the skills that their manifests and marketplace entries name', async () => {
  const picks = { entryDeclarations: { skills: ['./skills/picked'], relativeSource: './' } };
  install({ kit: {}, single: {}, loose: picks, off: {}, unlisted: {}, ours: { projectPath: disk.at('home/repo') } });
  const enabledPlugins = { 'kit@m': true, 'single@m': true, 'loose@m': true, 'off@m': false };
  disk.put('home/.claude/settings.json', { enabledPlugins });
  disk.put('home/repo/.claude/settings.json', { enabledPlugins: { 'ours@m': true } });
  disk.put('cache/kit/1.0.0/.claude-plugin/plugin.json', { name: 'kit', skills: ['./extra/', './one'] });
  for (const folder of ['skills/a', 'extra/b', 'one']) disk.skill(`cache/kit/1.0.0/${folder}`);
  disk.put('cache/single/1.0.0/.claude-plugin/plugin.json', { name: 'single' });
  disk.put('cache/single/1.0.0/SKILL.md', skillText('solo'));
  for (const name of ['picked', 'unpicked']) disk.skill(`cache/loose/1.0.0/skills/${name}`);
  for (const name of ['off', 'unlisted', 'ours']) disk.skill(`cache/${name}/1.0.0/skills/a`);
  expect(await states('home/repo')).toEqual({
    'kit:a': 'active',
    'kit:b': 'active',
    'kit:one': 'active',
    'single:solo': 'active',
    'loose:picked': 'active',
    'off:a': 'disabled',
    'unlisted:a': 'disabled',
    'ours:a': 'active',
  });
  expect((await find('home/repo'))['cache/ours/1.0.0/skills/a']?.project).toBe(disk.at('home/repo'));
});

test('a plugin in a skills folder is loaded under the name in its manifest, unless that is faulty', async () => {
  const manifests = {
    folder: { name: 'kit', skills: ['./more/b/SKILL.md', './skills/group/listed'] },
    off: { name: 'off' },
    comma: '{"name": "comma",}',
    dotless: { name: 'dotless', skills: 'more' },
  };
  for (const [folder, manifest] of Object.entries(manifests)) {
    disk.put(`${USER}/${folder}/.claude-plugin/plugin.json`, manifest);
    disk.skill(`${USER}/${folder}/skills/a`);
  }
  for (const inside of ['', '/more/b', '/skills/group/listed', '/skills/group/deep'])
    disk.skill(`${USER}/folder${inside}`);
  disk.skill('home/.claude/skill/singular');
  disk.put('home/.claude/settings.json', { enabledPlugins: { 'off@skills-dir': false } });
  expect(await states()).toEqual({
    folder: 'active',
    'kit:a': 'active',
    'kit:listed': 'active',
    'kit:b': 'invalid',
    'kit:deep': 'invalid',
    'off:a': 'disabled',
    'comma:a': 'invalid',
    'dotless:a': 'invalid',
    singular: 'invalid',
  });
  expect((await find())[`${USER}/comma/skills/a`]?.problems).toMatchObject([
    { code: 'manifest_invalid', file: '../../.claude-plugin/plugin.json' },
  ]);
});

test("a package's skills are found from above, and a name that is taken gets the package's path", async () => {
  disk.skill(`${REPO}/a`);
  disk.put('home/repo/.gitignore', 'out/\n/pkg/tmp-*\n');
  disk.put('home/repo/clone/.git', '');
  for (const name of ['a', 'b']) disk.skill(`home/repo/pkg/ui/.claude/skills/${name}`);
  for (const folder of ['pkg/out', 'pkg/tmp-1', 'node_modules/x', 'clone'])
    disk.skill(`home/repo/${folder}/.claude/skills/c`);
  expect(await states('home/repo')).toEqual({ a: 'active', 'pkg/ui:a': 'active', b: 'active' });
  expect((await find('home/repo', 'home/repo/pkg'))['home/repo/pkg/ui/.claude/skills/b']).toMatchObject({
    project: disk.at('home/repo'),
    listing_tokens: 0,
  });
});

test('CLAUDE_CODE_PLUGIN_CACHE_DIR moves the list of installed plugins', async () => {
  disk.put('moved/installed_plugins.json', { plugins: { 'kit@m': [{ installPath: disk.at('moved/cache/kit') }] } });
  disk.skill('moved/cache/kit/skills/a');
  const moved = finder({ CLAUDE_CODE_PLUGIN_CACHE_DIR: disk.at('moved') });
  expect(Object.keys(await disk.find(moved))).toEqual(['moved/cache/kit/skills/a']);
});

test('a plugin of a local marketplace is found there, not in the cache', async () => {
  install({ kit: { entryDeclarations: { relativeSource: './plugins/kit' } } });
  disk.skill('cache/kit/1.0.0/skills/a');
  disk.skill('market/plugins/kit/skills/a');
  const know = (source: string) =>
    disk.put('home/.claude/plugins/known_marketplaces.json', {
      m: { source: { source }, installLocation: disk.at('market') },
    });
  know('directory');
  expect(Object.keys(await find())).toEqual(['market/plugins/kit/skills/a']);
  know('github');
  expect(Object.keys(await find())).toEqual(['cache/kit/1.0.0/skills/a']);
});
