import fs from 'node:fs';
import { expect, test } from 'vitest';
import { Sandbox } from '../../../support/sandbox.js';
import { Transcript } from '../../../support/transcript.js';

test('an expectations.yaml with an error fails the check of its own skill, and is named', async () => {
  const box = new Sandbox();
  for (const name of ['broken', 'sound']) {
    const folder = `${box.project}/.claude/skills/${name}`;
    box.write(`${folder}/SKILL.md`, `---\nname: ${name}\ndescription: Tidies.\n---\nBe tidy.\n`);
    const session = new Transcript(name, { cwd: box.project }, Date.now()).user('Go.').load(folder, 'Be tidy.\n').say();
    box.write(`.claude/projects/garden/${name}.jsonl`, String(session));
  }
  box.write('garden/.claude/skills/broken/expectations.yaml', 'expectations: [\n');
  const junit = `${box.home}/report.xml`;
  expect(await box.sri('check', '--junit', junit)).toMatchObject({
    code: 1,
    stdout: expect.stringMatching(/broken\/expectations\.yaml:\d+: error/),
  });
  expect(fs.readFileSync(junit, 'utf8')).toMatch(/expectations\.yaml[^]*<failure/);
  expect(await box.json('check', '--skill', 'sound')).toMatchObject({ passed: true, expectation_errors: [] });
});
