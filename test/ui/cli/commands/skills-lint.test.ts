import { afterEach, beforeEach, expect, test, vi } from 'vitest';
import { inspectSkill, lintSkills } from '../../../../ui/cli/commands/skills/lint.js';
import { skillDisk, skillText } from '../../../support/skill-files.js';

let disk: ReturnType<typeof skillDisk>;
beforeEach(() => {
  disk = skillDisk();
  process.chdir(disk.at());
  disk.put('skills/good/SKILL.md', `${skillText('good')}\n1. Run \`scripts/make.sh\`.\n`);
  disk.put('skills/good/scripts/make.sh', 'true');
  disk.put('skills/bad/SKILL.md', '---\nname: bad\ndescription: Do this: then that\n---\nGreet the user.\n');
});
afterEach(() => void (process.exitCode = undefined));

async function printed(command: () => Promise<void>) {
  const write = vi.spyOn(process.stdout, 'write').mockReturnValue(true);
  try {
    await command();
    return write.mock.calls.map(([text]) => text).join('');
  } finally {
    write.mockRestore();
  }
}

test('inspect shows expectations with their lines, and shell use', async () => {
  const text = await printed(() => inspectSkill('skills/good/SKILL.md', {}));
  expect(text).toMatch(/SKILL\.md:7.*required.*resource.*scripts\/make\.sh/);
  expect(text).toContain('Asks for shell use: scripts/make.sh.');
});

test('inspect words the operators of a stated entry, however narrow the terminal', async () => {
  const entry = 'dispatch: {any: reviewer}, for_each: {dispatch: {any: implementer}}, only_if: {write: {any: source}}';
  disk.put('skills/good/expectations.yaml', `expectations:\n  - {${entry}, skill_line: 7}\n`);
  const name = 'dispatch a reviewer each time you dispatch an implementer';
  expect(await printed(() => inspectSkill('skills/good', {}))).toMatch(
    new RegExp(`expectations.yaml:2 .*${name}\n +only if you write source code\n +stands for SKILL.md:7\n`),
  );
  const { expectations } = JSON.parse(await printed(() => inspectSkill('skills/good', { json: true })));
  expect(expectations.at(-1)).toMatchObject({ kind: 'subagent', name, skill_line: 7 });
});

test('lint fails on a skill_line past the end of SKILL.md', async () => {
  disk.put('skills/good/expectations.yaml', 'expectations:\n  - ask: user\n    skill_line: 8\n');
  expect(await printed(() => lintSkills('skills/good', {}))).toMatch(/expectations.yaml:3: error: .* ends at line 7/);
  expect(process.exitCode).toBe(1);
});

test('lint prints the schema, and checks nothing', async () => {
  expect(JSON.parse(await printed(() => lintSkills(undefined, { schema: true }))).title).toBe('expectations.yaml');
  expect(process.exitCode).toBeUndefined();
});

test('inspect gives problems as JSON, and does not fail on them', async () => {
  const result = JSON.parse(await printed(() => inspectSkill('skills/bad', { json: true })));
  expect(result).toMatchObject({ name: 'bad', expectations: [], problems: [{ code: 'yaml_unquoted', line: 3 }] });
  expect(process.exitCode).toBeUndefined();
});

test('lint fails on an error, and not on a warning', async () => {
  disk.skill('other/odd', 'version: 2\n');
  expect(await printed(() => lintSkills('other', {}))).toContain('1 skill, 0 errors, 1 warning.');
  expect(process.exitCode).toBeUndefined();
  const text = await printed(() => lintSkills(undefined, {}));
  expect(text).toContain('skills/bad/SKILL.md:3: ');
  expect(text).toContain('3 skills, 1 error, 1 warning.');
  expect(process.exitCode).toBe(1);
});

test("a skill's text cannot drive the terminal", async () => {
  disk.put('evil/SKILL.md', '---\nname: "a\\e[2J"\ndescription: "b\\e[2J"\n"c\\e[2J": d\n---\nGreet the user.\n');
  expect(await printed(() => inspectSkill('evil', {}))).not.toContain('\u001b[2J');
});

test('a wrong path is explained', async () => {
  await expect(inspectSkill('none', {})).rejects.toThrow('Cannot read none: no such file or folder.');
  await expect(inspectSkill('skills', {})).rejects.toThrow('There is no SKILL.md in skills.');
  await expect(lintSkills('skills/good/scripts/make.sh', {})).rejects.toThrow('neither a folder nor a SKILL.md');
  await expect(lintSkills('skills/good/scripts', {})).rejects.toThrow('There is no SKILL.md in or under');
});
