import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { parse } from 'yaml';
import { FAILED, UNCHECKED, check, friction, runsOf, storeRuns } from '../../core/analysis/support.js';
import { withRuntime } from '../../support/in-process.js';
import { FIXTURES, ROOT, Sandbox } from '../../support/sandbox.js';
import { serve } from '../../support/service.js';
import { audit, withBrowser } from './browser.js';

const openPage = withBrowser();

async function recordedService() {
  const box = new Sandbox();
  for (const name of ['clean', 'script-fails', 'steps-skipped', 'subagent', 'unknown-skill'])
    box.lay('claude-code', name);
  box.lay('codex', 'clean');
  const config = parse(fs.readFileSync(path.join(ROOT, 'sri.config.yaml'), 'utf8'));
  config.retention_days = 36_500;
  config.exporters = { jsonl: { path: path.join(box.home, 'runs.jsonl') } };
  config.pipelines.workstation.exporters = ['jsonl'];
  box.write('.skill-runtime/sri.config.yaml', JSON.stringify(config));
  const service = await serve(box);
  const hooks = box.restore(path.join(FIXTURES, 'claude-code/script-fails/hooks.jsonl'), 'hooks.jsonl');
  await box.json('import', '--profile', 'claude-code-hooks', hooks);
  const trials = Array.from({ length: 12 }, (_, task) => `t${task},control,${task < 2}\nt${task},with-skill,true\n`);
  await box.json('experiment', 'import', box.write('frost.csv', `task,arm,passed\n${trials.join('')}`));
  return { box, ...service };
}

test('every view shows the recordings, with no console error and no serious axe violation', async () => {
  const { box, url } = await recordedService();
  const { page, faults, sees, click } = await openPage(url);
  const view = async (role: 'link' | 'button', name: string | RegExp, ...texts: (string | RegExp)[]) => {
    await click(role, name);
    for (const text of texts) await sees(text);
    await audit(page);
  };
  const section = (name) => page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();

  await page.goto('/');
  await sees('Coverage gaps');
  await page.locator('.recharts-bar-rectangle path').first().waitFor();
  await audit(page);

  // From the overview, one click to the run and one more to the evidence.
  await view('link', 'scripts/forecast.sh exited 3', 'Failed at Resources', 'hooks + Transcript fallback', 'Next:');
  const stages = await page.getByRole('list', { name: 'Stages' }).getByRole('button').allInnerTexts();
  expect(stages).toHaveLength(8);
  expect(stages.filter((stage) => stage.includes('First boundary'))).toEqual([expect.stringContaining('Resources')]);
  expect(await page.getByRole('region', { name: 'Outcome' }).innerText()).toMatch(/Completed[^]*Not run/);
  await page.getByRole('button', { name: 'Run scripts/forecast.sh' }).focus();
  await page.keyboard.press('Enter');
  await sees('"exit_code": 3');
  const evidence = page.getByRole('complementary', { name: 'Evidence' });
  expect(await evidence.getByRole('group', { name: 'The fact' }).innerText()).toContain('Observed');
  expect(await evidence.getByRole('group', { name: 'Its link' }).innerText()).toContain('Derived');
  await page.reload();
  const transcript = evidence.getByRole('region').filter({ hasText: 'Transcript fallback' }).first();
  await transcript.getByRole('button', { name: 'Show source' }).click();
  await sees('"sessionId"');
  await audit(page);
  await page.keyboard.press('Escape');
  await evidence.waitFor({ state: 'detached' });

  const failedRun = page.url();
  await view('link', /^[\da-f]{8}-/, 'Skills offered to the model');
  await page.goBack();
  await page.getByRole('main').getByRole('link', { name: 'Compare' }).click();
  await sees('Choose run B');
  await audit(page);
  await page
    .getByRole('row')
    .filter({ hasText: 'claude-code' })
    .getByRole('link', { name: 'verification passed' })
    .first()
    .click();
  await sees('Not compared. The prompts differ.');
  await sees('Masked');
  await click('checkbox', 'same task');
  await sees('They first differ at Resources');
  await audit(page);
  await click('link', 'Groups');
  await page.getByLabel('Skill').selectOption('watering-plan');
  await page.getByLabel('Grouping').selectOption('agent');
  await sees('Too few runs to tell');
  await audit(page);
  await view('link', 'Experiments', 'control, with-skill');
  await view('link', 'frost', 'Experimental', '12 of 12 (100%)');

  await section('Runs');
  await click('button', 'Failed');
  await sees(/^2 runs$/);
  expect(page.url()).toBe(`${url}/runs?verdict=failed`);
  await page.reload();
  await sees('Failed at Activation');
  await audit(page);
  await page.getByRole('link', { name: 'forecast.sh exited 3' }).click();
  expect(page.url()).toBe(failedRun);

  await section('Skills');
  await sees('Listing tokens');
  await audit(page);
  await view('link', 'watering-plan', 'Most worth fixing', 'It does fire', 'The first one seen');
  await page.goto('/skills/frost-alert');
  await sees('and never chosen');

  await section('SQL');
  await click('link', 'How do the runs of each skill end?');
  await page.getByRole('cell', { name: 'watering-plan' }).waitFor();
  await audit(page);
  await page.getByRole('textbox', { name: 'Query' }).press('Control+a');
  await page.keyboard.insertText(`select '100%41' as text, '=1+1' as formula`);
  await page.keyboard.press('Control+Enter');
  await page.getByRole('cell', { name: '100%41' }).waitFor();
  const [download] = await Promise.all([page.waitForEvent('download'), click('button', 'Download CSV')]);
  expect(fs.readFileSync(await download.path(), 'utf8')).toBe(`text,formula\n100%41,'=1+1\n`);

  await section('Settings');
  await sees('Capability matrix');
  expect(await page.getByRole('group', { name: 'Channels' }).innerText()).toMatch(/Transcript fallback\s+Live/);
  await audit(page);
  await view('link', 'Pipelines', /^\d+ runs$/, /^[1-9]\d* sent$/);
  await view('link', 'Privacy', 'Exclusions', 'kept for 36,500 days');
  await view('link', 'Imports', 'hooks.jsonl');
  await view('link', 'Export', 'Healthy', /^Revision \d+$/);
  await view('link', 'Deployment', 'Workstation', box.state);
  expect(faults).toEqual([]);
});

