// Compiles an expectations file, in which an author states expectations exactly, against the skill's present version.
import { type Expectation, patternsOf } from '../../model/expectation.js';
import { type CompiledFile, type IgnoredItem, NO_ENTRIES, type StatedEntry } from '../../model/stated-file.js';
import { unique } from '../../util/lists.js';
import { Bundle } from '../bundled-paths.js';
import { type FitVersion, bundledFilesOf, fit } from '../stated/fit.js';
import { lineFinder } from '../stated/follow-lines.js';
import { drops } from '../stated/replace.js';
import { Anchors } from './anchors.js';
import { conflictsOf } from './conflicts.js';
import { type Stated, compileEntry } from './entries.js';
import { compileIgnored } from './ignore.js';
import { type Issue, type Path, YamlLocation } from './location.js';
import { type ParsedFile, type YamlError, readDeclared } from './read.js';
import { normalized } from './targets.js';

const UNUSED_IGNORE = 'SKILL.md gives no such expectation. Name one that `sri skills inspect` shows, or remove this.';

/** Ends the message of each error. */
export const NOT_USED = ' Until this is fixed, none of the file is used.';

/**
 * `previous` is the file as it last compiled. A file with an error is not used: applying a part of it would mean
 * something that nobody wrote.
 */
export function compileFile(text: string, version: FitVersion, previous?: CompiledFile): CompiledFile {
  const parsed = readDeclared(text);
  if (Array.isArray(parsed)) return invalid(parsed, previous);
  const { compiled, errors, warnings } = compileParsed(parsed, version, previous);
  const located = ({ path, message }: Issue): YamlError => ({ line: parsed.lineOf(path), message });
  if (errors.length > 0) return invalid(errors.map(located), previous);
  return {
    ...compiled,
    problems: warnings.map((each) => ({ severity: 'warning', code: each.code, ...located(each) })),
  };
}

function invalid(errors: YamlError[], previous = NO_ENTRIES): CompiledFile {
  const distinct = new Map(errors.map((error) => [`${error.line} ${error.message}`, error]));
  const problems = [...distinct.values()]
    .sort((a, b) => a.line - b.line)
    .map(({ line, message }) => ({
      severity: 'error' as const,
      code: 'expectations_invalid',
      message: message + NOT_USED,
      line,
    }));
  return { ...previous, problems };
}

type Warning = Issue & { code: string };

const warningAt = ({ path }: YamlLocation, code: string, message: string): Warning => ({ code, path, message });

const entryOf = ([key, at]: Path): string => `${String(key)} ${typeof at === 'number' ? at : ''}`;

function compileParsed(
  { file, lineOf, errors: malformed }: ParsedFile,
  version: FitVersion,
  previous: CompiledFile | undefined,
): { compiled: CompiledFile; errors: Issue[]; warnings: Warning[] } {
  const found: Issue[] = [];
  const root = new YamlLocation(found);
  // An entry about a file that the skill has since lost is stale, which is no error.
  const bundle = new Bundle(
    [...bundledFilesOf(version), ...(previous?.entries.flatMap(({ files }) => files) ?? [])],
    '',
  );
  const anchors = new Anchors(version.line_words ?? '', previous);

  const written = root.at('expectations').items(file.expectations);
  const stated = written.flatMap(([entry, location]): (Stated & StatedEntry)[] => {
    const placed = anchors.of(entry, location);
    const compiled = compileEntry(entry, location, lineOf(location.path), bundle);
    if (!compiled) return [];
    if (file.drafted_by !== undefined) compiled.expectation.drafted = true;
    const files = unique(patternsOf(compiled.expectation).flatMap(({ target }) => (bundle.has(target) ? target : [])));
    return [{ ...compiled, ...placed, files }];
  });
  const items = root.at('ignore').items(file.ignore);
  const ignored = items.flatMap(([item, location]): { item: IgnoredItem; location: YamlLocation }[] => {
    const placed = anchors.of(item, location);
    const matcher = compileIgnored(item, location, bundle);
    return matcher ? [{ item: { ...matcher, ...placed, line: lineOf(location.path) }, location }] : [];
  });
  const compiled: CompiledFile = {
    extract: file.extract !== false,
    entries: stated.map(({ location: _, basic: __, ...entry }) => entry),
    ignored: ignored.map(({ item }) => item),
    line_words: anchors.bases,
    problems: [],
  };
  const { kept } = fit(compiled, version);

  const ignoredTargets = new Set(items.flatMap(([item]) => (typeof item === 'string' ? [normalized(item)] : [])));
  for (const { location, target, basic } of stated) {
    if (basic && ignoredTargets.has(target))
      location.at('target').error('This target is also under `ignore`. Keep one of the two.');
  }
  // `before` may name an entry that did not compile.
  if (stated.length === written.length) resolveBefore(stated, kept);

  const broken = new Set([...malformed, ...found].map(({ path }) => entryOf(path)));
  const conflicts = conflictsOf(
    stated.filter(({ location }) => !broken.has(entryOf(location.path))),
    kept,
  );
  for (const { location, message, severity } of conflicts) if (severity === 'error') location.error(message);
  const presentLine = lineFinder(anchors.bases, version.line_words ?? '');
  const unused = ignored.filter(({ item }) => {
    const line = item.anchor && (presentLine(item.anchor) ?? 0);
    return !version.expectations.some((each) => drops(item, line, each));
  });
  return {
    compiled,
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
