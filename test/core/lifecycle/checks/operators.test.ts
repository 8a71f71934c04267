import fc from 'fast-check';
import { expect, test } from 'vitest';
import { atLeast, follows, never, onceForEach, precedes } from '../../../../core/lifecycle/checks/operators.js';

/** The places of one letter in a story such as "abba". */
const at = (story, letter) => story.split('').flatMap((each, order) => (each === letter ? [{ order }] : []));
const over = (operator, story) => operator(at(story, 'a'), at(story, 'b')).state;

test.each([
  ['ab', 'kept', 'missing', 'missing'],
  ['ba', 'broken', 'kept', 'kept'],
  ['a', 'undecided', 'undecided', 'undecided'],
  ['b', 'missing', 'missing', 'missing'],
  ['aba', 'kept', 'kept', 'kept'],
  ['bba', 'broken', 'kept', 'missing'],
  ['bbaa', 'broken', 'kept', 'kept'],
  ['baab', 'broken', 'missing', 'missing'],
])('in %s, "a before b" is %s, "a after b" is %s, and "a for each b" is %s', (story, ...states) => {
  expect([precedes, follows, onceForEach].map((operator) => over(operator, story))).toEqual(states);
});

test('a count is kept from its number on', () => {
  expect([1, 2, 3].map((times) => atLeast(at('aba', 'a'), times).state)).toEqual(['kept', 'kept', 'missing']);
});

test('a ban with no bound is broken exactly where one that ends at b, or one that starts at b, is broken', () => {
  const holds = fc.property(fc.stringMatching(/^[abc]{0,8}$/), (story) => {
    const [found, bound] = [at(story, 'a'), at(story, 'b')];
    const halves = [...never(found, { until: bound }).cited, ...never(found, { once: bound }).cited];
    expect(halves).toEqual(never(found, {}).cited);
    expect(halves).toEqual(found);
  });
  fc.assert(holds, { seed: 3 });
});
