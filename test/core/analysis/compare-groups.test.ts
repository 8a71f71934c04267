import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { groupsView } from '../../../ui/cli/render/groups-view.js';
import { skillView } from '../../../ui/cli/render/skill-view.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { FAILED, SKIPPED, UNCHECKED, check, friction, runsOf, storeRuns } from './support.js';

const version = (digest, basis = 'time') => ({ version: { digest, basis } });

test('groups have their rates and sizes, and a trend only where there are runs enough', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    const blind = { checks: [check('scripts/cut.sh', 'not_evaluable')], outcome: { verification: 'unknown' } };
    await storeRuns(runtime, [
      ...runsOf(3, { ...FAILED, ...version('v1', 'assumed') }),
      ...runsOf(6),
      ...runsOf(14, FAILED),
      ...runsOf(18, { ...version('v2'), model: 'large', duration_ms: 3000 }),
      ...runsOf(2, { ...version('v2'), model: 'large', ...blind, duration_ms: null }),
      ...runsOf(5, { ...version('v2'), model: 'large', ...SKIPPED, verdict: 'incomplete' }),
      ...runsOf(11, { ...version('v3'), model: 'large' }),
      ...runsOf(1, { ...version('v3'), model: 'large', ...SKIPPED }),
      ...runsOf(9, { ...version('v4'), agent: 'two', ...FAILED }),
      ...runsOf(4, { skill: 'another' }),
    ]);
    const comparison = await ask('compare_groups', { skill: 'prune', by: 'version' });
    expect(comparison.observational).toBe(true);
    expect(comparison.groups).toMatchObject([
      { key: null, runs: 3 },
      { key: 'v1', ok: { count: 6, of: 20 }, verified: { count: 6, of: 20 }, checks: [{ violated: 14 }] },
      {
        key: 'v2',
        runs: 25,
        ok: { count: 18, of: 18 },
        ok_unchecked: 2,
        verified: { count: 18, of: 18 },
        checks: [{ satisfied: { count: 18, of: 18 }, needs_review: 0, not_evaluable: 2 }],
        duration_ms: { value: 3000, of: 18 },
        tokens: { value: 110, of: 20 },
      },
      { key: 'v3' },
      { key: 'v4' },
    ]);
    const leftOut = 'The rates leave out 2 unchecked runs.';
    expect(comparison.contrasts).toMatchObject([
      {
        base: 'v1',
        key: 'v2',
        trend: 'higher',
        difference: { value: 0.7 },
        caveats: [leftOut, 'They also differ in model.'],
      },
      { base: 'v2', key: 'v3', trend: 'unclear', caveats: [leftOut] },
      { base: 'v3', key: 'v4', trend: 'too_few_runs', difference: null },
    ]);
    const shown = groupsView(comparison);
    for (const words of ['observational', 'Too few runs', 'version not known', '6/20 30% [15–52]'])
      expect(shown).toContain(words);

    const keys = async (request) =>
      (await ask('compare_groups', { skill: 'prune', ...request })).groups.map(({ key }) => key);
    expect(await keys({ by: 'agent' })).toEqual(['one', 'two']);
    expect(await keys({ by: 'model' })).toEqual(['large', 'small']);
    expect(await keys({ agent: 'two' })).toEqual(['v4']);
    expect(await keys({ skill: 'absent' })).toEqual([]);
    await expect(keys({ by: 'body' })).rejects.toThrow('version, agent, model');
  }));

test("a skill's report follows an edit, and each version keeps its own figures", () => {
  const box = new Sandbox().lay('claude-code', 'clean').lay('claude-code', 'steps-skipped');
  return withRuntime(box, async ({ ask, runtime }) => {
    await ask('scan', {});
    const file = path.join(box.project, '.claude/skills/watering-plan/SKILL.md');
    const original = fs.readFileSync(file, 'utf8');
    const kept = original.replace(/^.*references\/zones\.md.*\n/m, '');
    fs.writeFileSync(file, `${kept}\nNever run \`git reset\`.\n`);
    await ask('scan', {});

    const report = await ask('skill_report', { name: 'watering-plan' });
    const [edited, first] = report.versions;
    const changes = [
      { target: 'git reset', from: null, to: 'prohibited' },
      { target: 'references/zones.md', from: 'required', to: null },
    ];
    expect(edited).toMatchObject({ current: true, runs: 0, ok: null, changes: { expectations: changes } });
    expect(first).toMatchObject({ current: false, runs: 2, ok: { count: 1, of: 2 }, changes: null });
    const zones = first.expectations.find(({ target }) => target === 'references/zones.md');
    expect(zones).toMatchObject({ verb: 'read', satisfied: { count: 1, of: 2 }, needs_review: 1 });
    expect(skillView(report)).toMatch(/read references\/zones.md +SKILL.md:\d+ +1\/2 50% \[9–91\] +1 to review/);

    const advice = async () => (await ask('compare_groups', { skill: 'watering-plan' })).next_step;
    expect(await advice()).toMatch(`${edited.digest.slice(0, 8)}. Run the skill again`);

    const later = {
      skill: 'watering-plan',
      skill_path: path.dirname(file),
      started_at: '2099-01-01T00:00:00.000Z',
      ...version(edited.digest),
    };
    await storeRuns(runtime, runsOf(1, later));
    const [contrast] = (await ask('compare_groups', { skill: 'watering-plan' })).contrasts;
    expect(contrast.changes.expectations).toMatchObject(changes);
    expect(contrast.caveats).toContain('The two versions are held to different checks.');
    expect(await advice()).toBeNull();
    fs.writeFileSync(file, original);
    await ask('scan', {});
    await storeRuns(runtime, runsOf(1, later));
    expect(await advice()).toMatch(`${first.digest.slice(0, 8)}. Run the skill again`);
    await expect(ask('skill_report', { name: 'absent' })).rejects.toThrow('No skill "absent"');
  });
});

