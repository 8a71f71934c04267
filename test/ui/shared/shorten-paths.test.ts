import fc from 'fast-check';
import { expect, test } from 'vitest';
import { shortenPaths, withShortPaths } from '../../../ui/shared/shorten-paths.js';

const within = (width) => (text) => text.length <= width;

test.each([
  ['read docs/plans/2026/a.md', 25, 'read docs/plans/2026/a.md'],
  ['read docs/plans/2026/a.md', 24, 'read docs/…/2026/a.md'],
  ['read docs/plans/2026/a.md', 20, 'read docs/…/a.md'],
  ['read docs/plans/2026/a.md', 13, 'read do…/a.md'],
  ['/home/dev/skills/pdf/', 14, '/home/…/pdf/'],
  ['diff a/long/old.md b/longer/new.md --stat', 34, 'diff a/…/old.md b/…/new.md --stat'],
  ['cat docs/plans/a-very-long-name.md', 10, 'cat docs/…/a-very-long-name.md'],
  ['no path in this text', 5, 'no path in this text'],
])('%s in %i characters', (text, width, shown) => expect(shortenPaths(text, within(width))).toBe(shown));

test('a path keeps its file name at every width that has room for the name', () => {
  const part = fc.stringMatching(/^[a-z.…-]{1,12}$/);
  const property = fc.property(
    fc.array(part, { minLength: 1, maxLength: 9 }),
    part,
    fc.nat(60),
    (folders, name, spare) => {
      const width = name.length + 2 + spare;
      const shown = shortenPaths(`sh ${folders.join('/')}/${name}`, within(width));
      expect([shown.endsWith(`/${name}`), shown.length <= width]).toEqual([true, true]);
    },
  );
  fc.assert(property, { seed: 1 });
});

test('a long path in a sentence keeps its file name, and a short one stays whole', () =>
  expect(withShortPaths('out/a.md passed, then services/billing/reports/2026/total.md was edited.')).toBe(
    'out/a.md passed, then services/…/reports/2026/total.md was edited.',
  ));
