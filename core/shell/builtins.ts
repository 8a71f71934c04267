// Simulates the commands that only change the shell's own state. These produce no step.
import { UNKNOWN_FOLDER } from '../util/paths.js';
import { toFolder, UNKNOWN } from './operand.js';
import { leadingOptions, tableOf } from './options.js';
import { type Scope, setOptions, setVariable } from './scope.js';

const MAX_PUSHED = 50;

function moveTo(scope: Scope, folder: string | undefined): void {
  scope.previousCwd = scope.cwd;
  scope.cwd = folder;
}

function cd(scope: Scope, args: readonly string[]): void {
  const [target = '~'] = leadingOptions(args).operands;
  moveTo(scope, target === '-' ? scope.previousCwd : toFolder(target, scope.cwd));
}

function pushd(scope: Scope, args: readonly string[]): void {
  scope.pushed = [...scope.pushed.slice(-MAX_PUSHED), scope.cwd];
  cd(scope, /^[^+-]/.test(args[0] ?? '') ? args : [UNKNOWN]);
}

function popd(scope: Scope): void {
  moveTo(scope, scope.pushed.length > 0 ? scope.pushed.at(-1) : UNKNOWN_FOLDER);
  scope.pushed = scope.pushed.slice(0, -1);
}

function shift(scope: Scope, [count = '1']: readonly string[]): void {
  scope.positional = /^\d+$/.test(count) ? scope.positional?.slice(Number(count)) : undefined;
}

export function forgetVariables(scope: Scope, names: readonly string[]): void {
  for (const name of names) if (scope.variables.has(name)) setVariable(scope, name, [UNKNOWN]);
}

export const BUILTINS = tableOf<(scope: Scope, args: readonly string[]) => void>({
  cd,
  pushd,
  popd,
  shift,
  set: setOptions,
  unset: (scope, names) => {
    for (const name of names) scope.variables.delete(name);
  },
  // These commands' assignments are made while their arguments are expanded.
  'export declare typeset local readonly': () => {},
  'shopt setopt umask ulimit alias unalias trap': () => {},
});