test('an unchecked run is no pass in any view, and a run shows its friction and its children', async () => {
  const box = new Sandbox();
  const optional = check('references/rare.md', 'not_evaluable', { strength: 'conditional', evaluable: true });
  const [parent] = runsOf(1, {
    ...FAILED,
    ...friction({ refusals: 2 }),
    stages: { resources: 'not_observed', execution: 'failed' },
    checks: [...FAILED.checks, optional],
    turns: 3,
    working_ms: 20_000,
    waiting_ms: 600_000,
  });
  const child = runsOf(1, { ...UNCHECKED, skill: 'sow', parent_run_id: parent!.id });
  await withRuntime(box, ({ runtime }) => storeRuns(runtime, [parent, ...child, ...runsOf(2)]));
  const { page, faults, sees, click } = await openPage((await serve(box)).url);

  await page.goto('/');
  await sees('Friction: 2 refused calls.');
  expect(await page.locator('.totals').innerText()).toMatch(/Unchecked\s+1 25%\s+OK\s+2 50%/);
  await audit(page);
  await click('link', /^Unchecked/);
  await sees(/^1 run$/);
  expect(await page.getByLabel('Adherence').inputValue()).toBe('unchecked');
  await sees('Unchecked: nothing observable');
  await audit(page);

  await click('link', 'sow');
  await sees('the skill requires nothing observable');
  await audit(page);
  await page.getByRole('region', { name: 'Related runs' }).getByRole('link', { name: 'prune' }).click();
  for (const text of [
    'Child: this run loaded it',
    'Failed at Execution',
    '3 turns',
    '20 s working, 10 min waiting',
    'Refused calls',
  ])
    await sees(text);
  expect(await page.getByText('references/rare.md').count()).toBe(0);
  await click('button', 'Show 1 optional step');
  await sees('references/rare.md');
  await audit(page);
  expect(faults).toEqual([]);
});
