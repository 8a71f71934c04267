// Reads an expectations file from disk, for a scan, a lint or a dry run.
import path from 'node:path';
import type { SkillProblem, SkillVersion } from '../../model/skill.js';
import { type CompiledFile, NO_ENTRIES } from '../../model/stated-file.js';
import type { SkillFolder } from '../../skills/finder-types.js';
import { type SkillError, error, mergeProblems } from '../../skills/problems.js';
import { readTextFile } from '../../skills/text-file.js';
import { causeOf } from '../../util/errors.js';
import { DECLARED_FILE } from '../version.js';
import { applyStated } from './fit.js';

export interface StatedText {
  text: string;
  /** Set if the file cannot be read as text. */
  errors: SkillError[];
}

export async function readStatedText(file: string): Promise<StatedText> {
  try {
    const { text = '', errors } = await readTextFile(file);
    return { text, errors };
  } catch (cause) {
    return { text: '', errors: [error('unreadable', null, `The file cannot be read: ${causeOf(cause)}.`)] };
  }
}

export async function compileText(
  { text, errors }: StatedText,
  version: SkillVersion,
  previous?: CompiledFile,
): Promise<CompiledFile> {
  if (errors.length > 0) return { ...NO_ENTRIES, ...previous, problems: errors };
  // The YAML parser is slow to load, and most scans find no changed file.
  return (await import('../yaml/compile.js')).compileFile(text, version, previous);
}

/** A folder with its own expectations.yaml applied. There is no store here, so lines are taken as they are now. */
export async function withOwnFile(folder: SkillFolder): Promise<SkillFolder> {
  if (!folder.stated) return folder;
  const file = path.join(folder.path, DECLARED_FILE);
  const compiled = await compileText(await readStatedText(file), folder.version);
  const applied = applyStated(folder.version, [{ ...compiled, scope: 'skill', path: file, changed_at: 0 }]);
  const problems: SkillProblem[] = mergeProblems([...folder.problems, ...applied.problems]);
  return { ...folder, version: applied.version, problems };
}
