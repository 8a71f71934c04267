// Applies expectations files to a version of a skill. An entry counts only where the version has its line or its files.
import type { Expectation } from '../../model/expectation.js';
import type { SkillProblem, SkillVersion } from '../../model/skill.js';
import { type CompiledFile, NO_ENTRIES, type StatedEntry, type StatedFile } from '../../model/stated-file.js';
import { unique } from '../../util/lists.js';
import { DECLARED_FILE } from '../version.js';
import { lineFinder } from './follow-lines.js';
import { drops, replaces } from './replace.js';

export type FitVersion = Pick<SkillVersion, 'files' | 'expectations' | 'line_words'>;

/** With those that the text places in the skill's folder, which the agent is to use whether or not they are there. */
export const bundledFilesOf = ({ files, expectations }: FitVersion): string[] =>
  unique([...files, ...expectations.flatMap(({ kind, target }) => (kind === 'resource' ? target : []))]);

export interface Fit {
  /** The earlier expectations that the file leaves in place. */
  kept: Expectation[];
  /** Each with its `skill_line` in this version. */
  entries: StatedEntry[];
  stale: StatedEntry[];
}

export function fit(file: CompiledFile, version: FitVersion): Fit {
  const lineOf = lineFinder(file.line_words, version.line_words ?? '');
  const bundled = new Set(bundledFilesOf(version));
  const [entries, stale]: [StatedEntry[], StatedEntry[]] = [[], []];
  for (const entry of file.entries) {
    const skill_line = entry.anchor && lineOf(entry.anchor);
    if (skill_line !== undefined) entries.push({ ...entry, expectation: { ...entry.expectation, skill_line } });
    else (entry.anchor || !entry.files.every((each) => bundled.has(each)) ? stale : entries).push(entry);
  }
  const ignored = file.ignored.map((item) => ({ item, line: item.anchor && (lineOf(item.anchor) ?? 0) }));
  const isDropped = (each: Expectation): boolean =>
    ignored.some(({ item, line }) => drops(item, line, each)) || entries.some((entry) => replaces(entry, each));
  // A file of which nothing fits was written for another text, and must not switch this one's checks off.
  const extracts = file.extract || (entries.length === 0 && stale.length > 0);
  return { kept: extracts ? version.expectations.filter((each) => !isDropped(each)) : [], entries, stale };
}

/** A file in the skill's folder is named from there, as its other files are. */
export const nameOfFile = ({ scope, path }: Pick<StatedFile, 'scope' | 'path'>): string =>
  scope === 'skill' ? DECLARED_FILE : path;

function staleProblem({ expectation: { line }, anchor }: StatedEntry): Omit<SkillProblem, 'file'> {
  const message = anchor
    ? `This entry is stale, and is not checked: SKILL.md no longer has what was its line ${anchor.line}. Remove the entry, or give it a new \`skill_line\` and no \`line_hash\`.`
    : 'This entry is stale, and is not checked: the skill no longer has a file that it names. Remove or correct it.';
  return { severity: 'warning', code: 'expectations_stale', message, line };
}

const isError = ({ severity }: Pick<SkillProblem, 'severity'>): boolean => severity === 'error';

export type FileToApply = CompiledFile & Pick<StatedFile, 'scope' | 'path' | 'changed_at'>;

/** The version with `files` applied in order, and what is wrong in them for this version. */
export function applyStated<Version extends FitVersion>(
  version: Version,
  files: readonly FileToApply[],
): { version: Version & Pick<SkillVersion, 'stated'>; problems: SkillProblem[] } {
  if (files.length === 0) return { version, problems: [] };
  const problems: SkillProblem[] = [];
  // An earlier release stored the entries of expectations.yaml with the version.
  let applied = { ...version, expectations: version.expectations.filter(({ file }) => file === undefined) };
  for (const each of files) {
    const file = nameOfFile(each);
    const { kept, entries, stale } = fit(each.problems.some(isError) ? NO_ENTRIES : each, applied);
    const stated = entries.map(({ expectation }) => ({ ...expectation, file }));
    // A verification is taken for a script only if it is among the files, which are guessed for a session's copy.
    const scripts = entries.flatMap((entry) => (entry.expectation.kind === 'verification' ? entry.files : []));
    applied = { ...applied, expectations: [...kept, ...stated], files: unique([...applied.files, ...scripts]) };
    problems.push(...[...each.problems, ...stale.map(staleProblem)].map((problem) => ({ ...problem, file })));
  }
  const errors = problems.filter(isError).map(({ file, line, message }) => ({ file, line, message }));
  const changed_at = Math.max(...files.map((each) => each.changed_at));
  return { version: { ...applied, stated: { changed_at, errors } }, problems };
}
