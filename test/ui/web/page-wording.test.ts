import fs from 'node:fs';
import path from 'node:path';
import { expect, test } from 'vitest';
import { forPage, restartWords } from '../../../ui/web/parts/page-wording.js';
import { ROOT, filesUnder } from '../../support/sandbox.js';

test('no message of an analysis or a query reaches a page with a bare flag in it', () => {
  const lines = ['core/analysis', 'core/store/read']
    .flatMap((folder) => filesUnder(path.join(ROOT, folder)))
    .flatMap((file) => fs.readFileSync(file, 'utf8').split('\n'));
  const namesFlag = (line) => / --[a-z]/.test(line.replace(/`sri [^`]*`/g, ''));
  const messages = lines.filter((line) => !/^\s*(\/\/|\/?\*)/.test(line) && namesFlag(line));
  expect(messages.length).toBeGreaterThan(0);
  expect(messages.map(forPage).filter(namesFlag)).toEqual([]);
});

test.each([
  [{ mode: 'workstation', demo: false }, '4319', '`sri start` starts it'],
  [{ mode: 'workstation', demo: false }, '5000', '`sri start --port 5000` starts it'],
  [undefined, '5000', '`sri start --port 5000` starts it'],
  [{ mode: 'workstation', demo: true }, '5000', '`sri demo --port 5000` starts the demo again'],
  [{ mode: 'team', demo: false }, '4319', "Ask whoever runs your team's service to start it"],
])('%j on port %s is started again as the page says', (deployment, port, words) =>
  expect(restartWords(deployment, port)).toBe(words),
);