test('an edit that leaves nothing to check is not said to have helped', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    await storeRuns(runtime, [...runsOf(15, SKIPPED), ...runsOf(15, { ...UNCHECKED, ...version('v2') })]);
    const { groups, contrasts } = await ask('compare_groups', { skill: 'prune' });
    expect(groups[1]).toMatchObject({ ok: null, ok_unchecked: 15, verdicts: { ok: 15 } });
    expect(contrasts).toMatchObject([{ trend: 'too_few_runs', summary: expect.stringContaining('0 checked runs') }]);
  }));

test('checks are told apart by name, and each is measured only where it was required and due', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    const steps = (second, fields = {}) => ({
      checks: [
        check('npm test', 'satisfied', { name: 'run npm test' }),
        check('npm test', second, { name: 'run npm test (2)', line: 2, evaluable: true, ...fields }),
        check('lint', 'not_evaluable', { name: 'run lint', line: 3, evaluable: true, strength: 'conditional' }),
      ],
    });
    await storeRuns(runtime, [
      ...runsOf(3, { ...steps('satisfied'), ...friction({ refusals: 2 }) }),
      ...runsOf(1, { ...SKIPPED, ...steps('needs_review') }),
      ...runsOf(5, steps('not_evaluable', { strength: 'conditional' })),
      ...runsOf(2, steps('not_evaluable')),
    ]);
    const comparison = await ask('compare_groups', { skill: 'prune' });
    expect(comparison.groups[0]?.checks).toMatchObject([
      { name: 'run npm test', satisfied: { count: 11, of: 11 } },
      { name: 'run npm test (2)', strength: 'required', satisfied: { count: 3, of: 4 }, not_evaluable: 0 },
      { name: 'run lint', strength: 'conditional', satisfied: { count: 0, of: 11 } },
    ]);
    expect(groupsView(comparison)).toMatch(/Refused calls +6[^]*run npm test \(2\) +3\/4/);
    expect(groupsView(comparison)).not.toContain('run lint');
  }));

test('a revert begins a period of its own, unless versions alternate or run side by side', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    // A digit is a run of that version, and a letter after it names another agent.
    const histories = {
      '1 1 2': ['v1 2 before', 'v2 1 after'],
      '1 1 2 1 1 1': ['v1 2 before', 'v2 1 after edit 1', 'v1 3 after edit 2, a revert'],
      '1 2 1 2': ['v1 1 before', 'v2 1 after edit 1', 'v1 1 after edit 2, a revert', 'v2 1 after edit 3, a revert'],
      '1 2 1 2 1 2 1': ['v1 4 before', 'v2 3 after'],
      '1 2b 1 2b': ['v1 2 before', 'v2 2 after'],
      '1': ['v1 1 null'],
    };
    const runsIn = (skill) =>
      skill.split(' ').flatMap(([digit, agent = 'a']) => runsOf(1, { skill, agent, ...version(`v${digit}`) }));
    await storeRuns(runtime, [
      ...Object.keys(histories).flatMap(runsIn),
      ...[runsOf(12), runsOf(12, { ...FAILED, ...version('v2') }), runsOf(10)].flat(),
    ]);
    for (const [skill, periods] of Object.entries(histories)) {
      const { groups } = await ask('compare_groups', { skill });
      expect(
        groups.map(({ key, runs, role }) => `${key} ${runs} ${role}`),
        skill,
      ).toEqual(periods);
    }
    const { contrasts } = await ask('compare_groups', { skill: 'prune' });
    expect(contrasts.map(({ summary }) => summary.split(':')[0])).toEqual([
      'Runs were ok less often with v2 (after edit 1) than with v1 (before)',
      'Runs were ok more often with v1 (after edit 2, a revert) than with v2 (after edit 1)',
    ]);
  }));
