import { describe, expect, test } from 'vitest';
import { missingFileHashes } from '../../../../core/shell/missing-files.js';
import { Story, gist, reporting, required, skill } from '../../../support/story.js';

const failing = (output, exit_code = 1) => ({ status: 'failed', exit_code, unreadable: missingFileHashes(output) });
const CHECK = 'cd build && @report/bin/check.sh';

describe.each([
  'bash: line 1: cd: build: No such file or directory',
  '/bin/bash: cd: build: Not a directory',
  "/bin/sh: 1: cd: can't cd to build",
  'zsh:cd:1: no such file or directory: build',
  'Exit code 1\n(eval):cd:1: no such file or directory: build',
])('after %j', (output) => {
  test('the script behind the cd did not run, and is not blamed', () => {
    const { run } = reporting().draft().sh(CHECK, failing(output)).end();
    expect(gist(run)).toBe('needs_review outcome verification_not_run');
    expect(run.summary).toContain('the cd before it failed');
    expect(run.resources.map(({ path }) => path)).not.toContain('bin/check.sh');
    expect(gist(reporting().follow().sh(CHECK, failing(output)).end().run)).toBe('ok');
  });
});

test.each([
  ['its own cd fails', CHECK, './bin/check.sh: line 3: cd: build: No such file or directory'],
  ['the cd was to another folder', CHECK, 'bash: line 1: cd: dist: No such file or directory'],
  ['a file has the name of the folder', CHECK, 'cat: build: No such file or directory'],
  ['it runs whatever came of the cd', CHECK.replace(' &&', ';'), 'bash: cd: build: No such file or directory'],
])('a script is still blamed when %s', (_, line, output) =>
  expect(reporting().draft().sh(line, failing(output)).end().run.outcome.verification).toBe('failed'),
);

test('nothing behind a failed cd is written, and a banned command there was still tried', () => {
  const stranded = failing('bash: cd: build: No such file or directory');
  const { run } = reporting().sh('cd build && echo x > a.md && git push', stranded).end();
  expect(run.artifacts).toEqual([]);
  expect(run.summary).toContain('forbids git push, and the agent tried to, but the cd before it failed');
});

test("under xargs a script's failure is known, and its exit code is not", () => {
  const used = (code) => reporting().sh('ls | xargs @report/bin/sum.sh', code).end().run.resources;
  expect(used(123)).toMatchObject([{ status: 'failed', exit_code: null }]);
  expect(used(0)).toMatchObject([{ status: 'ok', exit_code: 0 }]);
});

test('a verification in a chain that failed is not said to have run', () => {
  const { run } = reporting().draft().sh('make && @report/bin/check.sh', 2).end();
  expect(run.summary).toContain('is not known: its command line failed');
});

test('a quiet run says why it shows fewer steps than are required', () => {
  const { run } = reporting()
    .sh('cat @report/notes.md')
    .sh('@report/bin/sum.sh')
    .sh('node -e x')
    .sh('@report/bin/check.sh')
    .end();
  expect(run.summary).toContain('3 of 4 required steps observed; the evidence cannot show the other.');
});

test.each(['|| exit 1', '|| { echo bad; exit 9; }'])('a verification followed by %s still decides', (tail) => {
  const ended = (code) => reporting().draft().sh(`@report/bin/check.sh ${tail}`, code).end().run;
  expect(ended(0).verdict).toBe('ok');
  expect(ended(1).outcome.verification).toBe('failed');
  expect(ended(1).resources.at(-1)).toMatchObject({ status: 'failed', exit_code: null });
});

test.each([
  ['make test', 'make -n test', 'not_run'],
  ['pytest', 'pytest --collect-only -q', 'not_run'],
  ['cargo test', 'cargo test --no-run', 'not_run'],
  ['pytest', 'pytest -n 4', 'passed'],
])('%s, run as %s, is %s', (target, line, result) => {
  const story = new Story(skill('tests', [required('verification', target)])).turn().load('tests');
  expect(story.sh(line).end().run.outcome.verification).toBe(result);
});

test('a script that the skill does not have is called so', () => {
  const said = (script) => reporting().follow().sh(`@report/bin/${script}`, 127).end().run.summary;
  expect(said('gone.sh')).toContain('bin/gone.sh exited 127: the skill has no such file.');
  expect(said('sum.sh')).toContain('bin/sum.sh exited 127.');
});
