import fs from 'node:fs';
import { expect, test } from 'vitest';
import { joinSkillRows } from '../../../ui/shared/skill-list.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { Transcript } from '../../support/transcript.js';

class Garden extends Sandbox {
  #sessions = 0;

  plant(folder, body = 'Do it.') {
    const name = folder.split('/').at(-1);
    this.write(`${folder}/SKILL.md`, `---\nname: ${name}\ndescription: Use to ${name}.\n---\n${body}\n`);
    return `${this.home}/${folder}`;
  }

  session(project, tell) {
    const id = `s${++this.#sessions}`;
    const begun = new Transcript(id, { cwd: `${this.home}/${project}` }, Date.now() + this.#sessions * 60_000);
    this.write(`.claude/projects/p/${id}.jsonl`, String(tell(begun.user('Go.')).say()));
  }

  scanned(look) {
    return withRuntime(this, async ({ ask }) => {
      await ask('scan', {});
      await look(ask);
    });
  }
}

const names = (rows) => rows.map(({ name, agent }) => `${name} ${agent}`);

test('an agent with no trace adds no row and no answer, unless it is named or alone finds the folder', async () => {
  const box = new Garden();
  box.plant('.claude/skills/sow');
  box.plant('.agents/skills/reap');
  await box.scanned(async (ask) => {
    expect(names(await ask('skills', {}))).toEqual(['reap codex', 'sow claude-code']);
    expect(names(await ask('skills', { unused: true }))).toEqual(['sow claude-code']);
    expect(names(await ask('why', { name: 'sow' }))).toEqual(['sow claude-code']);
    expect(names(await ask('skills', { agent: 'opencode' }))).toEqual(['reap opencode', 'sow opencode']);
  });
});

test('a folder that one agent used is one skill, and is unused for none', async () => {
  const box = new Garden();
  const real = box.plant('.agents/skills/sow');
  box.write('.codex/config.toml', '');
  box.plant('.claude/skills/idle');
  fs.symlinkSync(real, `${box.home}/.claude/skills/sow`);
  box.session('garden', (s) => s.load(`${box.home}/.claude/skills/sow`));
  await box.scanned(async (ask) => {
    const rows = await ask('skills', {});
    expect(names(rows)).toEqual(['idle claude-code', 'sow claude-code', 'sow codex']);
    expect(joinSkillRows(rows)).toMatchObject([{ name: 'idle' }, { name: 'sow', agents: ['claude-code'], runs: 1 }]);
    expect(await ask('skills', { unused: true, agent: 'codex' })).toEqual([]);
  });
});

test('a skill whose files are used without a load is not unused, but one that was only looked at is', async () => {
  const box = new Garden();
  const [sow, tools, notes, idle] = ['sow', 'tools', 'notes', 'idle'].map((name) =>
    box.plant(`.claude/skills/${name}`),
  );
  box.session('garden', (s) => s.sh(`sh ${tools}/scripts/dig.sh`).tool('Read', { file_path: `${idle}/SKILL.md` }));
  box.session('garden', (s) => s.load(sow).tool('Read', { file_path: `${notes}/SKILL.md` }));
  await box.scanned(async (ask) => expect(names(await ask('skills', { unused: true }))).toEqual(['idle claude-code']));
});

test("runs in worktrees, kept or deleted, are use of the main checkout's copy", async () => {
  const box = new Garden();
  const main = box.plant('garden/.claude/skills/sow');
  box.write('garden/.git/worktrees/east/commondir', '../..\n');
  box.write('garden/.git/worktrees/east/gitdir', `${box.home}/east/.git\n`);
  box.write('east/.git', `gitdir: ${box.project}/.git/worktrees/east\n`);
  const east = box.plant('east/.claude/skills/sow');
  box.session('garden', (s) => s);
  box.session('east', (s) => s.load(east));
  box.session('garden/.worktrees/gone', (s) => s.load(`${box.project}/.worktrees/gone/.claude/skills/sow`));
  await box.scanned(async (ask) => {
    expect(await ask('skills', {})).toMatchObject([{ path: main, runs: 2, worktree_paths: [east] }]);
    expect(await ask('skills', { unused: true })).toEqual([]);
    expect(await ask('why', { name: 'sow' })).toMatchObject([{ reason: 'fires', runs: 2 }]);
  });
});

test('a skill that only sessions hold is listed, with its versions, and a name that never loaded is not', async () => {
  const box = new Garden();
  box.session('garden', (s) => s.load('/gone/1/skills/sow', '1. Run `make beds`.'));
  box.session('garden', (s) => s.load('/gone/2/skills/sow', '1. Run `make rows`.'));
  box.session('garden', (s) => s.tool('Skill', { skill: 'ghost' }, 'Unknown skill: ghost', true));
  await box.scanned(async (ask) => {
    expect(await ask('skills', {})).toMatchObject([{ name: 'sow', state: 'runs_only', runs: 2 }]);
    const { versions, main_version } = await ask('skill_report', { name: 'sow' });
    expect(versions).toMatchObject([{ digest: main_version, previous: versions[1].digest }, { previous: null }]);
    expect(await ask('why', { name: 'sow' })).toMatchObject([{ reason: 'fires' }]);
  });
});

test('copies that share a name are no edits of each other, and the one that runs comes first', async () => {
  const box = new Garden();
  const [old, used] = ['shed', 'garden'].map((at) => box.plant(`${at}/.claude/skills/sow`, `1. Run \`make ${at}\`.`));
  box.plant('attic/.claude/skills/sow', '1. Run `make attic`.');
  box.session('attic', (s) => s);
  box.session('shed', (s) => s.load(old, '1. Run `make shed`.').sh('make shed'));
  box.session('garden', (s) => s.load(used, '1. Run `make garden`.').sh('ls'));
  await box.scanned(async (ask) => {
    const { versions, main_version } = await ask('skill_report', { name: 'sow' });
    expect(versions.map(({ changes }) => changes)).toEqual([null, null, null]);
    expect(versions[0]).toMatchObject({ digest: main_version, path: used });
    expect((await ask('compare_groups', { skill: 'sow' })).contrasts).toEqual([]);
    expect(await ask('attention', {})).toMatchObject([{ since_version: null }]);
    expect(joinSkillRows(await ask('skills', {}))).toHaveLength(3);
  });
});
