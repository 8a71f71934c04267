// What people do with the app day by day. The steps share one service and one page, since starting those is slow.
import fs from 'node:fs';
import { expect, test } from 'vitest';
import { FAILED, runsOf, storeRuns } from '../../core/analysis/support.js';
import { withRuntime } from '../../support/in-process.js';
import { Sandbox } from '../../support/sandbox.js';
import { envelope, eventually, serve } from '../../support/service.js';
import { withBrowser } from './browser.js';

const openPage = withBrowser();

async function openApp() {
  const box = new Sandbox().lay('claude-code', 'script-fails');
  box.env.SRI_DEMO = '1';
  box.write('.claude/skills/broken/SKILL.md', '---\nname: [\n---\n');
  const edited = { version: { digest: 'v2', basis: 'time' } };
  await withRuntime(box, async ({ ask, runtime }) => {
    await ask('scan', {});
    await storeRuns(runtime, [
      ...runsOf(1, { prompt_hash: 'p1' }),
      ...runsOf(40),
      ...runsOf(3, { ...FAILED, agent: 'two' }),
      ...runsOf(12, { ...edited, prompt_hash: 'p1' }),
      ...runsOf(2, { ...edited, agent: 'two' }),
    ]);
  });
  const service = await serve(box);
  const opened = await openPage(service.url);
  const section = (name) => opened.page.getByRole('navigation', { name: 'Views' }).getByRole('link', { name }).click();
  const focused = () => opened.page.locator(':focus').first().innerText();
  return { box, ...service, ...opened, section, focused };
}

type App = Awaited<ReturnType<typeof openApp>>;

async function linksKeepTheirFilters({ page, sees, click, section }: App) {
  await page.goto('/?agent=two');
  await sees('These runs are samples');
  const bySkill = page.getByRole('group', { name: 'Runs by skill' }).getByRole('link');
  expect(await bySkill.getAttribute('href')).toBe('/skills/prune?agent=two');
  await click('link', 'scripts/cut.sh exited 3');
  await sees(/^3 runs$/);
  expect(await page.getByLabel('Agent').inputValue()).toBe('two');

  await page.goto('/compare/groups?skill=prune&agent=two');
  await sees('v2 (after) has 2 finished runs and v1 (before) has 3');
  expect(await page.getByRole('group', { name: 'Groups' }).innerText()).toMatch(/Before \(v1\)\s+After \(v2\)\s+When/);
  await page.getByLabel('Agent').selectOption('one');
  await sees('No clear difference');

  await section('Skills');
  await sees(/Listing them costs a session about \d+ tokens/);
  const first = () => page.getByRole('row').nth(1).innerText();
  expect(await first()).toMatch(/^prune/);
  await click('button', 'State');
  await eventually(async () => expect(await first()).toMatch(/^broken[^]*\d errors\s+1 warning/));
  await page.getByLabel('Agent').selectOption('two');
  expect(await page.getByRole('link', { name: 'prune' }).getAttribute('href')).toContain('agent=two');
}

async function thePickerOffersEveryRun({ page, ask, sees, click, focused }: App) {
  const runs = await ask('runs', { skill: 'prune' });
  await page.goto(`/compare?a=${runs[2].id}`);
  await click('button', 'Show more (8 left)');
  const oldest = page.getByRole('row').nth(runs.length - 1);
  expect(await oldest.innerText()).toMatch(/r_0{8}\s+same prompt/);
  expect(await focused()).toContain('prune');
  await oldest.getByRole('link').click();
  await sees('Side by side');
  expect((await page.getByRole('region', { name: 'Run B' }).boundingBox())!.y).toBeGreaterThan(0);
}

async function aFindingKeepsItsAddress({ page, ask, sees, click }: App) {
  const [{ id }] = await ask('runs', { skill: 'watering-plan' });
  await page.goto(`/runs/${id}`);
  await page.getByRole('region', { name: 'Findings' }).getByRole('button').last().click();
  const title = page.getByRole('complementary').getByRole('heading', { level: 3 });
  const before = await title.innerText();
  await ask('verify', { run: id, passed: false, by: 'ci' });
  await sees('ci found the outcome wrong');
  expect(await title.innerText()).toBe(before);

  await click('button', 'ci found the outcome wrong');
  await ask('verify', { run: id, passed: true, by: 'ci' });
  await sees('The run no longer has what this address names');
  await page.goBack();
  await click('button', 'Run scripts/forecast.sh');
  await click('button', 'Show source');
  await sees(/^Line \d+ of [\w-]+\.jsonl/);
}

