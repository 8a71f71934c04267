// Compares action patterns by what they match.
import { matchesGlob } from '../../util/globs.js';
import { type ActionPattern, type Expectation, readsProjectFile } from '../../model/expectation.js';
import { isGeneric } from '../../model/expectation-names.js';

export const isRun = ({ kind, action }: ActionPattern): boolean =>
  kind === 'command' || kind === 'verification' || action === 'execute';

/** One command is the same action whether it is stated as a command, a verification or a bundled script. */
const typeOf = (pattern: ActionPattern): string => (isRun(pattern) ? 'run' : pattern.kind);

/** Equal for two patterns that match the same actions. */
export function actionKey(pattern: ActionPattern): string {
  const { target, action, subcommand, flags, focus, fails, own_thread } = pattern;
  const use = action === 'read';
  return JSON.stringify([typeOf(pattern), target, use, subcommand, flags?.toSorted(), focus, fails, own_thread]);
}

function includesTarget(wide: ActionPattern, narrow: ActionPattern): boolean {
  if (wide.category === 'any' || wide.target === narrow.target) return true;
  if (wide.category !== undefined && wide.category === narrow.category) return true;
  if (isGeneric(wide) || isGeneric(narrow)) return false;
  if (wide.kind === 'output' || readsProjectFile(wide))
    return !narrow.target.includes('*') && matchesGlob(wide.target, narrow.target);
  return isRun(wide) && narrow.target.startsWith(`${wide.target} `);
}

/** Whether every action that `narrow` matches is certain to match `wide`. */
export function includes(wide: ActionPattern, narrow: ActionPattern): boolean {
  const anyUse = wide.kind === 'resource' && wide.action === undefined && wide.target === narrow.target;
  if (typeOf(wide) !== typeOf(narrow) && !(anyUse && isRun(narrow))) return false;
  if (wide.action === 'read' && narrow.action !== 'read') return false;
  if (wide.flags && !narrow.flags?.every((flag) => wide.flags?.includes(flag))) return false;
  const limits = ['subcommand', 'focus', 'fails', 'own_thread'] as const;
  return limits.every((key) => !wide[key] || wide[key] === narrow[key]) && includesTarget(wide, narrow);
}

/** Whether a ban holds only for a part of a run, or only in some runs. */
export const isScoped = ({ precedes, follows, only_if }: Expectation): boolean => !!(precedes ?? follows ?? only_if);
