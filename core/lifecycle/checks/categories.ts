// Tells whether one step of a call belongs to a category, such as any test run or any reviewing subagent.
import { type ActionPattern, type Category, readsProjectFile } from '../../model/expectation.js';
import type { Step } from '../../model/facts.js';
import { fileKindOf } from '../../model/file-kinds.js';
import type { FileKind } from '../../model/vocabulary.js';
import { isSkillFile, projectPath } from '../../util/paths.js';
import { setOf } from '../../shell/options.js';
import type { Call } from '../session/calls.js';

interface Action {
  call: Call;
  step: Step;
}

const SEARCH_PROGRAMS = setOf('grep rg ag fd find ls tree');
const SEARCH_TOOL = /^(?:grep|glob|ls|list|search)(?:_(?:files?|dir))?$/i;
const HISTORY = setOf('log status diff show blame');
/** Files in temporary folders do not count as outputs. */
const SCRATCH = /^(?:\/(?:private\/)?(?:tmp|var\/folders|dev)\/|…\/)/;

const inspects = ({ call, step }: Action): boolean =>
  step.reads !== undefined ||
  SEARCH_PROGRAMS.has(step.program ?? '') ||
  (step.program === 'git' && HISTORY.has(step.words?.[0] ?? '')) ||
  SEARCH_TOOL.test(call.tool ?? '') ||
  call.subagent?.role === 'explore';

function hasFileOfKind(paths: readonly string[] | undefined, category: Category, project: string | null): boolean {
  if (!paths) return false;
  const isKind = (kind: FileKind): boolean =>
    category === 'any' || kind === category || (category === 'change' && kind !== 'document');
  return paths
    .map((path) => projectPath(path, project))
    .some((path) => !SCRATCH.test(path) && isKind(fileKindOf(path)));
}

/** A project's own `check` task may do any kind of checking, so it is taken for each. */
const checks = ({ step: { purpose } }: Action, category: Category): boolean =>
  purpose === category ||
  (purpose === 'check' && category !== 'build') ||
  (purpose === 'build' && category === 'typecheck');

export function isOfCategory(pattern: ActionPattern, action: Action, project: string | null): boolean {
  const { kind, category } = pattern;
  const { call, step } = action;
  if (category === undefined) return false;
  if (kind === 'output') return hasFileOfKind(step.writes, category, project);
  if (readsProjectFile(pattern))
    return hasFileOfKind(
      step.reads?.filter((path) => !isSkillFile(path)),
      category,
      project,
    );
  if (kind === 'subagent')
    return call.subagent !== undefined && (category === 'any' || call.subagent.role === category);
  if (kind === 'tool') return category === 'todo' ? call.todo !== undefined : category === `todo_${call.todo}`;
  return category === 'inspect' ? inspects(action) : checks(action, category);
}
