import { expect, test } from 'vitest';
import { isReportedUnreadable, missingFileHashes } from '../../../core/shell/missing-files.js';

test.each([
  'cat: refs/a b.md: No such file or directory',
  "cat: './refs/a b.md': Permission denied\r",
  '/bin/cat: /p/refs/a b.md: Is a directory',
  "sed: can't read ../refs/a b.md: No such file or directory",
  "head: cannot open 'refs/a b.md' for reading: No such file or directory",
  "tail: error reading 'a b.md': Is a directory",
  "awk: fatal: cannot open file `refs/a b.md' for reading: No such file or directory",
  'awk: cannot open "refs/a b.md" (No such file or directory)',
  "awk: can't open file refs/a b.md",
  'jq: error: Could not open file refs/a b.md: No such file or directory',
])('%j names its file and no other', (line) => {
  const hints = missingFileHashes(`before\n${line}\nafter`);
  expect(hints).toEqual([expect.stringMatching(/^[0-9a-f]{8}$/)]);
  expect(isReportedUnreadable('/p/refs/a b.md', hints)).toBe(true);
  expect(isReportedUnreadable('/p/refs/data b.md', hints)).toBe(false);
});

test.each([
  'If you see cat: a.md: No such file or directory',
  'cat: a.md: No such file or directory means that it is missing',
  'ls: a.md: No such file or directory',
])('%j is no report', (line) => expect(missingFileHashes(line)).toEqual([]));

test('a path under the home folder is printed in full', () => {
  const hints = missingFileHashes('cat: /home/dev/.k/a.md: No such file or directory');
  expect(isReportedUnreadable('~/.k/a.md', hints)).toBe(true);
  expect(isReportedUnreadable('/p/.k/a.md', hints)).toBe(false);
});

test('both ends of a long output are read', () => {
  const missing = (name) => `cat: ${name}: No such file or directory\n`;
  expect(missingFileHashes(missing('a') + 'text\n'.repeat(1_000_000) + missing('b'))).toHaveLength(2);
});
