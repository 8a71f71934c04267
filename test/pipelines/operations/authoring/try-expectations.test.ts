import fs from 'node:fs';
import { expect, test } from 'vitest';
import { EditedSkill, entries } from '../../../support/edited-skill.js';
import { scannedRuns } from '../../../support/in-process.js';

test('a dry run counts each entry, names the runs that would change, and changes nothing', async () => {
  const skill = new EditedSkill()
    .run('make dig', 'make mulch')
    .run('make dig', 'make mulch', 'make water')
    .run('make dig');
  const { box } = skill;
  box.write(`${skill.dir}/expectations.yaml`, entries('never: { run: make water }'));
  const before = await scannedRuns(box);
  const file = box.write(
    'try.yaml',
    entries('run: make water, skill_line: 7', 'run: make rest, skill_line: 7, strength: conditional'),
  );
  skill.run('make dig');

  const trial = await box.json('check', '--skill', 'beds', '--expectations', file);
  expect(trial.entries).toMatchObject([
    { line: 2, skill_line: 7, satisfied: 1, needs_review: 2, noisy: false, examples: { satisfied: [before[1].id] } },
    { line: 3, satisfied: 0, needs_review: 0, not_evaluable: 3 },
  ]);
  expect(trial.changed).toMatchObject([
    { id: before[1].id, from: 'deviated', to: 'followed' },
    { id: before[0].id, from: 'followed', to: 'deviated' },
  ]);
  expect((await box.json('runs')).reverse()).toEqual(before);

  // What it foretold is what saving the file gives.
  fs.copyFileSync(file, `${skill.dir}/expectations.yaml`);
  expect((await scannedRuns(box)).slice(0, 2).map((run) => run.adherence)).toEqual(['deviated', 'followed']);
});

test('a dry run of a file that has an error, or is not there, fails and says where', async () => {
  const { box } = new EditedSkill().run('make dig');
  await scannedRuns(box);
  box.write('garden/try.yaml', entries('run: make dig', 'nevr: { run: git push }'));
  const tried = (...args) => box.sri('check', '--expectations', ...args);
  expect(await tried('try.yaml', '--skill', 'beds')).toMatchObject({
    code: 1,
    stdout: expect.stringContaining('try.yaml:3: error'),
  });
  expect(await tried('gone.yaml', '--skill', 'beds')).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/gone\.yaml.*cannot be read/),
  });
  expect((await tried('try.yaml')).stderr).toContain('needs --skill');
});
