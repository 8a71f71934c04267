// Applies expectations.yaml, in which an author states expectations exactly, on top of the extracted ones.
import type { Expectation } from '../../model/expectation.js';
import { unique } from '../../util/lists.js';
import { DECLARED_FILE, type Extraction, type ExtractionProblem } from '../version.js';
import { conflictsOf } from './conflicts.js';
import { type SkillFacts, type Stated, compileEntry } from './entries.js';
import { type Issue, type Path, YamlLocation } from './location.js';
import { type ParsedFile, type YamlError, readDeclared } from './read.js';
import { compileIgnored, replaces } from './replace.js';
import { normalized } from './targets.js';

const UNUSED_IGNORE = 'SKILL.md gives no such expectation. Name one that `sri skills inspect` shows, or remove this.';

/** A file with an error is not used at all: applying a part of it would mean something that nobody wrote. */
export function applyDeclared(text: string, extracted: Expectation[], skill: SkillFacts): Extraction {
  const parsed = readDeclared(text);
  if (Array.isArray(parsed)) return { expectations: extracted, problems: invalid(parsed) };
  const { expectations, errors, warnings } = compileFile(parsed, extracted, skill);
  const located = ({ path, message }: Issue): YamlError => ({ line: parsed.lineOf(path), message });
  if (errors.length > 0) return { expectations: extracted, problems: invalid(errors.map(located)) };
  const problems = warnings.map(
    (warning): ExtractionProblem => ({
      severity: 'warning',
      code: warning.code,
      file: DECLARED_FILE,
      ...located(warning),
    }),
  );
  return { expectations, problems };
}

function invalid(errors: YamlError[]): ExtractionProblem[] {
  const distinct = new Map(errors.map((error) => [`${error.line} ${error.message}`, error]));
  return [...distinct.values()]
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => ({
      severity: 'error',
      code: 'expectations_invalid',
      message: `${message} Until this is fixed, none of ${DECLARED_FILE} is used.`,
      file: DECLARED_FILE,
      line,
    }));
}

type Warning = Issue & Pick<ExtractionProblem, 'code'>;

const warningAt = ({ path }: YamlLocation, code: Warning['code'], message: string): Warning => ({
  code,
  path,
  message,
});

interface Compiled {
  expectations: Expectation[];
  errors: Issue[];
  warnings: Warning[];
}

const entryOf = ([key, at]: Path): string => `${String(key)} ${typeof at === 'number' ? at : ''}`;

function compileFile(
  { file, lineOf, errors: malformed }: ParsedFile,
  extracted: Expectation[],
  skill: SkillFacts,
): Compiled {
  const found: Issue[] = [];
  const root = new YamlLocation(found);
  const entries = root.at('expectations').items(file.expectations);
  const stated = entries.flatMap(
    ([entry, location]) => compileEntry(entry, location, lineOf(location.path), skill) ?? [],
  );
  const items = root.at('ignore').items(file.ignore);
  const ignored = items.flatMap(([item, location]) => compileIgnored(item, location, skill) ?? []);
  const isDropped = (each: Expectation): boolean =>
    ignored.some(({ matches }) => matches(each)) || stated.some((entry) => replaces(entry, each));
  const kept = file.extract === false ? [] : extracted.filter((each) => !isDropped(each));

  const ignoredTargets = new Set(items.flatMap(([item]) => (typeof item === 'string' ? [normalized(item)] : [])));
  for (const { location, target, basic } of stated) {
    if (basic && ignoredTargets.has(target))
      location.at('target').error('This target is also under `ignore`. Keep one of the two.');
  }
  // `before` may name an entry that did not compile.
  if (stated.length === entries.length) resolveBefore(stated, kept);

  const broken = new Set([...malformed, ...found].map(({ path }) => entryOf(path)));
  const conflicts = conflictsOf(
    stated.filter(({ location }) => !broken.has(entryOf(location.path))),
    kept,
  );
  for (const { location, message, severity } of conflicts) if (severity === 'error') location.error(message);
  const unused = ignored.filter(({ matches }) => !extracted.some(matches));
  return {
    expectations: [...kept, ...stated.map(({ expectation }) => expectation)],
    errors: [...malformed, ...withoutFollowOnErrors(found, malformed)],
    warnings: [
      ...conflicts.map(({ location, message }) => warningAt(location, 'expectations_conflict', message)),
      ...unused.map(({ location }) => warningAt(location, 'expectations_unused_ignore', UNUSED_IGNORE)),
    ],
  };
}

/** A malformed key was removed from its entry, so the errors that only say that a key is missing are not the author's. */
function withoutFollowOnErrors(found: Issue[], malformed: Issue[]): Issue[] {
  const incomplete = new Set(malformed.map(({ path }) => entryOf(path)));
  const needsAnotherKey = ([, , key]: Path): boolean => key === undefined || key === 'action' || key === 'by_script';
  return found.filter(({ path }) => !(incomplete.has(entryOf(path)) && needsAnotherKey(path)));
}

/** Checks that each target under `before` is some step's, and gives it the spelling that the step compiled to. */
function resolveBefore(stated: Stated[], kept: Expectation[]): void {
  const isStep = ({ strength }: Expectation): boolean => strength !== 'prohibited';
  const extracted = unique(kept.filter(isStep).map(({ target }) => target));
  const targets = new Map(extracted.map((target) => [target, target]));
  for (const { target, expectation } of stated) if (isStep(expectation)) targets.set(target, expectation.target);
  const choices = extracted.length > 0 ? `, stated here or extracted: ${extracted.slice(0, 20).join(', ')}` : '';
  for (const { expectation, location } of stated) {
    if (!expectation.before || !isStep(expectation)) continue;
    if (expectation.before.some((target) => !targets.has(target)))
      location
        .at('before')
        .error(`\`before\` needs an action, as in \`{ run: git push }\`, or another expectation's target${choices}.`);
    expectation.before = expectation.before.map((target) => targets.get(target) ?? target);
  }
}
