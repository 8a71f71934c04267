import { expect, test } from 'vitest';
import { findingKey } from '../../../ui/web/views/run/item-keys.js';

const run = { checks: [{ target: 'a.sh' }, { target: 'npm test' }, { target: 'npm test' }] };
const keyOf = (code, target, message = '') => findingKey(run as never, { code, target, message } as never);

test('no two findings of a run have one key', () => {
  const keys = [
    keyOf('verifier_failed', null),
    keyOf('turn_open', null),
    keyOf('script_failed', 'a.sh'),
    keyOf('script_failed', 'b.sh'),
    keyOf('step_not_observed', 'npm test', 'npm test was not run.'),
    keyOf('step_not_observed', 'npm test', 'SKILL.md:9 says to run npm test (2): not observed.'),
  ];
  expect(new Set(keys).size).toBe(keys.length);
});

test('a finding keeps its key when its details change', () => {
  expect(keyOf('script_failed', 'a.sh', 'a.sh exited 1.')).toBe(keyOf('script_failed', 'a.sh', 'a.sh exited 3.'));
});
