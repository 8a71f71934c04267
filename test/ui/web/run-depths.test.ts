import { expect, test } from 'vitest';
import { runDepths } from '../../../ui/web/parts/run-depths.js';

const nested = (parents: Record<string, string | null>) =>
  [...runDepths(Object.entries(parents).map(([id, parent_run_id]) => ({ id, parent_run_id })))]
    .map(([{ id }, depth]) => `${id}${depth}`)
    .join(' ');

test('each run follows its parent, and none is lost to a missing parent or a loop', () => {
  expect(nested({ a: null, b: null, c: 'a', d: 'c', e: 'gone' })).toBe('a0 c1 d2 b0 e0');
  expect(nested({ a: 'b', b: 'a' })).toBe('a0 b1');
});
