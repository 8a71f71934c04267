import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { EditedSkill } from '../../../support/edited-skill.js';
import { scannedRuns } from '../../../support/in-process.js';
import { sampleRuns } from '../../../../core/test-kit/sample-session.js';
import { runView } from '../../../../ui/cli/render/run-view.js';
import { UNCHECKED, check, friction, runsOf, storeRuns } from '../../../core/analysis/support.js';
import { withRuntime } from '../../../support/in-process.js';
import { Sandbox } from '../../../support/sandbox.js';

async function storeOf(runs) {
  const box = new Sandbox();
  await withRuntime(box, ({ runtime }) => storeRuns(runtime, runs));
  return { box, out: async (...args) => (await box.sri(...args)).stdout };
}

test('no command shows an unchecked run as a pass', async () => {
  const runs = runsOf(2, UNCHECKED);
  const { out } = await storeOf(runs);
  const [a, b] = runs.map(({ id }) => id);
  for (const args of [
    [],
    ['runs'],
    ['overview'],
    ['show', a],
    ['explain', a],
    ['compare', a, b],
    ['compare', '--skill', 'prune'],
    ['skills', 'show', 'prune'],
  ]) {
    const shown = await out(...args);
    expect(shown, args.join(' ')).toContain('unchecked');
    expect(shown, args.join(' ')).not.toMatch(/✓|\d ok|100%/);
  }
  expect(await out('show', a)).toMatch(/^○ prune {2}unchecked: nothing observable[^]*requires nothing observable/);
});

test('a gate says how many runs it could not check, and fails on them only when told to', async () => {
  const { box, out } = await storeOf([...runsOf(2), ...runsOf(1, { ...UNCHECKED, skill: 'vague', version: null })]);
  const junit = path.join(box.home, 'junit.xml');
  const gate = (...args) => box.sri('check', '--no-scan', '--junit', junit, ...args);
  expect(await gate('--fail-on', 'needs_review')).toMatchObject({
    code: 0,
    stdout: expect.stringMatching(/2 runs checked[^]*1 run could not be checked[^]*text is unknown/),
  });
  expect(fs.readFileSync(junit, 'utf8')).toMatch(/failures="0"[^]*<skipped\/>[^]*text is unknown/);
  expect((await gate('--skill', 'vague')).stdout).not.toContain('✓');
  const strict = await gate('--fail-on', 'unchecked', '--json');
  expect(strict.code).toBe(1);
  expect(JSON.parse(strict.stdout)).toMatchObject({ runs: 3, unchecked: 1, falling_short: [{ skill: 'vague' }] });
  expect(fs.readFileSync(junit, 'utf8')).toContain('type="unchecked"');

  expect(await box.json('runs', '--adherence', 'unchecked,deviated')).toMatchObject([{ skill: 'vague' }]);
  expect(await out('runs', '--adherence', 'deviated')).toContain('No run matches --adherence deviated');
  expect((await box.sri('runs', '--adherence', 'ok')).stderr).toContain('followed, deviated, unchecked');
});

test('a gate does not count as checked a run that was cut off with nothing checked', async () => {
  const { out } = await storeOf(runsOf(1, { checks: [], verdict: 'incomplete', outcome: { reported: 'interrupted' } }));
  expect(await out('check', '--no-scan')).toMatch(/^○ 1 run could not be checked[^]*No run was checked/);
});

test('a run shows its turns, its waiting, its friction, and the runs that it is nested with', async () => {
  const optional = check('a.md', 'not_evaluable', { strength: 'conditional', evaluable: true });
  const [parent] = runsOf(1, {
    turns: 3,
    duration_ms: 620_000,
    working_ms: 20_000,
    waiting_ms: 600_000,
    checks: [check('a.sh'), optional],
    ...friction({ refusals: 2, interrupts: 1 }),
  });
  const [child] = runsOf(1, { ...UNCHECKED, skill: 'sow', parent_run_id: parent!.id });
  const { out } = await storeOf([parent, child]);
  const shown = await out('show', parent!.id);
  expect(shown).toContain('3 turns · 20 s working, 10 min waiting');
  expect(shown).toMatch(
    /1 optional step not seen[^]*Friction +2 refused calls, 1 interruption\n +Child +○ sow +unchecked/,
  );
  expect([shown.includes('a.md'), (await out('show', parent!.id, '--evidence')).includes('a.md')]).toEqual([
    false,
    true,
  ]);
  expect(await out('show', child!.id)).toMatch(/Parent +✓ prune +ok +sri show r_/);
  expect(await out('skills', 'show', 'prune')).toContain('Friction: 2 refused calls, 1 interruption.');
});

test('a long timeline is shortened, but keeps its highlights', () => {
  const [run] = sampleRuns();
  const entry = (label, highlight) => ({ ...run!.timeline[0], stage: 'execution', evidence: [], label, highlight });
  const timeline = [...Array.from({ length: 60 }, () => entry('routine', null)), entry('ask the user', 'question')];
  const shown = runView({ ...run, timeline, parent: null, children: [] } as never);
  expect([shown.includes('routine'), shown.includes('ask the user')]).toEqual([false, true]);
});

test('a finding names a repeated step by its line, and not by its number', async () => {
  const skill = new EditedSkill().write(['If it is dry, ask the user.', 'Run `make dig`.', 'Ask the user to look.']);
  const [{ checks, findings }] = await scannedRuns(skill.run('make dig').box);
  expect(checks.map(({ name }) => name)).toContain('ask the user (2)');
  expect(findings.map(({ message }) => message)).toEqual(['SKILL.md:7 says to ask the user: not observed.']);
});
