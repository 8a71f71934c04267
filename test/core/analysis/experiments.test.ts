import { describe, expect, test } from 'vitest';
import { effectOf } from '../../../core/analysis/experiments/effect.js';
import { readTrials } from '../../../core/analysis/experiments/trials-file.js';
import { experimentView } from '../../../ui/cli/render/experiment-view.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { envelope } from '../../support/service.js';
import { asLines } from '../../support/vendors.js';
import { seeded } from './support.js';

/** One task for each pair of results, such as "01": failed without the skill, passed with it. */
const trialsOf = (pairs) =>
  pairs.flatMap((pair, at) =>
    ['no-skill', 'skill'].flatMap((arm, side) =>
      pair[side] === '-' ? [] : { task: `t${at}`, arm, session_id: null, passed: pair[side] === '1' },
    ),
  );
const times = (count, pair) => Array.from({ length: count }, () => pair);
const csv = (trials) =>
  [
    'task,arm,session_id,passed',
    ...trials.map((each) => [each.task, each.arm, each.session_id, each.passed].join()),
  ].join('\n');
const effect = (trials, design = {}) =>
  effectOf(trials, 'skill', { control: 'no-skill', comparisons: 1, paired_only: false, ...design });

describe('an effect', () => {
  const helped = [...times(9, '01'), '10', ...times(6, '11'), ...times(4, '00')];

  test('is claimed in the direction that the pairs show', () => {
    expect(effect(trialsOf(helped))).toMatchObject({
      claim: 'better',
      grade: 'experimental',
      difference: { value: 0.4 },
      p_value: expect.closeTo(22 / 1024, 6),
      tasks: { worse: ['t9'] },
    });
    expect(effect(trialsOf(helped.map((pair) => pair[1] + pair[0]))).claim).toBe('worse');
    expect(effect(trialsOf(helped), { comparisons: 3 }).claim).toBe('unclear');
  });

  test('is refused when a task is unpaired, unless that task is left out on purpose', () => {
    const trials = trialsOf([...helped, '-1', '0-']);
    const unpaired = [
      { task: 't20', only_in: 'skill' },
      { task: 't21', only_in: 'no-skill' },
    ];
    expect(effect(trials)).toMatchObject({ claim: 'refused', grade: null, difference: null, p_value: null, unpaired });
    expect(effect(trials, { paired_only: true })).toMatchObject({ claim: 'better', difference: { value: 0.4 } });
    expect(effect(trialsOf([...times(20, '-1'), ...times(20, '0-')]), { paired_only: true }).claim).toBe('refused');
  });

  test('is not made of a few tasks by repeating them', () => {
    const few = trialsOf(times(3, '01'));
    expect(effect(times(50, few).flat())).toEqual(effect(few));
    expect(effect(few).claim).toBe('unclear');
  });

  test('is claimed in under 5% of experiments that have none', () => {
    const random = seeded(11);
    const pair = (chance) => `${Number(random() < chance)}${Number(random() < chance)}`;
    const claims = times(1000, 0).map(() => effect(trialsOf(times(30, 0).map(() => pair(random())))).claim);
    expect(claims.filter((claim) => claim !== 'unclear').length).toBeLessThan(50);
  });
});

describe('a file of trials', () => {
  const read = (content) => readTrials(Buffer.from(content), 'f');

  test.each([
    'task,arm,passed,session_id\n7,on,true,s1\n7,off,false,\n',
    '\ufeffTask;Arm;Passed;Session ID\r\n7;on;TRUE;s1\r\n;;;\r\n7;off;FALSE;N/A\r\n',
    'Trials of "May\n\nsession\tnotes\ttask_id\tvariant\tsuccess\ns1\t"a\nb"\t7\ton\tyes\n\t\t7\toff\tno',
    'task, arm, passed, session_id\r"7", on , 1, s1\rtask, arm, passed, session_id\r7, off, 0.0',
    '{"task":7,"arm":"on","passed":true,"sessionId":"s1","more":{}}\n\n{"task":"7","arm":"off","passed":0,"session_id":null}',
  ])('is the same however it was saved: %j', (content) =>
    expect(read(content)).toMatchObject([
      { task: '7', arm: 'on', passed: true, session_id: 's1' },
      { task: '7', arm: 'off', passed: false, session_id: null },
    ]),
  );

  test.each([
    ['task,arm,score\na,on,1', 'f:1: the header has no column "passed"'],
    ['Title\ntask,arm,passed\n"a\nb",on,1\n\nb,on,0.5', 'f:6: "passed" is "0.5"'],
    ['task,arm,passed\na,on,', 'f:2: "passed" has no value'],
    ['task,arm,passed\na,b,on,1', 'f:2: the row has 4 cells'],
    ['task,arm,passed\na,on,1\n"b,on,1\nc,on,1', 'f:3: a quote is not closed'],
    ['task,arm,passed,passed\na,on,1,0', 'f:2: "passed" is given twice'],
    ['{"task":"a","arm":"on","passed":true}\n{"task":"b",', 'f:2: the line is not one whole JSON object'],
    ['[{"task":"a","arm":"on","passed":true}]', 'f:1: the line is not one whole JSON object'],
    ['{"task":{"id":1},"arm":"on","passed":true}', 'f:1: "task" is a list or an object'],
    ['# May\n{"task":"a","arm":"on","passed":true}', 'f:1: the line is not one whole JSON object'],
    ['task,arm,passed\n', 'holds no trials'],
    ['', 'holds no trials'],
    [Buffer.from('task,arm,passed\na,on,1', 'utf16le'), 'not UTF-8'],
  ])('is refused with its cause and line: %j', (content, message) => expect(() => read(content)).toThrow(message));
});

