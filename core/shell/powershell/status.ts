// Follows `$LASTEXITCODE`, which only programs and scripts set. A `Flow`'s own status stands for `$?`.
import type { Context } from '../context.js';
import { anyStatus, type Flow, negated, restored, unknownStatus } from '../flow.js';
import { UNKNOWN } from '../operand.js';
import { type Scope, setVariable } from '../scope.js';
import { nameOf } from './values.js';

export const LAST_EXIT_CODE = 'lastexitcode';

/** The bit that the next command will get. */
export const nextBit = ({ state }: Context): bigint => 1n << BigInt(state.commands);

export function keepExitCode(scope: Scope, flow: Flow, keeper: bigint): void {
  setVariable(scope, LAST_EXIT_CODE, [UNKNOWN], { flow, keeper });
}

/** The flow by whether a variable that holds an exit code is zero. */
export function byExitCode(variable: string, now: Flow, scope: Scope): Flow {
  const kept = scope.variables.get(nameOf(variable))?.status;
  const from = anyStatus(now);
  if (!kept || !from) return unknownStatus(now);
  const { ok, failed } = restored(now, kept.flow, kept.keeper);
  const blame = failed?.blame ?? 0n;
  // An earlier test of the code may have ruled out one of the two.
  return {
    ok: from.failed & blame ? undefined : ok,
    failed: from.succeeded & blame ? undefined : failed && { ...failed, failed: failed.failed | blame },
  };
}

/** The flow by whether a condition holds, if the condition tests a status. */
export function byCondition(condition: string, now: Flow, scope: Scope): Flow | undefined {
  const text = condition.trim().toLowerCase();
  if (text === '$?') return now;
  if (/^(?:!|-not)\s*\$\?$/.test(text)) return negated(now);
  const [, variable, operator] = /^(\$\w+)(?:\s+-(eq|ne)\s+0)?$/.exec(text) ?? [];
  if (variable === undefined || !scope.variables.get(nameOf(variable))?.status) return undefined;
  const flow = byExitCode(variable, now, scope);
  return operator === 'eq' ? flow : negated(flow);
}
