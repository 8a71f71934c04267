// The steps of docs/improve-a-skill.md, in a browser.
import { expect, test } from 'vitest';
import { EditedSkill, STEPS, entries } from '../../support/edited-skill.js';
import { serve } from '../../support/service.js';
import { audit, withBrowser } from './browser.js';

const openPage = withBrowser();

const MARKUP = '<img src=x onerror=alert(1)>';

test('an author goes from a skipped step, through an edit, to whether it helped', async () => {
  const skill = new EditedSkill().write([...STEPS, MARKUP]).run('make dig', 'make mulch');
  for (let run = 0; run < 9; run++) skill.run('make dig');
  const { url } = await serve(skill.box);
  const { page, faults, sees, click } = await openPage(url);
  await page.goto('/skills/beds?agent=claude-code');
  await sees('The step to run make mulch was skipped in 9 of 10 runs.');
  await sees('Followed in 1 of 10 runs');
  await sees(MARKUP);

  await click('button', 'See line 6 and its runs');
  const skipped = page.getByRole('list', { name: 'The runs that did not follow this line' }).getByRole('link');
  expect(await skipped.count()).toBe(9);
  await audit(page);
  await skipped.first().click();
  await click('button', 'In SKILL.md');
  await page.getByRole('listitem').filter({ hasText: STEPS[1] }).getByText('Not observed').waitFor();
  await audit(page);
  await page.goto('/skills/beds?agent=claude-code');

  // A check that is added now holds for the runs so far.
  skill.box.write('.skill-runtime/expectations/beds.yaml', entries('run: make water, skill_line: 7'));
  await sees('Followed in 0 of 10 runs');

  skill.write([STEPS[0], 'You must run `make mulch` before you go on.', STEPS[2], MARKUP]);
  await sees('1 of 10 → not due yet');
  for (let run = 0; run < 10; run++) skill.run('make dig', 'make mulch', 'make water');
  await page
    .getByRole('listitem')
    .filter({ hasText: 'before you go on' })
    .getByText('1 of 10 → 10 of 10 followed more often')
    .waitFor();
  await sees(STEPS[1]);
  await audit(page);
  await click('link', 'Did my edit help?');
  await sees('Runs were ok more often');
  expect(page.url()).toContain('agent=claude-code');
  expect(faults).toEqual([]);
});
