import { expect, test } from 'vitest';
import { anyIn } from '../../../core/model/expectation.js';
import { conditionWords } from '../../../ui/shared/run-words.js';
import { Workshop } from '../../plugins/explainers/support.js';
import { withRuntime } from '../../support/in-process.js';

test('a step whose condition never held is not counted as missed', async () => {
  const box = new Workshop().skill('invoice');
  const rules = 'expectations:\n  - run: npm run migrate\n    only_if: { write: db/schema.sql }\n';
  box.write(`${box.project}/.claude/skills/invoice/expectations.yaml`, rules);
  box.run('invoice');
  box.run('invoice', { more: (transcript) => transcript.sh('npm run migrate') });
  await withRuntime(box, async ({ ask }) => {
    await ask('scan', {});
    const { versions } = await ask('skill_report', { name: 'invoice' });
    expect(versions[0].expectations.find(({ only_if }) => only_if).satisfied).toMatchObject({ count: 1, of: 1 });
  });
});

test('a condition that any work meets is said in a few words', () => {
  const dispatches = [anyIn('subagent', 'implement'), anyIn('subagent', 'review')];
  const wordsFor = (only_if) => conditionWords({ strength: 'conditional', only_if });
  expect(wordsFor(dispatches)).toBe('if you dispatch an implementer or dispatch a reviewer');
  expect(wordsFor([...dispatches, anyIn('output', 'any')])).toBe('once the work has begun');
});
