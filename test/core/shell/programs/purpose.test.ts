import { expect, test } from 'vitest';
import { parseCommand } from '../../../../core/shell/parse-command.js';
import { describeStep } from '../../../../core/shell/shape.js';

test.each([
  ['mise run test', 'test'],
  ['mise test', 'test'],
  ['mise run test:unit', 'test'],
  ['just lint', 'lint'],
  ['make check', 'check'],
  ['task build', 'build'],
  ['npm run typecheck', 'typecheck'],
  ['turbo run build', 'build'],
  ['deno task test', 'test'],
  ['rake spec', 'test'],
])('%s is shown in the clear, and is a %s', (command, purpose) => {
  expect(parseCommand(command, '/p').map((step) => [describeStep(step), step.purpose])).toEqual([[command, purpose]]);
});

test("a task's name is hidden where it has words of the project's own", () => {
  const [step] = parseCommand('mise run test:acme', '/p');
  expect([describeStep(step), step.purpose]).toEqual(['mise run …', 'test']);
});
