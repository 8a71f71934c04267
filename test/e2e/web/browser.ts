// A real Chromium, from CHROMIUM or the PATH, whose pages keep a list of all that goes wrong in them.
import fs from 'node:fs';
import path from 'node:path';
import axe from 'axe-core';
import { type Browser, type Page, chromium } from 'playwright-core';
import { afterAll, beforeAll, expect, onTestFinished } from 'vitest';

function findChromium() {
  const onPath = (process.env.PATH ?? '')
    .split(path.delimiter)
    .flatMap((folder) => ['chromium', 'chromium-browser', 'google-chrome'].map((name) => path.join(folder, name)));
  const found = process.env.CHROMIUM ?? onPath.find((file) => fs.existsSync(file));
  if (!found) throw new Error('No Chromium was found. Install it, or name it in CHROMIUM.');
  return found;
}

export function withBrowser() {
  let browser: Browser;
  beforeAll(async () => {
    const args = ['--disable-gpu', '--disable-quic', '--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1'];
    browser = await chromium.launch({ executablePath: findChromium(), args });
  });
  afterAll(() => browser?.close());

  return async function openPage(url: string) {
    const context = await browser.newContext({
      baseURL: url,
      viewport: { width: 1440, height: 900 },
      ignoreHTTPSErrors: true,
    });
    context.setDefaultTimeout(45_000);
    await context.addInitScript(axe.source);
    const page = await context.newPage();
    const faults: string[] = [];
    onTestFinished(async ({ task }) => {
      if (task.result?.state === 'fail') console.error(page.url(), await page.locator('body').innerText(), faults);
      await context.close();
    });
    page.on('console', (message) => message.type() === 'error' && faults.push(`${page.url()}: ${message.text()}`));
    page.on('pageerror', (error) => faults.push(`${page.url()}: ${error.message}`));
    page.on('dialog', (dialog) => void (faults.push(`a script ran: ${dialog.message()}`), dialog.dismiss()));
    page.on('request', (request) => request.url().includes(url) || faults.push(`it asked for ${request.url()}`));
    const sees = (text: string | RegExp) => page.getByText(text).filter({ visible: true }).first().waitFor();
    const click = (role: Parameters<Page['getByRole']>[0], name: string | RegExp) =>
      page.getByRole(role, { name }).first().click();
    return { page, faults, sees, click };
  };
}

async function violations(page: Page, options: axe.RunOptions) {
  const found = await page.evaluate(
    async (given) => (await (globalThis as unknown as { axe: typeof axe }).axe.run(given)).violations,
    {
      resultTypes: ['violations'] as axe.resultGroups[],
      ...options,
    },
  );
  return found
    .filter(({ impact }) => impact === 'serious' || impact === 'critical')
    .map(({ id, nodes }) => `${id}: ${nodes[0]?.html} ${nodes[0]?.failureSummary}`);
}

/** The plain words of the view that are broken over two lines. */
const brokenWords = (page: Page) =>
  page.locator('main').evaluate((main) => {
    const broken: string[] = [];
    const [texts, range] = [main.ownerDocument.createTreeWalker(main, 4), main.ownerDocument.createRange()];
    for (let text; (text = texts.nextNode()); )
      for (const { 0: word, index } of text.data.matchAll(/(?<=^|\s)[a-z]{2,16}(?=$|\s)/gi)) {
        range.setStart(text, index);
        range.setEnd(text, index + word.length);
        if (new Set([...range.getClientRects()].map(({ top }) => top)).size > 1) broken.push(word);
      }
    return broken;
  });

/** Holds the view to all of axe's rules when light and wide, and to contrast and to its width when dark and narrow. */
export async function audit(page: Page) {
  await page.locator('.loading').first().waitFor({ state: 'detached' });
  expect(await violations(page, {}), page.url()).toEqual([]);
  // A skill's own text is shown as it is.
  const words = await page
    .locator('main')
    .evaluate((main) =>
      [...main.querySelectorAll<HTMLElement>('.listing')].reduce(
        (text, { innerText }) => text.replace(innerText, ''),
        (main as HTMLElement).innerText,
      ),
    );
  expect(words, page.url()).not.toContain('`');
  await page.emulateMedia({ colorScheme: 'dark' });
  await page.setViewportSize({ width: 400, height: 900 });
  expect(await violations(page, { runOnly: ['color-contrast'] }), page.url()).toEqual([]);
  expect(await page.locator('main').evaluate((main) => main.scrollWidth - main.clientWidth), page.url()).toBe(0);
  expect(await brokenWords(page), page.url()).toEqual([]);
  // The sign-in page is not part of the app, and has no Live mark.
  if (new URL(page.url()).pathname !== '/sign-in') {
    const { x, width } = (await page.locator('.connection').boundingBox())!;
    expect(x + width).toBeLessThanOrEqual(400);
  }
  await page.emulateMedia({ colorScheme: 'light' });
  await page.setViewportSize({ width: 1440, height: 900 });
}
