import fs from 'node:fs';
import { expect, test } from 'vitest';
import { EditedSkill, STEPS, entries } from '../../../support/edited-skill.js';
import { scannedRuns, withRuntime } from '../../../support/in-process.js';

const linesOf = ({ box }, request = {}) =>
  withRuntime(box, async ({ ask }) => (await ask('scan', {}), ask('skill_lines', { name: 'beds', ...request })));

test('each step has its record, and the runs that did not follow it', async () => {
  const skill = new EditedSkill().write([
    ...STEPS.slice(0, 2),
    'If it is dry, run `make water`.',
    'Never run `git push`.',
    'Tidy up.',
  ]);
  skill.run('make dig', 'make mulch').run('make dig').run('make dig', 'git push');
  skill.box.write(
    `${skill.dir}/expectations.yaml`,
    entries('run: make tidy, only_if: { run: make prune }, skill_line: 9'),
  );
  const runs = await scannedRuns(skill.box);
  const { lines, fixes, cost, text_source } = await skill.box.json('skills', 'show', 'beds', '--lines');
  expect(lines.map(({ line, followed, of, state }) => [line, followed, of, state])).toEqual([
    [5, 3, 3, 'checked'],
    [6, 1, 3, 'checked'],
    [7, 0, 0, 'optional'],
    [8, 2, 3, 'checked'],
    [9, 0, 0, 'never_due'],
  ]);
  expect(lines[1].missed_by.map(({ id }) => id)).toEqual([runs[2].id, runs[1].id]);
  expect([text_source, lines[1].text]).toEqual(['disk', `2. ${STEPS[1]}`]);
  expect(fixes.map(({ line, runs: count }) => [line, count])).toEqual([
    [6, 2],
    [8, 1],
  ]);
  expect(cost).toMatchObject({ input_tokens: runs[0].tokens.input, cached_tokens: 0 });
  const { stdout } = await skill.box.sri('skills', 'show', 'beds', '--lines');
  expect(stdout).toMatch(/\? followed in 1 of 3 runs +6 │ +2\. Run `make mulch`/);
  expect(stdout).toContain(runs[1].id.slice(0, 10));
  expect(await skill.box.placesHolding('zqmarker')).toEqual([]);
});

test('a script that fails is worth fixing although a retry cured it', async () => {
  const skill = new EditedSkill().write(['Run `scripts/dig.sh`.']);
  const script = `sh ${skill.box.write(`${skill.dir}/scripts/dig.sh`, 'true')}`;
  const { fixes } = await linesOf(skill.run(`${script}!`, script).run(script));
  expect(fixes).toMatchObject([{ kind: 'failing_command', line: 5, runs: 1, of: 2 }]);
});

test('an edit stands beside the change in the rate, with the old text read from a session', async () => {
  const skill = new EditedSkill();
  for (let run = 0; run < 5; run++) skill.run('make dig');
  const { version: first } = await linesOf(skill);
  skill.write(['Put on gloves.', STEPS[0], 'You must always run `make mulch` next.', STEPS[2]]);
  for (let run = 0; run < 5; run++) skill.run('make dig', 'make mulch');
  const { edit, lines } = await linesOf(skill);
  expect(edit).toMatchObject({ from: first, runs: 5 });
  expect(edit.rows).toContainEqual(expect.objectContaining({ change: 'removed', line: 6, text: `2. ${STEPS[1]}` }));
  expect(edit.rows.filter(({ trend }) => trend === 'higher')).toMatchObject([
    { change: 'added', line: 7, before: { followed: 0, of: 5 }, after: { followed: 5, of: 5 } },
  ]);
  // Only a line that is as it was has a record in other versions.
  expect(lines.map(({ other_versions }) => other_versions.of)).toEqual([5, 0]);

  const old = await linesOf(skill, { version: first.slice(0, 8) });
  expect([old.text_source, old.lines[1].text]).toEqual(['session', `2. ${STEPS[1]}`]);
  fs.rmSync(`${skill.box.home}/.claude/projects`, { recursive: true });
  expect(await linesOf(skill, { version: first })).toMatchObject({ text: null, lines: [{ of: 5 }, { of: 5 }] });
  expect((await linesOf(skill)).edit.rows).toContainEqual(expect.objectContaining({ line: 6, text: null }));
});

test('secrets and control characters in the text are not shown, and its lines keep their numbers', async () => {
  const key = '-----BEGIN PRIVATE KEY-----\nMIIEvQIBADANBgkqhkiG9w0BAQEFAASC\n-----END PRIVATE KEY-----';
  const skill = new EditedSkill().write([`Use\n${key}`, 'Set API_TOKEN=hunter2hunter2 \u001b[31m.', STEPS[0]]).run();
  const { text, lines } = await linesOf(skill);
  expect(text).not.toMatch(/MIIEvQ|hunter2/);
  expect(lines.at(-1).text).toContain('make dig');
  expect((await skill.box.sri('skills', 'show', 'beds', '--lines')).stdout).not.toContain('\u001b');
});
