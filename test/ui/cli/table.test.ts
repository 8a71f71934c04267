import { stripVTControlCharacters } from 'node:util';
import fc from 'fast-check';
import stringWidth from 'string-width';
import { expect, test } from 'vitest';
import { table } from '../../../ui/cli/table.js';

const linesOf = (rows, columns, layout) =>
  stripVTControlCharacters(
    table(
      rows,
      columns.map((column, at) => ({ ...column, text: (row) => row[at] })),
      layout,
    ),
  ).split('\n');

test('no table is wider than the terminal, whatever its columns hold', () => {
  const text = fc.string({ unit: fc.constantFrom('a', 'b', 'c', ' ', '/', '表'), maxLength: 90, size: 'max' });
  const column = fc.record({ title: fc.constantFrom('', 'UNCHECKED'), whole: fc.boolean(), right: fc.boolean() });
  const property = fc.property(
    fc.array(column, { minLength: 1, maxLength: 8 }),
    fc.array(fc.array(text, { minLength: 8, maxLength: 8 }), { maxLength: 2 }),
    fc.record({ width: fc.integer({ min: 20, max: 160 }), header: fc.boolean(), indent: fc.constantFrom('', '    ') }),
    (columns, rows, layout) => {
      const lines = linesOf(rows, columns, { ...layout, under: ([first]) => first });
      expect(lines.filter((line) => stringWidth(line) > layout.width)).toEqual([]);
    },
  );
  fc.assert(property, { seed: 1, numRuns: 60 });
});

const COLUMNS = [{ title: 'FILE' }, { title: 'VERDICT', whole: true }, { title: 'FAILED' }, { title: 'LAST RUN' }];
const ROWS = [['docs/plans/archive/2026/frost.md', 'needs review at Execution', '', '2026-05-01 10:00']];

test('a path is shortened in its middle, and the columns without room go under their row', () => {
  expect(linesOf(ROWS, COLUMNS, { width: 74 })[1]).toMatch(/^docs\/…\/2026\/frost.md +needs review .* 10:00$/);
  expect(linesOf(ROWS, COLUMNS, { width: 60 }).slice(1)).toEqual([
    'docs/plans/archive/2026/frost.md  needs review at Execution',
    '   last run 2026-05-01 10:00',
  ]);
});
