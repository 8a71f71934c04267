import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { storeFile } from '../../../core/store/db/file-path.js';
import { EditedSkill, entries } from '../../support/edited-skill.js';

const WATER = entries('run: make water, skill_line: 7');
const keptFile = (box) => path.join(box.state, 'data/scratch/last-answer.json');
const config = (more) =>
  JSON.stringify({
    receivers: { sessions: {}, skills: {} },
    ...more,
    pipelines: {
      main: {
        receivers: ['sessions', 'skills'],
        redactors: Object.keys(more.redactors ?? {}),
        exporters: Object.keys(more.exporters ?? {}),
      },
    },
  });

async function answered(skill = new EditedSkill()) {
  const first = await skill.run('make dig', 'make mulch').box.sri();
  expect(first.stdout).toMatch(/^1 skill run: 1 ok/);
  expect(fs.existsSync(keptFile(skill.box))).toBe(true);
  return Object.assign(skill, { first });
}

test('a repeat with nothing changed gives the same answer, and does not open the store', async () => {
  const { box, first } = await answered();
  const { mtimeMs } = fs.statSync(storeFile(box.state));
  expect(await box.sri()).toEqual(first);
  expect(fs.statSync(storeFile(box.state)).mtimeMs).toBe(mtimeMs);
  expect(fs.readFileSync(keptFile(box), 'utf8')).not.toContain('zqmarker');
  expect(await box.json()).toMatchObject({ runs: 1, searched: expect.any(Array) });
});

test.each([
  ['a new session', (skill) => skill.run('make dig', 'make mulch'), /^2 skill runs/],
  ["the skill's expectations", ({ box, dir }) => box.write(`${dir}/expectations.yaml`, WATER), /1 needs review/],
  ["the user's expectations", ({ box }) => box.write('.skill-runtime/expectations/beds.yaml', WATER), /1 needs review/],
  [
    'a new config',
    ({ box }) =>
      box.write('.skill-runtime/sri.config.yaml', config({ redactors: { exclude: { projects: [box.project] } } })),
    /^No skill ran/,
  ],
  [
    'a variable that names a folder',
    ({ box }) => {
      const session = fs.readFileSync(path.join(box.home, '.claude/projects/p/s0.jsonl'), 'utf8');
      box.write('other/projects/p/s9.jsonl', session.replaceAll('s0', 's9'));
      box.env.CLAUDE_CONFIG_DIR = path.join(box.home, 'other');
    },
    /^2 skill runs/,
  ],
  ['another command', ({ box }) => box.json('forget', '--project', box.project, '--yes'), /^No skill ran/],
])('%s shows in the next answer', async (_, change, expected) => {
  const skill = await answered();
  await change(skill);
  expect((await skill.box.sri()).stdout).toMatch(expected);
});

test('the expectations of a skill that only a session names show in the next answer', async () => {
  const skill = new EditedSkill();
  fs.rmSync(skill.dir, { recursive: true });
  skill.dir = path.join(skill.box.home, 'elsewhere/beds');
  const { box, dir } = await answered(skill.write(['Run `make dig`.', 'Run `make mulch`.', 'Water it all well.']));
  box.write(`${dir}/expectations.yaml`, WATER);
  expect((await box.sri()).stdout).toMatch(/1 needs review/);
});

test.each([
  ['has expired', (kept) => JSON.stringify({ ...JSON.parse(kept), kept_at: Date.now() - 21 * 60_000 })],
  ['is cut short', (kept) => kept.slice(0, -9)],
])('an answer that %s is not shown', async (_, spoil) => {
  const { box, first } = await answered();
  const kept = fs.readFileSync(keptFile(box), 'utf8');
  fs.writeFileSync(keptFile(box), spoil(kept.replaceAll('"skill":"beds"', '"skill":"stale"')));
  expect(await box.sri()).toEqual(first);
});

test.each([
  ['a warning is due', (box) => box.write('.skill-runtime/expectations/nothing.yaml', WATER)],
  [
    'an exporter may have to try again',
    (box) => box.write('.skill-runtime/sri.config.yaml', config({ exporters: { jsonl: { path: 'runs.jsonl' } } })),
  ],
  [
    'a redactor hides a folder that is looked in',
    (box) => box.write('.skill-runtime/sri.config.yaml', config({ redactors: { patterns: { match: ['\\.codex'] } } })),
  ],
])('no answer is kept where %s', async (_, prepare) => {
  const { box } = new EditedSkill().run('make dig', 'make mulch');
  prepare(box);
  expect((await box.sri()).stdout).toMatch(/^1 skill run/);
  expect(fs.existsSync(keptFile(box))).toBe(false);
});
