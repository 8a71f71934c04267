import { expect, test } from 'vitest';
import { revokeToken } from '../../../pipelines/team/tokens.js';
import { Sandbox } from '../../support/sandbox.js';
import { envelope, eventually, serve } from '../../support/service.js';
import { teamService } from '../../support/team.js';
import { audit, withBrowser } from './browser.js';

const openPage = withBrowser();

const MARKUP = '<img src=x onerror=alert(1)>';

test('a posted event appears without a reload, and names stay text', async () => {
  const { url, post } = await serve(new Sandbox());
  const { page, faults, sees, click } = await openPage(url);
  await page.goto('/runs');
  await sees('No skill has run yet');
  await sees('Live');
  await audit(page);
  let loads = 0;
  page.on('load', () => loads++);

  const skill = { name: MARKUP, path: '/skills/<b>x</b>' };
  await post(envelope('skill.activated', { skill, project: `/${MARKUP}` }));
  await click('link', MARKUP);
  await sees('Timeline');
  const call = (thread_id) =>
    envelope('tool.completed', { skill, thread_id, payload: { tool: 'sh', command: 'make' } });
  await post([
    envelope('subagent.started', { skill, thread_id: 'outer1' }),
    envelope('subagent.started', { skill, thread_id: 'inner2', payload: { parent_thread_id: 'outer1' } }),
    ...['inner2', 'inner2', 'inner2', 'outer1'].map(call),
    envelope('artifact.written', { skill, payload: { path: `/out/${MARKUP}` } }),
    envelope('turn.completed', { skill }),
  ]);
  await sees('the agent reported completion');
  const outer = page.getByRole('listitem').filter({ has: page.getByRole('button', { name: 'outer1' }) });
  const inner = outer.getByRole('listitem').filter({ has: page.getByRole('button', { name: 'inner2' }) });
  await inner.getByRole('button', { name: '×3' }).click();
  expect(await inner.getByRole('button', { name: 'make' }).count()).toBe(4);
  await audit(page);

  const staysText = async (text = MARKUP) => {
    await sees(text);
    expect(await page.locator('main img, main b').count()).toBe(0);
  };
  await click('button', `write /out/${MARKUP}`);
  await staysText('"writes"');
  await click('link', MARKUP);
  await staysText('Latest runs');
  await click('link', 'Overview');
  await page.getByRole('cell', { name: MARKUP }).waitFor();
  await staysText('Nothing needs attention');
  await click('link', 'SQL');
  await click('button', 'Run');
  await staysText();

  // A name may also hold what an address gives a meaning to.
  const odd = 'a/b?c=100%41#d';
  await post(envelope('skill.activated', { session_id: odd, skill: { name: odd } }));
  await click('link', 'Runs');
  await page.getByLabel('Skill', { exact: true }).selectOption(odd);
  await sees(/^1 run$/);
  await click('link', odd);
  await page.getByRole('heading', { name: odd }).getByRole('link').click();
  await sees('Latest runs');
  expect(loads).toBe(0);
  await page.reload();
  await page.getByRole('row').getByRole('link', { name: odd }).waitFor();
  expect(faults).toEqual([]);
});

test('a long list keeps few rows in the page, and does not shift under its reader', async () => {
  const { url, post, ask } = await serve(new Sandbox());
  const run = (at) => envelope('skill.activated', { session_id: `s${at}`, skill: { name: `skill-${at}` } });
  await post(Array.from({ length: 450 }, (_, at) => run(at)));
  await eventually(async () => expect(await ask('runs')).toHaveLength(450));
  const { page, faults, sees, click } = await openPage(url);
  await page.goto('/runs');
  await sees('450 runs');
  await page.getByRole('link', { name: 'skill-449' }).focus();
  await page.keyboard.press('ArrowDown');
  expect(await page.locator(':focus').innerText()).toContain('skill-448');
  const oldest = page.getByRole('link', { name: /^skill-0 / });
  await eventually(async () => {
    await page.getByRole('table').evaluate((list) => list.scrollTo(0, list.scrollHeight));
    expect(await oldest.count()).toBe(1);
  });
  expect(await page.getByRole('row').count()).toBeLessThan(60);
  await oldest.click();
  await sees('Timeline');
  await page.goBack();
  await oldest.waitFor();

  await post(run(450));
  await eventually(async () => expect(await ask('runs')).toHaveLength(451));
  await click('button', 'Show the latest');
  await sees('skill-450');
  expect(faults).toEqual([]);
});

test('it says what is wrong, and recovers when the service comes back', async () => {
  const box = new Sandbox();
  const first = await serve(box);
  const { page, sees, click } = await openPage(first.url);
  for (const [address, words] of [
    ['/runs/r_0', 'No run has an id that starts with'],
    ['/runs?since=soon', 'since:'],
    ['/runs?skill=none', 'No run matches these filters'],
    ['/sql?q=select+nothing+from+runs', 'Binder Error'],
    ['/skills', 'No skill was found'],
    ['/compare/experiments', 'No experiment has been imported'],
    ['/settings/exports', 'Nothing is exported'],
    ['/nowhere', 'There is no page at this address'],
  ] as const) {
    await page.goto(address);
    await sees(words);
  }
  await page.goto('/runs?sort=foo');
  await click('link', 'Reset the filters and sorting');
  await first.post(envelope('skill.activated', { session_id: 'early', skill: { name: 'early' } }));
  await page.getByLabel('Skill', { exact: true }).getByText('early').waitFor({ state: 'attached' });
  await sees('Live');
  await first.stop();
  await sees(`sri start --port ${new URL(first.url).port} starts it, and the page reconnects by itself`);
  await click('link', 'Skills');
  await sees('Cannot show the skills');
  await audit(page);
  // The overview's figures have been loaded, and its chart's code has not.
  await click('link', 'Overview');
  await sees('This could not be drawn');

  const second = await serve(box, '--port', new URL(first.url).port);
  await second.post(envelope('skill.activated'));
  await page.getByRole('link', { name: 'pdf' }).waitFor();
  await page.locator('.recharts-bar-rectangle path').first().waitFor();
  await page.getByRole('alert').waitFor({ state: 'detached' });
});

test("a team's service asks for a token, lists its senders, hides sources, and signs out a revoked one", async () => {
  const box = new Sandbox().lay('claude-code', 'clean');
  const { url, tokens, call } = await teamService(box);
  await call('/api/events', { token: tokens.ingest, json: envelope('skill.activated') });
  const { page, sees, click } = await openPage(url);
  const signIn = async () => {
    await page.getByLabel('Viewer token').fill(tokens.viewer!);
    await click('button', 'Sign in');
  };
  await page.goto('/settings');
  await signIn();
  await page
    .getByRole('row', { name: /^ingest my-agent 1 1 1/ })
    .getByRole('link')
    .click();
  await sees(/^1 run$/);
  await page.getByRole('cell', { name: 'ingest' }).waitFor();
  await page.getByLabel('Sender').selectOption('');
  await sees(/^2 runs$/);
  await click('button', 'Sign out');
  await page.waitForURL(/sign-in$/);
  await page.goto('/runs');
  await signIn();
  await click('link', 'watering-plan');
  await click('button', 'Activation');
  await sees('is switched off');
  expect(await page.getByRole('button', { name: 'Show source' }).count()).toBe(0);
  revokeToken(box.state, 'viewer');
  await page.waitForURL(/\/sign-in\?next=%2Fruns%2Fr_/);
});
