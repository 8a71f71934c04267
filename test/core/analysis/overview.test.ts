import { expect, test } from 'vitest';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { FAILED, SKIPPED, UNCHECKED, friction, runsOf, storeRuns } from './support.js';

const withRuns = (runs, work) =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    expect(await ask('overview', {})).toMatchObject({ runs: 0, attention: [], by_time: [], coverage_gaps: [] });
    await storeRuns(runtime, runs);
    await work((filter = {}) => ask('overview', filter));
  });

const version = (digest) => ({ version: { digest, basis: 'time' } });

test('repeats are grouped, failures come first, and every breakdown adds up', () => {
  const runs = [
    ...runsOf(5),
    ...runsOf(14, { ...FAILED, ...version('v2') }),
    ...runsOf(2, { ...FAILED, skill: 'mended' }),
    ...runsOf(1, { skill: 'mended', ...version('v2') }),
    ...runsOf(3, { ...SKIPPED, skill: 'sow', agent: 'two', started_at: '2026-01-09T12:00:00.000Z' }),
  ];
  return withRuns(runs, async (overview) => {
    const all = await overview();
    expect(all.attention).toMatchObject([
      { skill: 'prune', runs: 14, since_version: 'v2', in_latest_version: true, latest_run: runs[18].id },
      { skill: 'mended', runs: 2, since_version: null, in_latest_version: false },
      { skill: 'sow', runs: 3, verdict: 'needs_review', code: 'step_not_observed' },
    ]);
    expect(all).toMatchObject({ runs: 25, verdicts: { failed: 16, ok: 6 }, boundaries: { resources: 19 } });
    for (const groups of [all.by_skill, all.by_agent, all.by_time])
      expect(groups.reduce((sum, group) => sum + group.runs, 0)).toBe(25);
    expect(all.period).toBe('day');
    expect(all.by_time.map(({ start }) => start)).toEqual(['2026-01-01T00:00:00.000Z', '2026-01-09T00:00:00.000Z']);
    expect(await overview({ agent: 'two' })).toMatchObject({ runs: 3, period: 'hour', attention: [{ skill: 'sow' }] });
    expect(await overview({ limit: 1 })).toMatchObject({ runs: 25, attention: [{ skill: 'prune' }] });
  });
});

test('a step that is missing for more tasks in one run than in another is one problem', () => {
  const missing = (message) => ({ ...SKIPPED, findings: [{ ...SKIPPED.findings[0], message }] });
  const runs = ['a.md: missing for 1 of 3.', 'b.md: missing for 1 of 3.', 'a.md: missing for 2 of 2.'].flatMap(
    (words) => runsOf(1, missing(words)),
  );
  return withRuns(runs, async (overview) =>
    expect((await overview()).attention).toMatchObject([
      { runs: 2, message: 'a.md: missing for 2 of 2.' },
      { runs: 1, message: 'b.md: missing for 1 of 3.' },
    ]),
  );
});

test('a stage that many skills lack on one adapter is one gap, and hides nothing else', () => {
  const skills = ['sow', 'weed', 'reap'];
  const runs = [
    ...skills.flatMap((skill) => runsOf(4, { ...SKIPPED, skill })),
    ...runsOf(1, { ...FAILED, skill: 'sow' }),
    // One skill alone, and skills that skip one step of a stage that the adapter shows.
    ...runsOf(12, { ...SKIPPED, skill: 'alone', agent: 'two' }),
    ...skills.flatMap((skill) => runsOf(5, { ...SKIPPED, skill, channels: ['otel'], resources: [{ path: 'a.md' }] })),
  ];
  return withRuns(runs, async (overview) => {
    const { coverage_gaps, attention } = await overview();
    const gap = { agent: 'one', channels: ['hook'], stage: 'resources', skills: 3, runs: 12, of_runs: 13 };
    expect(coverage_gaps).toMatchObject([gap]);
    expect(attention.map((item) => `${item.skill} ${item.runs}`)).toEqual([
      'sow 1',
      'reap 5',
      'weed 5',
      'sow 5',
      'alone 12',
    ]);
  });
});

test('a stage that no skill asks for is no gap', () => {
  const idle = { checks: [], resources: [], stages: { resources: 'not_observed', artifacts: 'not_observed' } };
  const runs = ['sow', 'weed', 'reap'].flatMap((skill) => runsOf(5, { ...idle, skill }));
  return withRuns(runs, async (overview) => expect((await overview()).coverage_gaps).toEqual([]));
});

test("another agent's copy of a skill is not a newer version of it", () => {
  const runs = [...runsOf(1, { agent: 'two', ...version('v0') }), ...runsOf(2, FAILED)];
  return withRuns([...runs, ...runsOf(1, { agent: 'two', ...version('v0') })], async (overview) =>
    expect((await overview()).attention).toMatchObject([{ since_version: null, in_latest_version: true }]),
  );
});

test('unchecked runs and friction are totalled in every breakdown', () => {
  const runs = [
    ...runsOf(2, friction({ refusals: 2, interrupts: 1 })),
    ...runsOf(3, UNCHECKED),
    ...runsOf(1, { ...FAILED, checks: [], ...friction({ failed_steps: 1 }) }),
  ];
  return withRuns(runs, async (overview) => {
    const all = await overview();
    for (const tally of [all, all.by_skill[0], all.by_agent[0], all.by_time[0]])
      expect(tally).toMatchObject({
        verdicts: { ok: 5, failed: 1 },
        ok_unchecked: 3,
        adherence: { followed: 2, deviated: 0, unchecked: 4 },
        friction: { refusals: 4, interrupts: 2, skill_edits: 0, failed_steps: 1 },
      });
  });
});

test('deviations come before friction, and names that are no skill last', () => {
  const stopped = { code: 'awaiting_answer', verdict: 'incomplete', stage: 'outcome', message: 'It waits.' };
  const noSkill = (mode) => ({
    ...FAILED,
    loaded: false,
    checks: [],
    activation: { mode, failed_attempts: ['unknown_skill'] },
    findings: [{ code: 'not_loaded', verdict: 'failed', stage: 'activation', message: 'It did not load.' }],
  });
  const runs = [
    ...runsOf(1, { ...SKIPPED, skill: 'skipped' }),
    ...runsOf(1, { ...SKIPPED, skill: 'waiting', verdict: 'incomplete', findings: [stopped, ...SKIPPED.findings] }),
    ...runsOf(1, { skill: 'only-waiting', verdict: 'incomplete', findings: [stopped] }),
    ...runsOf(2, { skill: 'rough', ...friction({ refusals: 1, skill_edits: 2 }) }),
    ...runsOf(4, { skill: 'rough' }),
    ...runsOf(1, { ...noSkill('user'), skill: 'mistyped' }),
    ...runsOf(9, { ...noSkill('tool'), skill: 'invented' }),
  ];
  return withRuns(runs, async (overview) => {
    const { attention, by_skill } = await overview();
    expect(attention).toMatchObject([
      { kind: 'finding', skill: 'mistyped' },
      { kind: 'finding', skill: 'waiting', verdict: 'needs_review', code: 'step_not_observed', stage: 'resources' },
      { kind: 'finding', skill: 'skipped' },
      { kind: 'friction', skill: 'rough', runs: 2, message: 'Friction: 2 refused calls, 4 skill edits.' },
      { kind: 'unknown_skill', skill: 'invented', verdict: 'failed', runs: 9 },
    ]);
    expect(attention[3].latest_run).toBe(runs[4].id);
    expect(by_skill.at(-1).skill).toBe('invented');
  });
});