async function theKeyboardStaysWithTheInspector({ page, click, focused }: App) {
  const inspector = page.getByRole('complementary');
  await page.setViewportSize({ width: 400, height: 800 });
  await page.reload();
  await inspector.getByRole('button', { name: 'Show source' }).first().waitFor();
  const stops = await inspector.locator('button, [tabindex="0"]').count();
  for (const key of ['Shift+Tab', ...Array(stops + 1).fill('Tab')]) {
    await page.keyboard.press(key);
    expect(await inspector.locator(':focus').count()).toBe(1);
  }
  await page.keyboard.press('Escape');
  await inspector.waitFor({ state: 'detached' });
  expect(await focused()).toContain('scripts/forecast.sh');

  const run = page.url();
  await click('button', 'Activation');
  await inspector.waitFor();
  await page.goBack();
  await inspector.waitFor({ state: 'detached' });
  expect([page.url(), await focused()]).toEqual([run, expect.stringContaining('Activation')]);
  const panels = await page.locator('.panel h2').allInnerTexts();
  expect(panels.slice(0, 3)).toEqual(['Outcome', 'Findings', 'Checks']);
  await page.setViewportSize({ width: 1280, height: 800 });
}

async function aLongTimelineStaysReadable({ page, post, ask, sees, click, focused }: App) {
  const write = (path) => envelope('artifact.written', { payload: { path } });
  await post([
    envelope('skill.activated'),
    write(`/out/${'a-long-folder/'.repeat(12)}report.md`),
    ...Array.from({ length: 205 }, (_, at) => write(`/out/${at}.md`)),
  ]);
  await page.goto(`/runs/${(await ask('runs', { skill: 'pdf' }))[0].id}`);
  await sees(/^write \/out\/…\/.*report\.md$/);
  await click('button', 'Show more');
  await eventually(async () => expect(await focused()).toContain('/out/198.md'));
}

async function queriesAreTypedAndKept({ page, ask, sees, click, section }: App) {
  const editor = page.getByRole('textbox', { name: 'Query' });
  const text = async () => (await editor.locator('.cm-line').allInnerTexts()).join('\n');
  await section('SQL');
  await page.getByRole('region', { name: 'Schema' }).getByText('findings', { exact: true }).first().waitFor();
  await editor.press('Control+a');
  await page.keyboard.type('select count(*) as n');
  await page.getByRole('option', { name: /^n/ }).first().waitFor();
  await page.keyboard.press('Enter');
  // Tab is pressed over and over from the last letter on, so it comes before the list opens and just as it does.
  await page.keyboard.type('from events where occ');
  await expect
    .poll(async () => (await page.keyboard.press('Tab'), text()), { interval: 1, timeout: 20_000 })
    .toBe('select count(*) as n\nfrom events where occurred_at');
  await section('Runs');
  await section('SQL');
  await eventually(async () => expect(await text()).toContain('where occurred_at'));

  await click('link', 'How do the runs of each skill end?');
  await page.getByRole('cell', { name: 'pdf' }).waitFor();
  const recipe = await text();
  await editor.press('x');
  await click('link', 'How do the runs of each skill end?');
  expect(await text()).toBe(recipe);

  await editor.press('Control+a');
  await page.keyboard.insertText(`select distinct skill from runs order by 1 -- ${'é '.repeat(8000)}`);
  await page.keyboard.press('Control+Enter');
  await page.reload();
  await sees(/^3 rows$/);
  await sees('Live');
  await ask('forget', { session: 's1' });
  await sees('Out of date');
  const [download] = await Promise.all([page.waitForEvent('download'), click('button', 'Download CSV')]);
  expect(fs.readFileSync(await download.path(), 'utf8')).toBe('skill\npdf\nprune\nwatering-plan\n');
  await click('button', 'Run again');
  await sees(/^2 rows$/);

  await page.goto('/sql?q=select+agent,+skil+from+runs');
  const marked = await page.getByRole('group', { name: 'Where the error is' }).innerText();
  expect(marked).toBe(`LINE 1: select agent, skil from runs\n${'^^^^'.padStart(26)}`);
}

async function pagesFollowWhatTheStoreDoesNotAnnounce({ box, page, sees, section }: App) {
  await section('Settings');
  await sees('sri install --agent claude-code');
  expect((await box.sri('install', '--yes', '--agent', 'claude-code')).code).toBe(0);
  await sees('Start a new session');

  await page.clock.install();
  await page.goto('/runs?since=1h');
  await sees('No run matches');
  await sees('Live');
  await page.clock.runFor(5000);
  await Promise.all([page.waitForRequest(/api\/runs\?since=1h/), page.clock.fastForward(30_000)]);
}

test('links, the picker, the inspector, the timeline, SQL and Settings hold up in daily use', async () => {
  const app = await openApp();
  await linksKeepTheirFilters(app);
  await thePickerOffersEveryRun(app);
  await aFindingKeepsItsAddress(app);
  await theKeyboardStaysWithTheInspector(app);
  await aLongTimelineStaysReadable(app);
  await queriesAreTypedAndKept(app);
  await pagesFollowWhatTheStoreDoesNotAnnounce(app);
  expect(app.faults).toEqual([expect.stringMatching(/skil\+from.* 400/)]);
});
