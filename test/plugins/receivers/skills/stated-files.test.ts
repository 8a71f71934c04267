import fs from 'node:fs';
import { expect, test } from 'vitest';
import { EditedSkill, STEPS, entries } from '../../../support/edited-skill.js';
import { scannedRuns, withRuntime } from '../../../support/in-process.js';

const WATER = entries('run: make water, skill_line: 7');
const adherences = async ({ box }) => (await scannedRuns(box)).map((run) => run.adherence);
const statedLines = (run) => run.checks.filter(({ file }) => file !== 'SKILL.md').map(({ skill_line }) => skill_line);
const asked = (box, name, request = {}) =>
  withRuntime(box, async ({ ask }) => (await ask('scan', {}), ask(name, request)));

test.each([
  'garden/.claude/skills/beds/expectations.yaml',
  '.skill-runtime/expectations/beds.yaml',
  '.skill-runtime/expectations/Beds/expectations.YML',
  'garden/.sri/expectations/beds.yaml',
])('adding, editing and deleting %s judges past runs again, and makes no version', async (file) => {
  const skill = new EditedSkill().run('make dig', 'make mulch').run('make dig', 'make mulch', 'make water');
  const { box } = skill;
  const before = await scannedRuns(box);
  expect(before.map((run) => run.adherence)).toEqual(['followed', 'followed']);

  const path = box.write(file, `\ufeff${WATER.replaceAll('\n', '\r\n')}`);
  const after = await scannedRuns(box);
  expect(after.map((run) => run.adherence)).toEqual(['deviated', 'followed']);
  expect(after.map((run) => [run.id, run.version])).toEqual(before.map((run) => [run.id, run.version]));
  expect(statedLines(after[0])).toEqual([7]);
  const { versions } = await asked(box, 'skill_report', { name: 'beds' });
  expect(versions.map((each) => each.expectations.map(({ target }) => target))).toEqual([
    ['make dig', 'make mulch', 'make water'],
  ]);

  box.write(file, entries('never: { run: make water }'));
  expect(await adherences(skill)).toEqual(['followed', 'deviated']);
  fs.rmSync(path);
  expect(await adherences(skill)).toEqual(['followed', 'followed']);
  expect(await box.placesHolding('zqmarker')).toEqual([]);
});

test('an entry follows its line through edits, holds only for versions that have it, and goes stale', async () => {
  const skill = new EditedSkill().write(STEPS.slice(0, 2)).run('make dig', 'make mulch');
  const { box } = skill;
  await scannedRuns(box);
  skill.write(STEPS).run('make dig', 'make mulch');
  box.write('.skill-runtime/expectations/beds.yaml', WATER);
  expect(await adherences(skill)).toEqual(['followed', 'deviated']);

  skill.write(['Put on gloves.', ...STEPS.slice(0, 2), 'Always water it all well, at the end.']).run('make dig');
  expect((await scannedRuns(box)).map(statedLines)).toEqual([[], [7], [8]]);
  // Another entry is added, by the lines as they are now. The first keeps the line that it was written for.
  box.write('.skill-runtime/expectations/beds.yaml', `${WATER}  - { run: make gloves, skill_line: 5 }\n`);
  expect((await scannedRuns(box)).map(statedLines)).toEqual([[], [7], [8, 5]]);
  expect((await asked(box, 'skills'))[0].problems).toEqual([]);

  skill.write(['Put on gloves.', ...STEPS.slice(0, 2)]).run('make gloves', 'make dig', 'make mulch');
  expect((await scannedRuns(box)).at(-1)).toMatchObject({ adherence: 'followed' });
  expect((await asked(box, 'skills'))[0].problems).toMatchObject([
    { severity: 'warning', code: 'expectations_stale', line: 2, file: `${box.state}/expectations/beds.yaml` },
  ]);
});

test("a user's file survives a plugin's upgrade, and fits versions that only sessions hold", async () => {
  const skill = new EditedSkill('farm:beds');
  const { box } = skill;
  fs.rmSync(skill.dir, { recursive: true });
  const upgrade = (version, steps) => {
    skill.dir = `${box.home}/.claude/plugins/cache/town/farm/${version}/skills/beds`;
    skill.write(steps).run('make dig', 'make mulch');
    fs.rmSync(skill.dir, { recursive: true });
  };
  upgrade(1, STEPS);
  // A session's copy has no frontmatter.
  box.write('.skill-runtime/expectations/farm/beds.yaml', entries('run: make water, skill_line: 3'));
  expect((await scannedRuns(box)).map(statedLines)).toEqual([[3]]);
  upgrade(2, ['Put on gloves.', ...STEPS]);
  expect((await scannedRuns(box)).map(statedLines)).toEqual([[3], [4]]);
  expect(await adherences(skill)).toEqual(['deviated', 'deviated']);
});

test("a project's file holds only there, and has the last word", async () => {
  const skill = new EditedSkill();
  const { box } = skill;
  fs.rmSync(skill.dir, { recursive: true });
  skill.dir = `${box.home}/.claude/skills/beds`;
  skill.write(STEPS).run('make dig', 'make mulch').runIn(`${box.home}/orchard`, 'make dig', 'make mulch');
  box.write(`${skill.dir}/expectations.yaml`, WATER);
  box.write('garden/.sri/expectations/beds.yaml', 'ignore: [make water]\n');
  expect(await adherences(skill)).toEqual(['followed', 'deviated']);
  const { rows } = await asked(box, 'sql', { sql: 'select target from expectations order by all' });
  expect(JSON.stringify(rows)).toContain('make water');
});

test('a file with an error is named on the run, and its entries keep their lines once it is fixed', async () => {
  const skill = new EditedSkill().run('make dig', 'make mulch');
  const { box } = skill;
  const file = box.write('.skill-runtime/expectations/beds.yaml', WATER);
  await scannedRuns(box);
  skill.write(['Put on gloves.', ...STEPS]);
  box.write(file, `${WATER}  - { nevr: { run: git push } }\n`);
  const [run] = await scannedRuns(box);
  expect(run.expectation_errors).toMatchObject([{ file, line: 3 }]);
  expect(run.summary).toContain(`without ${file}`);
  expect(await box.sri('check')).toMatchObject({ code: 1, stdout: expect.stringContaining('beds.yaml:3: error') });
  box.write(file, WATER);
  expect((await scannedRuns(box)).map(statedLines)).toEqual([[7]]);
});

test("a user's file that names no skill is reported", async () => {
  const { box } = new EditedSkill().run();
  box.write('.skill-runtime/expectations/bedz.yaml', WATER);
  expect(JSON.stringify((await asked(box, 'scan')).skipped)).toMatch(/bedz\.yaml.*no skill/);
});

test('forgetting a project removes its file from the store', async () => {
  const { box } = new EditedSkill().run();
  box.write('garden/.sri/expectations/beds.yaml', entries('run: make zqwater'));
  await scannedRuns(box);
  expect(await box.placesHolding('zqwater')).not.toEqual([]);
  expect(await box.sri('forget', '--project', box.project, '--yes')).toMatchObject({ code: 0 });
  await scannedRuns(box);
  expect(await box.placesHolding('zqwater')).toEqual([]);
});
