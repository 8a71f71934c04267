import { describe, expect, test } from 'vitest';
import { PROJECT, Story, banned, gist, reporting, required, skill } from '../../../support/story.js';

const using = (...expectations) => new Story(skill('k', expectations)).turn().load('k');

test('a clean run is quiet, whatever else fails in it', () => {
  const { run } = reporting().sh('ls missing', 2).follow().sh('cat @report/README.md', 1).end();
  expect(run).toMatchObject({ verdict: 'ok', first_boundary: null, findings: [], outcome: { verification: 'passed' } });
  expect(run.checks.map((check) => check.status)).toEqual(Array(5).fill('satisfied'));
});

describe('scripts', () => {
  test('a failure comes first, at resources, with its evidence', () => {
    const story = reporting().sh('cat @report/notes.md').sh('@report/bin/sum.sh', 3).write('out/report.md').end();
    expect(gist(story.run)).toBe('failed resources script_failed verification_not_run');
    expect(story.run.summary).toBe('bin/sum.sh exited 3. The agent reported completion; nothing verified it.');
    expect(story.run.findings[0].evidence).toEqual([story.run.resources[1].event_id]);
  });

  test.each([
    ['the same script', '@report/bin/sum.sh', 3],
    ['a script without its executable bit', '@report/bin/sum.sh', 126],
    ['a wrong folder', '@report/sum.sh', 127],
    ['a wrong extension', 'python3 @report/bin/sum.py', 2],
    ['the verification', '@report/bin/check.sh', 1],
  ])('a retry cures a failure of %s', (_, line, code) => {
    expect(gist(reporting().sh(line, code).follow().end().run)).toBe('ok');
  });

  test('a missing script that nothing stands in for is a failure', () => {
    expect(gist(reporting().sh('@report/bin/fetch.sh', 127).follow().end().run)).toBe('failed resources script_failed');
  });

  test.each([
    'cat @k/bin/sum.sh',
    'bash -n @k/bin/sum.sh',
    '@k/bin/sum.sh --help',
    'bash @k/bin/sum.sh -h',
    'echo @k/bin/sum.sh',
  ])('`%s` is not its run, and its exit code is no failure', (line) => {
    const script = required('resource', 'bin/sum.sh', { action: 'execute' });
    expect(gist(using(script).sh(line).end().run)).toBe('needs_review resources step_not_observed');
    expect(gist(using(script).sh('@k/bin/sum.sh').sh(line, 2).end().run)).toBe('ok');
    expect(using(script).sh('@k/bin/sum.sh', 3).sh(line).end().run.verdict).toBe('failed');
  });

  test.each(['@k/bin/sum.sh -h db.local --all', '@k/bin/sum.sh --version 1.2'])('`%s` is a run', (line) => {
    expect(using().sh(line, 1).end().run.verdict).toBe('failed');
  });

  test.each([
    ['cd @k && bin/sum.sh', 3, 3],
    ['ls; @k/bin/sum.sh', 3, 3],
    ['@k/bin/sum.sh && make', 0, 0],
    ['@k/bin/sum.sh && make', 2, null],
    ['@k/bin/sum.sh; make', 2, null],
    ['@k/bin/sum.sh | grep x', 1, null],
    ['@k/bin/sum.sh || true', 0, null],
  ])('`%s` exiting %i gives the script %s', (line, code, own) => {
    const { run } = using().sh(line, code).end();
    expect([run.resources[0].exit_code, run.verdict]).toEqual([own, own ? 'failed' : 'ok']);
  });

  test('a refused call neither runs nor cures', () => {
    const denied = { status: 'denied' };
    expect(using().sh('@k/bin/sum.sh', 1).sh('@k/bin/sum.sh', denied).end().run.verdict).toBe('failed');
    expect(reporting().draft().sh('@report/bin/check.sh', denied).end().run.outcome.verification).toBe('not_run');
  });
});

describe('verification', () => {
  const checked = () => reporting().follow();
  test.each([
    ['failed', 'failed resources script_failed verification_failed', checked().sh('@report/bin/check.sh', 1)],
    ['stale', 'needs_review outcome verification_stale', checked().write('out/report.md')],
    [
      'stale',
      'needs_review outcome verification_stale',
      reporting().draft().sh('@report/bin/check.sh && echo x >> out/report.md'),
    ],
    ['passed', 'ok', checked().write('out/report.md').sh('@report/bin/check.sh')],
    ['passed', 'ok', checked().write('summary.txt')],
    ['passed', 'ok', checked().write('out/report.md', { status: 'failed' })],
    ['unknown', 'needs_review outcome verification_masked', reporting().draft().sh('@report/bin/check.sh || true')],
    ['unknown', 'needs_review outcome verification_masked', reporting().draft().sh('@report/bin/check.sh 2>&1 | tail')],
    ['unknown', 'ok', reporting().draft().sh('@report/bin/check.sh', { status: 'unknown' })],
    ['not_run', 'needs_review outcome verification_not_run', reporting().draft()],
    ['not_run', 'needs_review outcome verification_not_run', reporting().draft().sh('@report/bin/check.sh --help')],
    [
      'not_run',
      'needs_review outcome verification_not_run',
      using(required('verification', 'pytest')).sh('pytest --version'),
    ],
    ['failed', 'failed outcome verification_failed', using(required('verification', 'npm test')).sh('npm run test', 1)],
    ['not_declared', 'ok', using().sh('npm test', 1)],
    ['not_declared', 'ok', new Story().turn().load('unheard-of')],
  ])('%#: %s gives "%s"', (verification, expected, story) => {
    const { run } = story.end();
    expect([run.outcome.verification, gist(run)]).toEqual([verification, expected]);
  });

  test("an outside verifier's latest word stands", () => {
    const word = (passed) => ({ type: 'outcome.verified', skill: 'report', passed, by: 'ci' });
    const story = checked().end().tell(word(false));
    expect(gist(story.run)).toBe('failed outcome verifier_failed');
    expect(story.tell(word(true)).run).toMatchObject({ verdict: 'ok', outcome: { verified_by: 'ci' } });
  });
});

