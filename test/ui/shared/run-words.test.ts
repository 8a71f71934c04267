import { expect, test } from 'vitest';
import { withoutRepeats } from '../../../ui/shared/run-words.js';

const check = (line, strength, target, ...evidence) => ({ line, strength, target, evidence, status: 'satisfied' });

test('an optional step is left out only where another check shows the same action by the same events', () => {
  const checks = [
    check(1, 'conditional', 'the user', 'a'),
    check(2, 'required', 'the user', 'a'),
    check(3, 'required', 'the user', 'a'),
    check(4, 'conditional', 'git push', 'b'),
    check(5, 'conditional', 'git push', 'b'),
    check(6, 'conditional', 'git push', 'b', 'c'),
    check(7, 'conditional', 'gh pr create', 'b'),
    { ...check(8, 'conditional', 'git tag', 'b'), status: 'violated' },
  ];
  expect(withoutRepeats(checks).map(({ line }) => line)).toEqual([2, 3, 4, 6, 7, 8]);
});
