import fs from 'node:fs';
import { setTimeout as sleep } from 'node:timers/promises';
import { type Mock, beforeEach, expect, test, vi } from 'vitest';
import { claudeCodeSkills } from '../../../../plugins/agents/claude-code/skills/finder.js';
import { codexSkills } from '../../../../plugins/agents/codex/skills.js';
import { skillsReceiver } from '../../../../plugins/receivers/skills/index.js';
import { skillDisk } from '../../../support/skill-files.js';

let disk: ReturnType<typeof skillDisk>;
let read: Mock;
beforeEach(() => {
  read = vi.fn((work) => work({ all: async () => [] }));
  disk = skillDisk();
  disk.put('here/.git/HEAD', '');
  process.chdir(disk.at('here'));
});

/** Scans with the real finders, and gives what the receiver handed over and reported. */
async function scan(config = {}, signal = new AbortController().signal) {
  const host = disk.host();
  const catalogs = {};
  const skipped = [];
  const intake = {
    adapters: [
      { formats: [] },
      { formats: [], agent: { name: 'claude-code', skills: claudeCodeSkills(host, disk.at('etc')) } },
      { formats: [], agent: { name: 'codex', skills: codexSkills(host, disk.at('etc')) } },
    ],
    projects: async (agent) => [disk.at(`${agent}-project`)],
    catalog: async (agent, skills, versions) => {
      catalogs[agent] = {
        skills: skills.map(({ name, state }) => `${name} ${state}`).sort(),
        versions: versions.map(({ name }) => name).sort(),
      };
    },
  };
  const receiver = await skillsReceiver.create(skillsReceiver.config.parse(config), {
    host,
    paths: { config: disk.at(), state: disk.at('state') },
    clock: Date.now,
    store: { read },
  });
  await receiver.scan(intake, { signal, cwd: process.cwd(), skipped: (file, reason) => skipped.push([file, reason]) });
  return { catalogs, skipped };
}

test("it searches each agent's projects, the configured ones and the current folder", async () => {
  disk.skill('codex-project/.agents/skills/a');
  disk.skill('codex-project/.claude/skills/unseen');
  disk.skill('extra/.claude/skills/b');
  disk.skill('here/.claude/skills/c');
  expect(await scan({ projects: ['./extra'] })).toEqual({
    skipped: [],
    catalogs: {
      'claude-code': { skills: ['b active', 'c active'], versions: ['b', 'c'] },
      codex: { skills: ['a active'], versions: ['a'] },
    },
  });
});

test.skipIf(process.getuid?.() === 0)('what cannot be read is reported, and the rest goes on', async () => {
  for (const name of ['a', 'closed', 'locked']) disk.skill(`home/.claude/skills/${name}`);
  const [closed, locked] = [disk.at('home/.claude/skills/closed'), disk.at('home/.claude/skills/locked')];
  fs.chmodSync(closed, 0);
  fs.chmodSync(`${locked}/SKILL.md`, 0);
  const { catalogs, skipped } = await scan().finally(() => fs.chmodSync(closed, 0o700));
  expect(catalogs['claude-code'].skills).toEqual(['a active', 'locked invalid']);
  expect(skipped).toEqual([closed, locked].map((folder) => [folder, 'permission denied']));
});

test('broken settings are reported once, without their text', async () => {
  disk.skill('home/.agents/skills/a');
  disk.put('home/.claude/settings.json', '{"key": hunter2');
  disk.put('home/.codex/config.toml', 'a = 1\nkey = hunter2');
  const { catalogs, skipped } = await scan();
  expect(catalogs.codex.skills).toEqual(['a active']);
  expect(skipped).toEqual([
    [disk.at('home/.claude/settings.json'), expect.stringContaining('not valid JSON')],
    [disk.at('home/.codex/config.toml'), expect.stringContaining('not valid TOML at line 2')],
  ]);
  expect(String(skipped)).not.toContain('hunter2');
});

test('a scan that is stopped records no partial list', async () => {
  disk.skill('home/.claude/skills/a');
  expect((await scan({}, AbortSignal.abort())).catalogs).toEqual({});
});

test('stored extractions are asked for once by a scan that reads skills, not by one that finds them unchanged, and may fail', async () => {
  for (const name of ['a', 'b']) disk.skill(`home/.claude/skills/${name}`);
  // Files that were written a moment ago are not yet taken for unchanged.
  await sleep(150);
  const failing = vi.fn(async () => Promise.reject(new Error('the store failed')));
  read.mockImplementation((work) => work({ all: async (sql) => (sql.includes('skill_versions') ? failing() : []) }));
  const first = await scan();
  expect(first).toMatchObject({ skipped: [], catalogs: { 'claude-code': { versions: ['a', 'b'] } } });
  expect(failing).toHaveBeenCalledTimes(1);
  expect(await scan()).toEqual(first);
  expect(failing).toHaveBeenCalledTimes(1);
});
