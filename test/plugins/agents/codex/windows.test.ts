// Which shell a Codex call is read with, and a line that Windows PowerShell could not parse.
import { expect, test } from 'vitest';
import { describeCall, readModelOutput } from '../../../../plugins/agents/codex/tools.js';

test.each([
  ['C:/shop', undefined, ['C:/shop/a.md']],
  ['C:/shop', 'C:\\Program Files\\Git\\bin\\bash.exe', undefined],
  ['/shop', 'pwsh', ['/shop/a.md']],
  ['/shop', undefined, undefined],
])('in %s with the shell %s, `type` reads %j', (cwd, shell, reads) => {
  expect(describeCall('exec_command', { cmd: 'type a.md', shell }, cwd).steps[0].reads).toEqual(reads);
});

test("a line with a syntax error never ran, but a script's own syntax error is its failure", () => {
  const statusAt = (place) =>
    readModelOutput(
      `Exit code: 1\nOutput:\nAt ${place} char:6\r\n+ cd a && b\r\n    + CategoryInfo          : ParserError: (:) []`,
    ).result.status;
  expect([statusAt('line:1'), statusAt('C:\\kit\\a.ps1:4')]).toEqual(['denied', 'failed']);
});
