// The simulated state of one shell process: its folder, variables and options.
import { UNKNOWN_FOLDER } from '../util/paths.js';
import type { Flow } from './flow.js';
import { UNKNOWN } from './operand.js';

const MAX_VARIABLES = 200;
const MAX_VALUE = 4096;

/** A scalar is a list of one. */
export interface Variable {
  values: readonly string[];
  /** Set by `code=$?`: the status that was kept, and the command that kept it. */
  status?: { flow: Flow; keeper: bigint };
}

export interface Scope {
  cwd: string | undefined;
  previousCwd: string | undefined;
  pushed: readonly (string | undefined)[];
  variables: Map<string, Variable>;
  positional: readonly string[] | undefined;
  errexit: boolean;
  pipefail: boolean;
}

export const newScope = (cwd: string | undefined): Scope => ({
  cwd,
  previousCwd: UNKNOWN_FOLDER,
  pushed: [],
  variables: new Map(),
  positional: undefined,
  errexit: false,
  pipefail: false,
});

export const copyScope = (scope: Scope): Scope => ({
  cwd: scope.cwd,
  previousCwd: scope.previousCwd,
  pushed: scope.pushed,
  variables: new Map(scope.variables),
  positional: scope.positional,
  errexit: scope.errexit,
  pipefail: scope.pipefail,
});

/** A long value is no path, and each use of it would copy it. */
export const bounded = (values: readonly string[]): readonly string[] =>
  values.reduce((sum, value) => sum + value.length + 1, 0) > MAX_VALUE ? [UNKNOWN] : values;

export function setVariable(scope: Scope, name: string, values: readonly string[], status?: Variable['status']): void {
  if (scope.variables.size >= MAX_VARIABLES && !scope.variables.has(name)) return;
  scope.variables.set(name, { values: bounded(values), status });
}

/** What a branch changed is unknown after it, since it may not have run. */
export function forgetChanges(scope: Scope, branch: Scope): void {
  if (branch.cwd !== scope.cwd) scope.cwd = UNKNOWN_FOLDER;
  scope.errexit &&= branch.errexit;
  scope.pipefail &&= branch.pipefail;
  for (const [name, variable] of branch.variables) {
    if (scope.variables.get(name) !== variable) setVariable(scope, name, [UNKNOWN]);
  }
}

/** Applies the options of `set` or of a shell's own command line. */
export function setOptions(scope: Scope, args: readonly string[]): void {
  for (const [index, option] of args.entries()) {
    if (option === '--') return;
    if (!/^[-+][a-zA-Z]+$/.test(option)) continue;
    const named = option.includes('o') ? args[index + 1] : undefined;
    if (option.includes('e') || named === 'errexit') scope.errexit = option[0] === '-';
    if (named === 'pipefail') scope.pipefail = option[0] === '-';
  }
}