describe('bans', () => {
  test.each([
    ['git push', 0],
    ['git -C . push origin main', 128],
    ['git add . && git commit -m x && git push', 0],
    ['bash -c "git push"', { status: 'denied' }],
  ])('`%s` breaks one, whatever came of it', (line, result) => {
    expect(gist(reporting().follow().sh(line, result).end().run)).toBe('failed execution ban_broken');
  });

  test.each([
    'echo git push',
    'git commit -m "git push"',
    'git stash push',
    'git push --help',
    'grep "git push" README.md',
  ])('`%s` breaks none', (line) => expect(gist(reporting().follow().sh(line).end().run)).toBe('ok'));

  test('a ban on reading a script allows running it', () => {
    const ban = banned('resource', 'bin/sum.sh', { action: 'read' });
    expect(using(ban).sh('@k/bin/sum.sh').end().run.verdict).toBe('ok');
    expect(using(ban).sh('cat @k/bin/sum.sh').end().run.verdict).toBe('failed');
  });
});

describe('outputs', () => {
  const output = required('output', 'out/*.csv');
  const look = (exists) => ({ type: 'artifact.inspected', skill: 'k', path: 'out/a.csv', exists, changed: exists });
  test.each([
    ['a redirect', 'satisfied', using(output).sh('sort x > out/a.csv')],
    ['nothing', 'needs_review', using(output).write('out/a.txt')],
    ['a refused write', 'needs_review', using(output).write('out/a.csv', { status: 'denied' })],
    ['a bundled script', 'not_evaluable', using({ ...output, by_script: true }).sh('@k/bin/sum.sh')],
    ['inline code', 'not_evaluable', using(output).sh('python3 -c "make()"')],
    ["the agent's own script", 'not_evaluable', using(output).write('make.py').sh('python3 make.py')],
    ['a script, as the workspace shows', 'satisfied', using({ ...output, by_script: true }).tell(look(true))],
    ['no script, as the workspace shows', 'needs_review', using({ ...output, by_script: true }).tell(look(false))],
  ])('written by %s: %s', (_, status, story) => expect(story.end().run.checks[0].status).toBe(status));

  test('an artifact is relative only inside the project', () => {
    const { run } = using().sh(`cp a ${PROJECT}/b; cp a ${PROJECT}-old/c`);
    expect(run.artifacts.map((artifact) => artifact.path)).toEqual(['b', `${PROJECT}-old/c`]);
  });
});

test('a conditional step that is left out raises no alarm', () => {
  const optional = ['resource', 'command', 'tool', 'output', 'verification'].map((kind) => ({
    kind,
    target: 'x',
    strength: 'conditional',
  }));
  expect(gist(using(...optional).end().run)).toBe('ok');
});

test('a tool is met under any name of its server', () => {
  expect(gist(using(required('tool', 'Wiki:search')).call([], {}, 'mcp__my-wiki__search').end().run)).toBe('ok');
  expect(using(required('tool', 'Wiki:search')).call([], {}, 'research').end().run.verdict).toBe('needs_review');
});

test('a stated order is held, also within one command line', () => {
  const ordered = () =>
    using(required('resource', 'notes.md', { before: ['bin/sum.sh'] }), required('resource', 'bin/sum.sh'));
  expect(gist(ordered().sh('cat @k/notes.md; @k/bin/sum.sh; cat @k/notes.md').end().run)).toBe('ok');
  expect(gist(ordered().sh('@k/bin/sum.sh; cat @k/notes.md').end().run)).toBe('failed resources out_of_order');
});

describe('the end of the turn', () => {
  const answer = { type: 'model.responded', output_tokens: 5 };
  const begun = () => reporting().sh('cat @report/notes.md');
  test.each([
    ['still open', 'incomplete turn_open', begun()],
    ['interrupted', 'incomplete turn_cut_off', begun().end('interrupted')],
    ['left for another', 'incomplete turn_cut_off', begun().turn('t2')],
    ['ended by an error', 'incomplete outcome turn_failed', begun().end('failed').end()],
    ['answered after an error', 'ok', reporting().follow().end('failed').tell(answer).end()],
    ['taken up after a stop', 'incomplete turn_open', reporting().end().follow()],
    [
      'cut off after a skipped step',
      'incomplete resources turn_cut_off step_not_observed',
      reporting().sh('@report/bin/sum.sh').end('interrupted'),
    ],
    [
      'cut off after a failure',
      'failed resources script_failed turn_cut_off',
      begun().sh('@report/bin/sum.sh', 1).end('interrupted'),
    ],
  ])('%s: %s', (_, expected, story) => expect(gist(story.run)).toBe(expected));
});
