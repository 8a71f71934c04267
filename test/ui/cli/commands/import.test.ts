import { text } from 'node:stream/consumers';
import { expect, test } from 'vitest';
import { Sandbox } from '../../../support/sandbox.js';
import { serve } from '../../../support/service.js';
import { asLines, recordsAs } from '../../../support/vendors.js';

test('import, imports and profiles work while the service runs', async () => {
  const box = new Sandbox();
  await serve(box);
  const content = asLines(recordsAs('langsmith'));
  const piped = box.spawn('import', '-');
  piped.stdin.end(`${content}oops\n`);
  const [said, warned] = await Promise.all([text(piped.stdout), text(piped.stderr)]);
  expect(await piped.exited).toBe(0);
  expect(said).toContain('As langsmith@2, they hold 1 skill run: watering-plan.');
  expect(warned).toContain('stdin:9: not valid JSON');

  box.write('garden/runs.jsonl', content);
  box.write('garden/mine.yaml', 'name: mine\nextends: langsmith@1\n');
  const [past, listed, shown, tried, wrong] = await Promise.all([
    box.sri('imports'),
    box.json('profiles', 'list'),
    box.sri('profiles', 'show', 'weave'),
    box.sri('profiles', 'test', 'mine.yaml', 'runs.jsonl', '--expect', 'pdf'),
    box.sri('import', '--profile', 'weave', 'runs.jsonl'),
  ]);
  expect(past.stdout).toMatch(/langsmith@2 +9 +1 .* stdin/);
  expect(listed.map(({ name }) => name)).toEqual(expect.arrayContaining(['otlp', 'atif', 'claude-code', 'codex']));
  expect(shown.stdout).toMatch(/^name: weave\nversion: 2/);
  expect(tried).toMatchObject({
    code: 1,
    stderr: expect.stringContaining('Expected runs of: pdf. Found: watering-plan.'),
  });
  expect(wrong).toMatchObject({ code: 1, stderr: expect.stringContaining('try --profile langsmith') });
  const [, id] = /imports undo (\w+)/.exec(said) ?? [];
  expect(await box.json('imports', 'undo', id)).toMatchObject({ id });
});
