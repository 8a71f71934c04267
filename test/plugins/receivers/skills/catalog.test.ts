// What a scan records of folders that only a run names, of worktrees, and of several config folders.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../../../support/sandbox.js';
import { skillText } from '../../../support/skill-files.js';
import { Transcript } from '../../../support/transcript.js';

const BODY = 'Greet the user.\n';

function draft(box: Sandbox, folder: string): string {
  box.write(`${folder}/SKILL.md`, skillText('prune'));
  box.write(`${folder}/expectations.yaml`, 'expectations:\n  - run: git status\n');
  box.write(`${folder}/notes.txt`, 'Notes.');
  return `${box.home}/${folder}`;
}

const session = (cwd: string, dir: string, id = 's1') =>
  String(new Transcript(id, { cwd }, Date.now()).user('Prune.').load(dir, BODY).sh('ls').say());

const configure = (box: Sandbox, part: string, redactors = '') =>
  box.write(
    '.skill-runtime/sri.config.yaml',
    `version: 1\nreceivers: { sessions: {}, skills: {} }\n${part}\npipelines:\n  own: { receivers: [sessions, skills], redactors: [${redactors}], engine: lifecycle }\n`,
  );

const catalog = async (box: Sandbox) =>
  (await box.json('sql', `select name || ' ' || state as s from skills where agent = 'claude-code' order by 1`)).map(
    ({ s }) => s,
  );

const targets = async (box: Sandbox) =>
  (await box.json('sql', 'select target from checks')).map(({ target }) => target);

test('a folder that only a run names gives its expectations, also once it is gone, and is not listed', async () => {
  const box = new Sandbox();
  const dir = draft(box, 'drafts/kit/skills/prune');
  box.write('.claude/skills/prune/SKILL.md', `${skillText('prune')}Be brief.\n`);
  box.write('.claude/projects/p/s1.jsonl', session(box.project, dir));
  for (const _ of ['on disk', 'gone']) {
    await box.json('scan');
    expect(await targets(box)).toEqual(['git status']);
    expect(await catalog(box)).toEqual(['prune active']);
    fs.rmSync(dir, { recursive: true, force: true });
  }
});

test('a folder is not read for an imported session, nor through a link into an excluded folder', async () => {
  const box = new Sandbox();
  const file = box.write('mail/s1.jsonl', session(box.project, draft(box, 'drafts/prune')));
  fs.symlinkSync(draft(box, 'private/prune'), `${box.project}/prune`);
  box.write('.claude/projects/p/s2.jsonl', session(box.project, `${box.project}/prune`, 's2'));
  configure(box, "redactors: { exclude: { projects: ['~/private'] } }", 'exclude');
  await box.json('import', file);
  await box.json('scan');
  expect(await box.json('runs')).toHaveLength(2);
  expect(await box.placesHolding('notes.txt')).toEqual([]);
});

test("a session in a worktree brings in the main checkout's skills", async () => {
  const box = new Sandbox();
  box.write('main/.git/worktrees/w/commondir', '../..\n');
  box.write('w/.git', `gitdir: ${box.home}/main/.git/worktrees/w\n`);
  box.write('.claude/projects/p/s1.jsonl', session(`${box.home}/w`, draft(box, 'main/.claude/skills/prune')));
  await box.json('scan');
  expect(await catalog(box)).toEqual(['prune active']);
});

test("a scan of one config folder keeps another's skills, and several are read at once", async () => {
  const box = new Sandbox();
  for (const folder of ['.claude/skills/own', '.claude/skills/prune', 'work/skills/prune']) draft(box, folder);
  box.write('work/projects/p/s1.jsonl', session(box.project, `${box.home}/work/skills/prune`));
  box.write('third/projects/p/s2.jsonl', session(box.project, draft(box, 'third/skills/prune'), 's2'));
  await box.json('scan');
  box.env.CLAUDE_CONFIG_DIR = `${box.home}/work`;
  await box.json('scan');
  expect(await catalog(box)).toEqual(['own active', 'prune active', 'prune active']);

  fs.rmSync(`${box.home}/.claude/skills/own`, { recursive: true });
  configure(box, 'adapters: { claude-code: { folders: [~/third] } }');
  await box.json('scan');
  expect(await catalog(box)).toEqual(['own removed', 'prune active', 'prune active', 'prune active']);
  expect(await box.json('runs')).toHaveLength(2);
});

test('a command file is known to its runs, but is not listed and gives way to a skill of its name', async () => {
  const box = new Sandbox();
  for (const name of ['beds/water', 'prune']) {
    box.write(`garden/.claude/commands/${name}.md`, '---\ndescription: Water.\n---\n1. You must run `git status`.\n');
  }
  box.write('.claude/skills/prune/SKILL.md', skillText('prune'));
  const rows = new Transcript('s1', { cwd: box.project }, Date.now());
  for (const skill of ['beds:water', 'prune'])
    rows.user('Go.').tool('Skill', { skill }, `Launching skill: ${skill}`).say();
  box.write('.claude/projects/p/s1.jsonl', String(rows));
  await box.json('scan');
  expect(await box.json('sql', 'select target, line from checks')).toEqual([{ target: 'git status', line: 4 }]);
  expect(await catalog(box)).toEqual(['prune active']);
});
