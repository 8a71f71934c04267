import fc from 'fast-check';
import { expect, test } from 'vitest';
import { jsonPieces } from '../../../ui/cli/json-pieces.js';

test('the pieces of any value join to its JSON, and a long list is cut', () => {
  const item = fc.option(fc.jsonValue({ maxDepth: 1 }), { nil: undefined });
  const list = fc.tuple(item, fc.constantFrom(0, 1000, 1001, 2000, 2500)).map(([one, count]) => Array(count).fill(one));
  const value = fc.oneof(fc.jsonValue(), list, fc.dictionary(fc.string(), fc.oneof(item, list), { maxKeys: 4 }));
  fc.assert(
    fc.property(value, (each) => [...jsonPieces(each)].join('') === JSON.stringify(each)),
    { seed: 1, numRuns: 200 },
  );
  const pieces = [...jsonPieces({ timeline: Array(50_000).fill('entry') })];
  expect(Math.max(...pieces.map(({ length }) => length))).toBeLessThan(10_000);
});
