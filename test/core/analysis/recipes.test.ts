import { expect, test } from 'vitest';
import { RECIPES, findRecipe } from '../../../core/analysis/recipes.js';
import { rowObjects } from '../../../ui/shared/sql-rows.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox, expectedOf } from '../../support/sandbox.js';
import { UNCHECKED, friction, runsOf, storeRuns } from './support.js';

const SCENARIOS = ['clean', 'typed', 'script-fails', 'steps-skipped', 'banned-command', 'unknown-skill'];
const RUNS = SCENARIOS.flatMap((scenario) => expectedOf('claude-code', scenario).runs);
const count = (skill, verdict) => RUNS.filter((run) => run.skill === skill && run.verdict === verdict).length;
const containing = (row) => expect.arrayContaining([expect.objectContaining(row)]);
const skill = 'watering-plan';

/** What each recipe must find in the scenarios. */
const ANSWERS = {
  'skill-health': containing({ skill, ok: count(skill, 'ok'), failed: count(skill, 'failed'), needs_review: 1 }),
  'first-boundaries': containing({ skill: 'pruning-plan', first_boundary: 'activation', runs: 1 }),
  'flaky-scripts': [expect.objectContaining({ skill, script: 'scripts/forecast.sh', failed: 1, exit_codes: [3] })],
  'skipped-steps': containing({ skill, target: 'references/zones.md', skipped: 1, runs: 5 }),
  'broken-bans': [expect.objectContaining({ skill, target: 'git push', runs: 1 })],
  unchecked: [],
  friction: expect.any(Array),
  'unverified-claims': [expect.objectContaining({ skill, verification: 'not_run', runs: 2 })],
  'failed-loads': [expect.objectContaining({ skill: 'pruning-plan', message: expect.stringContaining('no skill') })],
  'unused-skills': containing({ skill: 'frost-alert', agent: 'claude-code' }),
  // The typed run was the user's choice, not the model's.
  'trigger-rate': containing({ skill, offered: 6, chosen: 4, rate: 0.67 }),
  versions: [expect.objectContaining({ skill, runs: 5, ok: 2, failed: 2 })],
  cost: [expect.objectContaining({ skill, runs: 5, tokens: expect.toSatisfy((tokens) => tokens > 10_000) })],
  daily: [expect.objectContaining({ runs: RUNS.length, failed: 3, skills: 2 })],
};

test('every recipe runs on an empty store, and finds what the recordings hold', async () => {
  const box = new Sandbox();
  await withRuntime(box, async ({ ask }) => {
    const answers = async () => {
      const entries: unknown[][] = [];
      for (const { name, sql } of await ask('recipes', {})) entries.push([name, rowObjects(await ask('sql', { sql }))]);
      return Object.fromEntries(entries);
    };
    expect(Object.values(await answers())).toEqual(RECIPES.map(() => []));
    for (const scenario of SCENARIOS) box.lay('claude-code', scenario);
    await ask('scan', {});
    expect(await answers()).toEqual(ANSWERS);
  });
});

test('recipes count unchecked runs apart, and total friction for each version', () =>
  withRuntime(new Sandbox(), async ({ ask, runtime }) => {
    await storeRuns(runtime, [...runsOf(2, friction({ interrupts: 2 })), ...runsOf(3, UNCHECKED)]);
    const rows = async (name) => rowObjects(await ask('sql', { sql: findRecipe(name).sql }));
    for (const name of ['skill-health', 'versions']) expect(await rows(name)).toMatchObject([{ ok: 2, unchecked: 3 }]);
    expect(await rows('unchecked')).toMatchObject([{ unchecked_reason: 'nothing_observable', runs: 3 }]);
    expect(await rows('friction')).toMatchObject([{ version: 'v1', runs: 5, with_friction: 2, interrupts: 4 }]);
  }));

test('a recipe is found however its name is spelled, and a wrong name lists the right ones', () => {
  expect(findRecipe('Flaky_Scripts').name).toBe('flaky-scripts');
  expect(() => findRecipe('flaky')).toThrow(expect.objectContaining({ nextStep: expect.stringContaining('daily') }));
});
