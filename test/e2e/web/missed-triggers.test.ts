import { expect, test } from 'vitest';
import { Sandbox } from '../../support/sandbox.js';
import { serve } from '../../support/service.js';
import { Transcript } from '../../support/transcript.js';
import { audit, withBrowser } from './browser.js';

const openPage = withBrowser();

test("a skill's page lists a missed trigger, shows its request as text on demand, and leads to the session", async () => {
  const box = new Sandbox();
  const description = 'Prune fruit trees, and cut back their branches.';
  box.write('.claude/skills/prune/SKILL.md', `---\nname: prune\ndescription: ${description}\n---\nCut.\n`);
  const request = 'Cut back the fruit trees <img src=x onerror=alert(1)> for Quillfeather';
  const session = new Transcript('s1', { cwd: box.project }, Date.now()).user(request).offer(`- prune: ${description}`);
  box.write('.claude/projects/p/s1.jsonl', String(session.say()));
  const { url, ask, log } = await serve(box);
  await ask('scan');
  const { page, faults, sees, click } = await openPage(url);

  await page.goto('/skills/prune');
  await sees("The request resembles the skill's description");
  expect(await page.locator('main').innerText()).not.toContain('Quillfeather');
  await click('button', 'Show requests');
  await sees(request);
  await audit(page);
  await click('link', 'Session s1, turn 1');
  await sees('No skill ran in this session.');
  expect(faults).toEqual([]);
  expect(log()).not.toContain('Quillfeather');
});
