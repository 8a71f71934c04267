// Finds the edits that make a passed verification stale or untrustworthy.
import { isGeneric } from '../../model/expectation-names.js';
import { fileKindOf } from '../../model/file-kinds.js';
import { projectPath, samePath } from '../../util/paths.js';
import type { Expectation } from '../../model/expectation.js';
import { didWrite } from '../session/calls.js';
import type { Evidence } from './evidence.js';
import { filesUsed, insideSkill, isOutput } from './matching.js';
import { positionOf } from './progress.js';
import { type Attributed, expectationsOf } from '../runs/run-draft.js';

/** The output, if any, that was edited after a verification passed. A new file that it never covered does not count. */
export function editedAfter(
  verification: Expectation,
  passed: Attributed,
  { run, project }: Evidence,
): string | undefined {
  const writes = run.actions.filter(({ call, step }) => didWrite(call, step));
  const written = (when: (order: number) => boolean): string[] =>
    writes.filter((action) => when(action.order)).flatMap((action) => action.writes);
  const outputs = expectationsOf(run).filter(
    (each) => each.kind === 'output' && each.strength !== 'prohibited' && !isGeneric(each),
  );
  const given = [...(passed.step.uses ?? []), ...(passed.step.reads ?? [])];
  const before = written((order) => order < passed.order);

  const covered = (path: string): boolean => {
    if (given.some((each) => samePath(each, path))) return true;
    // Tests, linters and builds say nothing of a document.
    if (passed.step.purpose && passed.step.purpose !== 'check' && fileKindOf(path) === 'document') return false;
    const declared = outputs.find((output) => isOutput(output.target, path));
    if (declared && positionOf(declared) < positionOf(verification)) return true;
    return (declared !== undefined || outputs.length === 0) && before.includes(path);
  };
  const edited = written((order) => order > passed.order).find(covered);
  return edited && projectPath(edited, project);
}

/** The verification's own script, or another script of its skill, if the agent edited it before it passed. */
export function scriptEditedBefore(passed: Attributed, { run, project }: Evidence): string | undefined {
  const { definition } = run;
  const { script } = passed.step;
  const isBundled = filesUsed(definition, passed, true).some(({ how }) => how === 'executed');
  const isOwn = (path: string): boolean =>
    isBundled &&
    fileKindOf(path) === 'source' &&
    (definition.version?.files.includes(insideSkill(definition, path) ?? '') ?? false);
  // Writing a test and then running it is the usual way of working.
  const isScript = (path: string): boolean =>
    script !== undefined && samePath(script, path) && (isBundled || fileKindOf(projectPath(path, project)) !== 'test');
  const edited = run.actions
    .filter(({ call, step, order }) => order < passed.order && didWrite(call, step))
    .flatMap(({ step }) => step.writes ?? [])
    .find((path) => isScript(path) || isOwn(path));
  return edited && (insideSkill(definition, edited) ?? projectPath(edited, project));
}
