import { expect, test } from 'vitest';
import { skillTextFacts } from '../../../../core/facts/skill-text.js';
import { fingerprintOf, lineHashesOf } from '../../../../core/skills/fingerprint.js';
import { Story, dirOf, gist, required, skill } from '../../../support/story.js';

const LINES = ['---', 'name: k', '---', 'Be calm.', '', 'Run `make dig`.', 'Be kind.', '', 'Run `make sow`.'];
const text = (from, to) => LINES.slice(from, to).join('\n');

function reading(...parts: (string | undefined)[]) {
  const steps = [required('command', 'make dig', { line: 6 }), required('command', 'make sow', { line: 9 })];
  const known = skill('k', steps, { fingerprint: fingerprintOf(text(0, 9)) });
  Object.assign(known.version, { line_hashes: lineHashesOf(text(3, 9), 4) });
  const story = Object.assign(new Story(known), { traits: { skillInFolder: () => 'k' } }).turn();
  for (const part of parts) {
    const facts =
      part === undefined ? {} : part.startsWith('---') ? skillTextFacts(part) : { fingerprint: fingerprintOf(part) };
    story.sh(`cat ${dirOf('k')}/SKILL.md`, { status: 'ok', exit_code: 0, ...facts });
  }
  return story.sh('make dig').end().run;
}

test('a step that was never read is not held against the run, which says so', () => {
  const run = reading(text(0, 7));
  expect(run).toMatchObject({ verdict: 'ok', version: { digest: 'k', partial: true } });
  expect(run.summary).toContain('read only in part');
});

test.each([
  ['whole', [text(0, 9)]],
  ['in two parts', [text(0, 7), text(7, 9)]],
  ['on, with an output that is not known', [text(0, 7), undefined]],
])('a file that was read %s owes every step', (_, parts) => {
  const run = reading(...parts);
  expect([gist(run), run.version!.partial]).toEqual(['needs_review execution step_not_observed', undefined]);
});
