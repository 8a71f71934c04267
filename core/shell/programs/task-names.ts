// Derives a purpose from the name of a project's task or script: `test:unit`, `check-types`, `run_tests.sh`.
import { isTestName } from '../../model/file-kinds.js';
import type { CommandPurpose } from '../../model/vocabulary.js';
import { setOf, tableOf } from '../options.js';

const PURPOSES = tableOf<CommandPurpose>({
  'test tests spec specs e2e unittest unittests runtests pytest jest vitest rspec coverage': 'test',
  'lint lints linter eslint stylelint clippy rubocop ruff flake8 pylint vet ktlint detekt checkstyle': 'lint',
  'typecheck typechecks typing tsc mypy pyright': 'typecheck',
  'build compile assemble': 'build',
  'check checks verify validate ci precommit preflight qa': 'check',
});
const FORMATTING = setOf('format fmt prettier spotless style');
const TYPES = setOf('type types ts');
/** A task with one of these words prepares or tidies up, as `db:test:prepare` and `clean-build` do. */
const UPKEEP = setOf(`install setup prepare clean deps deploy publish release generate gen seed init create start serve
  dev stop down up open report upload list data fixtures`);
/** Words that narrow a task. With those above, they are the only parts of a task's name that are kept in the clear. */
const QUALIFIERS = setOf(`run all and unit integration smoke fast quick slow full watch fix race cov changed staged prod
  docs web ui api app go py js pre commit`);

const partsOf = (name: string): string[] =>
  name
    .replace(/([a-z])([A-Z])/g, '$1-$2')
    .toLowerCase()
    .split(/[:_./#-]+/)
    .filter(Boolean);

const isKnown = (part: string): boolean =>
  PURPOSES.has(part) || FORMATTING.has(part) || TYPES.has(part) || QUALIFIERS.has(part);

/** Whether the name is made of common words alone, and so gives nothing of the project away. */
export const isCommonTaskName = (name: string): boolean => partsOf(name).every(isKnown);

export function combined(purposes: readonly (CommandPurpose | undefined)[]): CommandPurpose | undefined {
  const distinct = new Set(purposes.filter((purpose) => purpose !== undefined));
  return distinct.size > 1 ? 'check' : [...distinct][0];
}

export function purposeOfTask(name: string): CommandPurpose | undefined {
  const parts = name.length > 80 ? [] : partsOf(name);
  if (parts.some((part) => UPKEEP.has(part)) && PURPOSES.get(parts[0] ?? '') !== 'build') return undefined;
  const named = parts.flatMap((part) => PURPOSES.get(part) ?? []);
  const [first] = named;
  if (parts.includes('and')) return combined(named);
  if (first === 'build') return first;
  if (first === undefined) return parts.join('-') === 'pre-commit' ? 'check' : undefined;
  // `test:types`, `test:lint` and `format:check` are named after the command that they are grouped with.
  if (parts.some((part) => part === 'type' || part === 'types') || named.includes('typecheck')) return 'typecheck';
  if (named.includes('lint') || parts.some((part) => FORMATTING.has(part))) return 'lint';
  return named.find((purpose) => purpose !== 'check') ?? first;
}

/** A script's name must say nothing else: `check_fields.py` and `build_report.py` do work of their own. */
export function purposeOfScript(fileName: string): CommandPurpose | undefined {
  const stem = fileName.replace(/\.\w{1,4}$/, '');
  return (isCommonTaskName(stem) ? purposeOfTask(stem) : undefined) ?? (isTestName(fileName) ? 'test' : undefined);
}
