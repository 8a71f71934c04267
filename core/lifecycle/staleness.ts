import { projectPath, samePath } from '../util/paths.js';
import type { Expectation } from '../model/skill.js';
import { type Attributed, expectationsOf } from './attribution.js';
import { didWrite } from './session/calls.js';
import type { Evidence } from './checks/evidence.js';
import { isOutput } from './checks/matching.js';

/**
 * The output, if any, that was edited after a verification passed. A new file that the check never covered,
 * such as a summary written afterwards, does not make it stale.
 */
export function editedAfter(
  verification: Expectation,
  passed: Attributed,
  { work, project }: Evidence,
): string | undefined {
  const writes = work.actions.filter(({ call, step }) => didWrite(call, step));
  const written = (when: (order: number) => boolean): string[] =>
    writes.filter((action) => when(action.order)).flatMap((action) => action.writes);
  const outputs = expectationsOf(work).filter((each) => each.kind === 'output' && each.strength !== 'prohibited');
  const given = [...(passed.step.uses ?? []), ...(passed.step.reads ?? [])];
  const before = written((order) => order < passed.order);

  const covered = (path: string): boolean => {
    if (given.some((each) => samePath(each, path))) return true;
    const declared = outputs.find((output) => isOutput(output.target, path));
    if (declared && declared.file === verification.file && declared.line < verification.line) return true;
    return (declared !== undefined || outputs.length === 0) && before.includes(path);
  };
  const edited = written((order) => order > passed.order).find(covered);
  return edited && projectPath(edited, project);
}
