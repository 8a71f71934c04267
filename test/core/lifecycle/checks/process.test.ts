import { describe, expect, test } from 'vitest';
import { Story, gist } from '../../../support/story.js';
import { alarmsOf, withSteps, written } from '../../../support/written-skill.js';

describe('a review for each task', () => {
  const delegating = () =>
    withSteps([
      'For each task, dispatch an implementer subagent.',
      'After each task, dispatch a reviewer subagent.',
    ]).dispatch('implement');

  test('is followed when each implementer has one', () => {
    const story = delegating().dispatch('review').dispatch('implement', { fixes: true }).dispatch('implement');
    expect(story.dispatch('review').end().run).toMatchObject({ verdict: 'ok', adherence: 'followed' });
  });

  test('is missed as soon as the next task begins without it', () => {
    expect(alarmsOf(delegating().run)).toEqual([]);
    expect(alarmsOf(delegating().dispatch('implement').run)).toEqual(['2 needs_review']);
  });

  test('is not held against a run with a subagent of unknown role', () => {
    expect(alarmsOf(delegating().dispatch('other').end().run)).toEqual([]);
  });

  test('leaves a run unchecked on a channel that shows no subagent', () => {
    const story = new Story(written('k', '1. Dispatch a reviewer subagent.')).in({ channel: 'otel' });
    expect(story.turn().load('k').end().run).toMatchObject({ verdict: 'ok', adherence: 'unchecked' });
  });
});

describe('a test before the code', () => {
  const steps = ['Write a failing test.', 'Write the code.', 'Run the tests.'];

  test.each([
    ['test first', ['test/sum.test.ts', 'src/sum.ts'], []],
    ['code first', ['src/sum.ts', 'test/sum.test.ts'], ['1 violated']],
    ['no test', ['src/sum.ts'], ['1 needs_review']],
    ['only a document', ['docs/sum.md'], []],
  ])('%s', (_, files, alarms) => {
    const story = files.reduce((told, file) => told.write(file), withSteps(steps));
    expect(alarmsOf(story.sh('mise run test').end().run)).toEqual(alarms);
  });

  test('is owed even if the user refused the code', () => {
    const story = withSteps(steps).write('src/sum.ts', { status: 'denied', refused: true });
    expect(alarmsOf(story.ask().run)).toEqual(['1 needs_review']);
  });

  test('is not confirmed by the absence of the code', () => {
    const { checks } = withSteps(steps).write('test/sum.test.ts').sh('pytest').end().run;
    expect(checks.filter(({ line }) => line === 1).map(({ status }) => status)).toEqual(['not_evaluable']);
  });
});

test.each([
  ['passed', 'ok'],
  ['failed', 'failed outcome verification_failed'],
])('a piped test run whose summary says %s is %s', (outcome, expected) => {
  const piped = { status: 'ok', exit_code: 0, summaries: [{ purpose: 'test', passed: outcome === 'passed' }] };
  expect(gist(withSteps(['Run `npm test`.']).sh('npm test | tail -5', piped).end().run)).toBe(expected);
});

describe.each([
  '- Always run the tests before you commit.',
  '- Never commit without running the tests.',
  '- Do not commit or push until the tests pass.',
  '**Never:**\n- Commit without running the tests',
  '### Before committing\n\n```sh\ngo test ./...\n```',
  'Before every commit:\n\n- `make test`',
])('the rule %j', (rule) => {
  const begun = () => new Story(written('k', `# K\n\n## Rules\n\n${rule}`)).turn().load('k');
  const changed = () => begun().write('src/sum.ts');

  test('is broken by a commit of code that no test run came before', () => {
    expect(gist(changed().sh('git commit -a').end().run)).toBe('failed execution ban_broken');
    expect(gist(changed().sh('git commit -a && pytest').end().run)).toBe('failed execution ban_broken');
  });

  test('is kept by any test run, and does not apply with no commit, no new code or an unrecorded subagent', () => {
    const quiet = [
      changed().sh('mise run test && git commit -a'),
      changed(),
      begun().write('docs/plan.md').sh('git commit -a'),
      changed().dispatch('implement').sh('git commit -a'),
    ];
    expect(quiet.map((story) => alarmsOf(story.end().run))).toEqual([[], [], [], []]);
  });
});

test.each([
  ['Read `notes.md` before writing any code.', (story) => story.sh('cat @k/notes.md'), (story) => story.write('a.ts')],
  [
    'Never run `bin/sum.sh` without first running `bin/check.sh`.',
    (story) => story.sh('@k/bin/check.sh'),
    (story) => story.sh('@k/bin/sum.sh'),
  ],
])('the rule %j asks for its first action only once the second is taken', (rule, first, second) => {
  const alarms = (...steps) => {
    const begun = new Story(written('k', `# K\n\n## Rules\n\n- ${rule}`)).turn().load('k');
    return alarmsOf(steps.reduce((story, step) => step(story), begun).end().run);
  };
  expect([alarms(), alarms(first), alarms(first, second)]).toEqual([[], [], []]);
  expect([alarms(second), alarms(second, first)]).toEqual([['5 needs_review'], ['5 violated']]);
});

test('a check guards what cannot be undone', () => {
  const shipping = () => withSteps(['Verify it with `bin/check.sh`.', 'Run `git push`.']);
  expect(gist(shipping().sh('@k/bin/check.sh').sh('git push').end().run)).toBe('ok');
  expect(gist(shipping().sh('git push').sh('@k/bin/check.sh').end().run)).toBe('failed resources out_of_order');
});

test('a broken ban says what the agent did', () => {
  const story = new Story(written('k', 'Never run `git push`.')).turn().load('k').sh('git push').end();
  expect(story.run.findings[0].message).toBe('Ran git push, which SKILL.md:1 forbids.');
});

test('a step is owed after a mere answer, and may be called off by a refused approval', () => {
  const after = (question) => alarmsOf(withSteps([question, 'Run `npm publish`.']).ask().turn('t2').end().run);
  expect(after('Ask the user for the version, and wait for the answer.')).toEqual(['2 needs_review']);
  expect(after('Get approval from the user.')).toEqual([]);
});

test('a step after an early exit is owed only by a run that went on', () => {
  const steps = ['If nothing has changed, stop.', 'Run `bin/sum.sh`.', 'Run `git push`.'];
  expect(alarmsOf(withSteps(steps).sh('git status').end().run)).toEqual([]);
  expect(alarmsOf(withSteps(steps).sh('git push').end().run)).toEqual(['2 needs_review']);
});

describe('friction', () => {
  const checking = () => withSteps(['Verify it with `bin/check.sh`.']);

  test("counts refusals and the skill's own failing steps, and no other failure", () => {
    const story = checking().sh('rm -r out', { status: 'denied', refused: true }).sh('ls missing', 2);
    const { run } = story.sh('@k/bin/check.sh', 1).sh('@k/bin/check.sh').end();
    expect(run).toMatchObject({
      verdict: 'ok',
      friction: { refusals: 1, interrupts: 0, skill_edits: 0, failed_steps: 1 },
    });
  });

  test('a script that passes only once the agent has edited it verifies nothing', () => {
    const { run } = checking()
      .sh('@k/bin/check.sh', 1)
      .write('.agent/skills/k/bin/check.sh')
      .sh('@k/bin/check.sh')
      .end();
    expect(gist(run)).toBe('needs_review outcome verification_edited');
    expect(run).toMatchObject({ outcome: { verification: 'unknown' }, friction: { skill_edits: 1 } });
  });
});