test('a report tells how often the skill really loaded, and changes no run', () => {
  const box = new Sandbox()
    .lay('claude-code', 'clean')
    .lay('claude-code', 'script-fails')
    .lay('claude-code', 'unknown-skill');
  return withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const runs = await ask('runs', {});
    const sessions = [...new Set(runs.map((run) => run.session_id)), 'never-scanned'];
    const trials = trialsOf(times(8, '01'));
    for (const [at, session_id] of sessions.entries()) trials[at * 2 + 1].session_id = session_id;
    const stored = await ask('experiment_import', { paths: [box.write('dry-may.csv', csv(trials))] });
    expect(stored).toMatchObject({ name: 'dry-may', control: 'no-skill', tasks: 8, trials: 16 });

    const report = await ask('experiment_report', { name: 'dry-may' });
    expect(report).toMatchObject({
      skill: 'watering-plan',
      arms: [
        { arm: 'no-skill', passed: 0, loaded: null },
        { arm: 'skill', passed: 8, loaded: { count: 2, of: 3 } },
      ],
      effects: [{ claim: 'better' }],
      warnings: [expect.stringContaining('only 2 of the 3'), expect.stringContaining('session of 1 trial')],
    });
    expect(experimentView(report)).toMatch(/skill +8 +8\/8 100% +2\/3 67%/);
    const swapped = await ask('experiment_report', { name: 'dry-may', control: 'Skill', skill: 'watering-plan' });
    expect(swapped.effects).toMatchObject([{ arm: 'no-skill', claim: 'worse' }]);

    await ask('rebuild', {});
    expect(await ask('runs', {})).toEqual(runs);
    expect(await ask('experiments', {})).toEqual([stored]);
  });
});

test('an import never doubles or loses trials, and keeps no prompt or secret', async () => {
  const box = new Sandbox();
  const secret = `ghp_${'a1B2'.repeat(9)}`;
  await withRuntime(box, async ({ ask }) => {
    const load = (rows, request = {}) =>
      ask('experiment_import', { paths: [box.write('e.csv', `task,arm,passed\n${rows.join('\n')}`)], ...request });
    const rows = ['Water the PLANTED beds,v1,1', 'water the planted beds,V2,1', `${secret},v1,0`, 'Task 3,v2,0'];
    await load(rows);
    expect(await load(rows)).toMatchObject({ arms: ['V2', 'v1'], tasks: 3, trials: 4, control: null });
    expect((await ask('experiment_report', { name: 'e' })).summary).toContain('--control');
    const [{ tasks, unpaired }] = (await ask('experiment_report', { name: 'e', control: 'v1' })).effects;
    expect([...tasks.same, ...unpaired.map(({ task }) => task)]).toEqual([
      'task 1 (e.csv:2)',
      'Task 3',
      'task 2 (e.csv:4)',
    ]);

    await expect(load(rows.slice(1))).rejects.toThrow('would lose');
    await expect(load(rows, { control: 'v3' })).rejects.toThrow('no arm "v3"');
    await expect(load([`a,${secret},1`], { replace: true })).rejects.toThrow('e.csv:2');
    expect(await load([...rows, 'Task 3,v1,0'])).toMatchObject({ trials: 5 });
    expect(await load(['a,v1,1'], { replace: true })).toMatchObject({ trials: 1 });
    await ask('experiment_remove', { name: 'e' });
    await expect(ask('experiment_report', { name: 'e' })).rejects.toThrow('no experiment "e"');
    await load(rows);
  });
  for (const text of ['PLANTED', secret]) expect(await box.placesHolding(text)).toEqual([]);
});

test.each([
  ['only the control has it', ['prune', 'prune', 'prune', ''], ['', '', '', ''], [3, 0], /taking it away/],
  ['the other arm loads another', ['prune', 'prune', 'prune', ''], ['sow', '', '', ''], [3, 0], /taking it away/],
  ['a helper loads everywhere', ['help', 'help'], ['help prune', 'help prune'], [0, 2], /^$/],
  ['both have a version of it', ['prune', 'prune', 'prune'], ['prune', 'prune sow', 'prune'], [3, 3], /also loaded/],
])('the skill under test is found where %s', (_, control, changed, counts, warning) => {
  const box = new Sandbox();
  return withRuntime(box, async ({ ask }) => {
    const sessions = Object.entries({ control, changed }).flatMap(([arm, loads]) =>
      loads.map((skills, task) => ({ arm, task, skills: skills.split(' ').filter(Boolean), session_id: arm + task })),
    );
    const events = sessions.flatMap(({ session_id, skills }) => [
      envelope('turn.started', { session_id, skill: undefined }),
      ...skills.map((name) => envelope('skill.activated', { session_id, skill: { name } })),
    ]);
    await ask('import', { paths: [box.write('e.jsonl', asLines(events))], profile: 'events' });
    const rows = sessions.map(({ task, arm, session_id }) => [task, arm, session_id, true]);
    await ask('experiment_import', { paths: [box.write('e.csv', `task,arm,session_id,passed\n${rows.join('\n')}`)] });
    const { skill, arms, warnings } = await ask('experiment_report', { name: 'e' });
    expect([skill, arms.map(({ loaded }) => loaded.count)]).toEqual(['prune', counts]);
    expect(warnings.join()).toMatch(warning);
  });
});
