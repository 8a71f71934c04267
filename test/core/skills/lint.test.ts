import path from 'node:path';
import { beforeEach, expect, test } from 'vitest';
import { accessOf } from '../../../core/skills/access.js';
import { lintTree } from '../../../core/skills/lint.js';
import { claudeCodeSkills } from '../../../plugins/agents/claude-code/skills/finder.js';
import { codexSkills } from '../../../plugins/agents/codex/skills.js';
import { skillDisk, skillText } from '../../support/skill-files.js';

let disk: ReturnType<typeof skillDisk>;
beforeEach(() => void (disk = skillDisk()));

async function lint() {
  const finders = [claudeCodeSkills(disk.host(), disk.at('etc')), codexSkills(disk.host(), disk.at('etc'))];
  const skills = await lintTree(disk.at('repo'), finders, (folder) => expect.unreachable(folder));
  return Object.fromEntries(
    skills.map((skill) => [
      path.relative(disk.at('repo'), skill.path),
      skill.problems.map(({ severity, code, agents = [] }) => [severity, code, ...agents].join(' ')),
    ]),
  );
}

test("an agent's rule is an error in its own folders and in no agent's, and a warning in another's", async () => {
  for (const folder of ['.agents/skills', '.claude/skills', 'drafts', 'app/.claude/skills']) {
    disk.put(`repo/${folder}/x/SKILL.md`, `\ufeff${skillText('x')}`);
  }
  expect(await lint()).toEqual({
    '.agents/skills/x': ['error byte_order_mark codex'],
    '.claude/skills/x': ['warning byte_order_mark codex'],
    'app/.claude/skills/x': ['warning byte_order_mark codex'],
    'drafts/x': ['error byte_order_mark codex'],
  });
});

test('a tree is walked once, through links but not into dependencies', async () => {
  disk.skill('repo/skills/a');
  disk.skill('repo/node_modules/kit/skills/b');
  disk.skill('elsewhere/c');
  disk.link('repo/.claude/skills/a', 'repo/skills/a');
  disk.link('repo/.agents/skills/c/SKILL.md', 'elsewhere/c/SKILL.md');
  disk.link('repo/.claude/skills/gone', 'none');
  disk.link('repo/build', 'none');
  disk.link('repo/skills/back', 'repo');
  expect(await lint()).toEqual({
    '.agents/skills/c': ['error linked_file codex'],
    '.claude/skills/gone': ['error broken_link'],
    'skills/a': [],
  });
});

test('shell and browser use is told from allowed tools and instructions, but not from bans', () => {
  const access = (allowed_tools, ...expectations) => accessOf({ allowed_tools, expectations });
  expect(access([], { kind: 'command', target: 'the project', category: 'inspect' })).toEqual([]);
  const script = { kind: 'resource', target: 'scripts/a.sh', strength: 'conditional', action: 'execute' };
  expect(access(['Read', 'Bash(git:*)', 'mcp__playwright__click'], script)).toEqual([
    { kind: 'shell', through: ['Bash(git:*)', 'scripts/a.sh'] },
    { kind: 'browser', through: ['mcp__playwright__click'] },
  ]);
  const ban = { kind: 'command', target: 'git push', strength: 'prohibited' };
  expect(access(['Nutshell'], ban, { ...script, target: 'browser.md', action: 'read' })).toEqual([]);
});

test('manifests and the shape of skills folders are checked, and other folders may nest as they like', async () => {
  const skills = ['./one/SKILL.md', './gone', './../out', './skills/group/listed'];
  disk.put('repo/kit/.claude-plugin/plugin.json', { name: 'kit', skills });
  disk.put('repo/comma/.claude-plugin/plugin.json', '{\n"name": "comma",\n}');
  const plugins = [
    { name: 'all', source: './', skills: ['./skills/group/picked'] },
    { name: 'lost', source: './lost' },
  ];
  disk.put('repo/.claude-plugin/marketplace.json', { plugins });
  const fine = ['kit/one', 'kit/skills/group/listed', 'skills/group/picked', '.agents/skills/group/x'];
  for (const folder of [...fine, 'kit/skills/group/x', '.claude/skills/group/x']) disk.skill(`repo/${folder}`);
  disk.put('repo/.claude/skills/loose.md', skillText('loose'));
  expect(await lint()).toEqual({
    ...Object.fromEntries(fine.map((folder) => [folder, []])),
    '': ['error manifest_entry_missing claude-code'],
    kit: ['file', 'missing', 'outside'].map((code) => `error manifest_entry_${code} claude-code`),
    comma: ['error manifest_invalid claude-code'],
    'kit/skills/group/x': ['error too_deep claude-code'],
    '.claude/skills/group/x': ['error too_deep claude-code'],
    '.claude/skills/loose.md': ['error loose_file claude-code'],
  });
});
