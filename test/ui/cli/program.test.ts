import { expect, test } from 'vitest';
import { createProgram } from '../../../ui/cli/program.js';
import { Sandbox } from '../../support/sandbox.js';

test('a mistyped command is named at every level, with the one that was meant', async () => {
  const names = createProgram().commands.flatMap((each) => (each.commands.length > 0 ? [each.name()] : []));
  expect(names).toEqual(expect.arrayContaining(['skills', 'imports', 'profiles', 'config']));
  for (const name of [undefined, ...names]) {
    const program = createProgram();
    const parent = program.commands.find((each) => each.name() === name) ?? program;
    const meant = parent.commands[0].name();
    let said = '';
    parent.exitOverride().configureOutput({ writeErr: (text) => void (said += text) });
    const args = [...(name ? [name] : []), `${meant}x`];
    await expect(program.parseAsync(args, { from: 'user' })).rejects.toThrow(`unknown command '${meant}x'`);
    expect(said).toMatch(new RegExp(`Did you mean.* ${meant}[^]*--help`));
  }
});

test.each([
  [{}, false],
  [{ FORCE_COLOR: '1' }, true],
  [{ FORCE_COLOR: '0' }, false],
  [{ FORCE_COLOR: 'false' }, false],
  [{ FORCE_COLOR: '1', NO_COLOR: '1' }, false],
])('in a pipe, %o gives colour: %s', async (env, coloured) => {
  const box = new Sandbox();
  Object.assign(box.env, { NO_COLOR: undefined }, env);
  const { stdout } = await box.sri('config', 'validate');
  expect([stdout.includes('is valid'), stdout.includes('\x1b[')]).toEqual([true, coloured]);
});

test('the help leads with six commands, and the rest are one step away', async () => {
  const box = new Sandbox();
  const listed = async (...args) =>
    [...(await box.sri(...args)).stdout.matchAll(/^ {2}([a-z]+)\b/gm)].map(([, name]) => name);
  const all = createProgram().commands.map((each) => each.name());
  expect(await listed('--help')).toEqual(['demo', 'runs', 'show', 'skills', 'ui', 'install']);
  expect((await box.sri('help')).stdout).toContain(`sri --help-all lists all ${all.length} commands`);
  expect(await listed('--help-all')).toEqual(expect.arrayContaining(all));
  expect(await listed('token', '--help')).toEqual(expect.arrayContaining(['create', 'list', 'revoke']));
  expect((await box.sri('forgot')).stderr).toContain('Did you mean forget');
});
