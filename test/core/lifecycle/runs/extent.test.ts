import { describe, expect, test } from 'vitest';
import { gist } from '../../../support/story.js';
import { withSteps, written } from '../../../support/written-skill.js';

const MINUTE = 60_000;
const PLAN = ['Ask the user which beds to plant.', 'Write the plan to `plans/<bed>.md`.', 'Run `bin/sum.sh`.'];
const finish = (story) => story.write('plans/herbs.md').sh('@k/bin/sum.sh');

describe('a run over several turns', () => {
  test('is incomplete, and raises no alarm, while its question is open', () => {
    expect(gist(withSteps(PLAN).ask().run)).toBe('incomplete awaiting_answer');
  });

  test('goes on through any number of answers, under the same id, with its waiting apart', () => {
    const story = withSteps(PLAN).ask();
    const { id } = story.run;
    const { run } = finish(story.wait(MINUTE).turn('t2').ask().wait(MINUTE).turn('t3')).end();
    expect(run).toMatchObject({ id, verdict: 'ok', adherence: 'followed', turns: 3 });
    expect(run.artifacts.map(({ path }) => path)).toEqual(['plans/herbs.md']);
    expect(run.waiting_ms).toBe(2 * MINUTE + 2);
    expect(run.working_ms! + run.waiting_ms!).toBe(run.duration_ms);
  });

  test('stays finished after a closing question', () => {
    const story = finish(withSteps(PLAN).ask().turn('t2')).ask();
    expect(gist(story.run)).toBe('ok');
    expect(story.turn('t3').write('src/app.ts').end().run).toMatchObject({ turns: 2, verdict: 'ok' });
  });

  test('goes on after an interruption that the user resumes', () => {
    const story = withSteps(PLAN.slice(1)).write('plans/herbs.md').end('interrupted');
    const { run } = story
      .wait(300 * MINUTE)
      .turn('t2')
      .sh('@k/bin/sum.sh')
      .end();
    expect(run).toMatchObject({ verdict: 'ok', turns: 2, friction: { interrupts: 1 } });
  });

  test.each([
    ['other work', (story) => story.turn('t2').write('src/app.ts').end().turn('t3')],
    ['a long pause', (story) => story.wait(300 * MINUTE).turn('t2')],
  ])('is not drawn past %s by an unmet step', (_, between) => {
    const story = withSteps(['Run `bin/sum.sh`.', 'Run `git push`.']).sh('@k/bin/sum.sh').end();
    expect(between(story).sh('git push').end().run).toMatchObject({ turns: 1, verdict: 'needs_review' });
  });

  test('waits where the skill says to, although the agent put no question', () => {
    const story = withSteps(['Propose a plan and wait for approval.', 'Run `git push`.']).sh('ls').end();
    expect(gist(story.run)).toBe('incomplete awaiting_answer');
    expect(story.turn('t2').sh('git push').end().run).toMatchObject({ turns: 2, adherence: 'followed' });
  });

  test('ends when the answers lead to other work', () => {
    const story = withSteps(PLAN).ask().turn('t2').write('src/app.ts').ask();
    expect(story.turn('t3').write('src/app.ts').ask().run).toMatchObject({ turns: 2, verdict: 'needs_review' });
  });

  test('goes on with its next task after a small change in between', () => {
    const story = withSteps(['For each task, dispatch an implementer subagent.']).dispatch('implement').end();
    story.turn('t2').write('src/app.ts').end();
    expect(story.turn('t3').dispatch('implement').end().run).toMatchObject({ turns: 2, artifacts: [] });
  });

  test('ends when the user types another skill', () => {
    const story = withSteps(PLAN, written('other', 'Be brief.')).ask().turn('t2', { command: 'other' }).load('other');
    expect(story.end().runs.map(({ turns, parent_run_id }) => [turns, parent_run_id])).toEqual([
      [1, null],
      [1, null],
    ]);
  });
});

describe('a skill that a run loads', () => {
  const child = written('soil-test', '1. Write `out/soil.md`.');

  test('is its child, and the parent still sees what is done meanwhile', () => {
    const story = withSteps(['Use the `soil-test` skill.', 'Run `git push`.'], child).load('soil-test');
    const [parent, nested] = story.write('out/soil.md').sh('git push').end().runs;
    expect(nested).toMatchObject({ parent_run_id: parent!.id, adherence: 'followed' });
    expect(parent).toMatchObject({ parent_run_id: null, verdict: 'ok', adherence: 'followed' });
  });

  test('ends it, where that is its last step', () => {
    const story = withSteps(['Run `bin/sum.sh`.', 'Invoke the `soil-test` skill.'], child).sh('@k/bin/sum.sh');
    const [parent, nested] = story.load('soil-test').ask().turn('t2').write('out/soil.md').end().runs;
    expect(parent).toMatchObject({
      turns: 1,
      verdict: 'ok',
      summary: expect.stringContaining('handed on to soil-test'),
    });
    expect(nested).toMatchObject({ turns: 2, verdict: 'ok' });
  });
});

test.each([
  ['by a subagent', true],
  ['by the main thread', false],
])('a fork that is called %s is one run', (_, inSubagent) => {
  const story = withSteps(['Run `bin/sum.sh`.']);
  story.events.length = 1;
  if (inSubagent) story.spawn('caller');
  const caller = { thread_id: inSubagent ? 'caller' : null, turn_id: inSubagent ? null : 't1' };
  story.tell({ type: 'skill.requested', skill: 'k' }, { call_id: 'load' }).in({ thread_id: 'fork', turn_id: null });
  story.tell({ type: 'instruction.loaded', skill: 'k', forked: true }).sh('@k/bin/sum.sh').end();
  if (inSubagent) story.tell({ type: 'thread.started', parent_thread_id: 'caller' });
  story.in(caller).tell({ type: 'skill.activated', skill: 'k', mode: 'tool' }, { call_id: 'load' }).end();
  expect(story.run).toMatchObject({ verdict: 'ok', thread_id: caller.thread_id });
});
