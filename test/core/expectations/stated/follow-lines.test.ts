import fc from 'fast-check';
import { expect, test } from 'vitest';
import { followLines } from '../../../../core/expectations/stated/follow-lines.js';
import { lineWordsOf } from '../../../../core/expectations/stated/line-words.js';

const LINES = [
  '1. Read `notes/soil.md` first.',
  '2. Run `make dig` to open the bed.',
  '3. Ask the user which seeds to sow.',
  '4. Run `make rake` to open the bed.',
];
const follow = (after, line) => followLines(lineWordsOf(LINES.join('\n')), lineWordsOf(after.join('\n'))).get(line);
const [read, dig, ask, rake] = LINES;

test.each([
  ['lines added above it', ['# Beds', '', read, dig, ask, rake], 2, 4],
  ['a new number, and emphasis', [read, '- **Run `make dig` to open the bed!**', ask, rake], 2, 2],
  ['a move to the end', [read, ask, rake, dig], 2, 4],
  ['firmer words', [read, '2. You MUST run `make dig`, every time. Do not skip this.', ask, rake], 2, 2],
  ['other words around the same command', [read, '2. Begin with `make dig`.', ask, rake], 2, 2],
  ['reworded prose', [read, dig, '3. Always ask the user which seeds they want to sow, and wait.', rake], 3, 3],
  ['its removal, beside a line that differs only in its command', [read, ask, rake], 2, undefined],
  ['another command in its place', [read, '2. Run `make plough` to open the bed.', ask, rake], 2, undefined],
  ['other prose in its place', [read, dig, '3. Close the gate.', rake], 3, undefined],
])('a line is found after %s', (_, after, line, expected) => expect(follow(after, line)).toBe(expected));

test('every line is found again in any order, among any new lines', () => {
  const noise = fc.array(fc.constantFrom('', '## More', 'Mind the frost tonight.', '```'), { maxLength: 8 });
  const edits = noise.chain((added) => fc.shuffledSubarray([...LINES, ...added], { minLength: 4 + added.length }));
  fc.assert(
    fc.property(edits, (after) => {
      for (const [at, line] of LINES.entries()) expect(follow(after, at + 1)).toBe(after.indexOf(line) + 1);
    }),
    { seed: 18, numRuns: 100 },
  );
});

test('a summary holds no word, and does not keep the order of its words', () => {
  expect(lineWordsOf('sow the seeds deep')).toMatch(/^[0-9a-f]{6}$/);
  expect(lineWordsOf('deep seeds the sow')).toBe(lineWordsOf('sow the seeds deep'));
});
