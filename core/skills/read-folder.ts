// Reads one skill folder into its version and its problems, and caches the result.
import { createHash } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { isSkillFile } from '../util/paths.js';
import type { SkillProblem } from '../model/skill.js';
import { type Bundle, type BundledFile, changeTime, contentMark, listBundle, MAX_ENTRIES } from './bundled-files.js';
import { DECLARED_FILE, EXTRACTOR_VERSION, type ExtractionCache } from '../expectations/version.js';
import { lineWordsOf } from '../expectations/stated/line-words.js';
import type { SkillFolder } from './finder-types.js';
import { filledLinesOf, fingerprintOf, isTemplated, lineHashesOf } from './fingerprint.js';
import { mergeProblems, warning } from './problems.js';
import { readTextFile } from './text-file.js';
import { isAbsence } from './walk.js';

type Content = Pick<SkillFolder, 'version' | 'frontmatter' | 'problems'>;

const MISNAMED = /^\.?expectations?\.(ya?ml|json|toml)(\.txt)?$/i;
const MAX_CACHED = 5000;
/** File times move in ticks, so a file this fresh could change again and keep its times. */
const FRESH_MS = 100;

const cache = new Map<string, { signature: string; content: Content }>();

const misnamedIn = (files: readonly string[]): SkillProblem[] =>
  files
    .filter((file) => MISNAMED.test(file))
    .map((file) => ({
      ...warning('expectations_misnamed', null, `This file is not read. Name it ${DECLARED_FILE}.`),
      file,
    }));

async function readContent(
  folder: string,
  fileName: string,
  bundle: Bundle,
  recall?: ExtractionCache,
): Promise<Content> {
  // The YAML and Markdown parsers are slow to load, and most commands read no skill.
  const [{ splitSkill, textOf, toolsOf }, { specErrors }] = await Promise.all([
    import('./frontmatter.js'),
    import('./spec-rules.js'),
  ]);
  const { text, bytes, errors } = await readTextFile(path.join(folder, fileName));
  const skill = splitSkill(text ?? '');
  const folderName = path.basename(folder);
  if (text !== undefined) errors.push(...skill.errors, ...specErrors(skill, folderName));
  if (bytes.toString('utf8', 0, 3) === '\ufeff') {
    errors.push(warning('byte_order_mark', 1, 'The file starts with a byte order mark (BOM). Save it without one.'));
  }
  if (bytes.includes('---\r') && !bytes.includes('\n')) {
    errors.push(warning('line_ends', 1, 'The lines end in a bare CR. Save the file with LF or CRLF line ends.'));
  }
  if (fileName !== 'SKILL.md') errors.push(warning('file_name_case', null, 'Name the file SKILL.md, in this case.'));
  if (!bundle.complete) {
    errors.push(warning('too_many_files', null, `Only the first ${MAX_ENTRIES} files and folders were looked at.`));
  }

  const bundled = bundle.files.filter((file) => file.path !== fileName);
  const hash = createHash('sha256').update(text ?? bytes);
  for (const file of bundled) hash.update(`\0${file.path}\0${await contentMark(folder, file)}`);
  const digest = hash.digest('hex');

  const files = bundled.map((file) => file.path);
  const { body, firstLine, frontmatter } = skill;
  const extracted =
    (await recall?.(folder, digest)) ??
    (await import('../expectations/extract.js')).extractExpectations({ body, firstLine, folderName, files });
  return {
    frontmatter,
    version: {
      digest,
      extractor_version: EXTRACTOR_VERSION,
      name: textOf(frontmatter.values.name),
      description: textOf(frontmatter.values.description),
      license: textOf(frontmatter.values.license),
      compatibility: textOf(frontmatter.values.compatibility),
      allowed_tools: toolsOf(frontmatter.values['allowed-tools']),
      keys: Object.keys(frontmatter.lines),
      files,
      expectations: extracted.expectations,
      fingerprint: fingerprintOf(text ?? ''),
      templated: isTemplated(body),
      filled_lines: filledLinesOf(body),
      line_hashes: lineHashesOf(body, firstLine),
      line_words: lineWordsOf(text ?? ''),
    },
    problems: mergeProblems([
      ...errors.map((problem) => ({ ...problem, file: fileName })),
      ...misnamedIn(files),
      ...extracted.problems,
    ]),
  };
}

async function cached(
  key: string,
  files: readonly BundledFile[],
  changedAt: number,
  make: () => Promise<Content>,
): Promise<Content> {
  const signature = files
    .flatMap(({ path: name, stats: { ino, size, mtimeMs, ctimeMs } }) => [name, ino, size, mtimeMs, ctimeMs])
    .join('\0');
  const known = cache.get(key);
  const cacheable = Date.now() - changedAt > FRESH_MS;
  const content = known?.signature === signature ? known.content : await make();
  if (cache.size >= MAX_CACHED) cache.clear();
  if (cacheable) cache.set(key, { signature, content });
  return content;
}

async function read(folder: string, recall?: ExtractionCache): Promise<SkillFolder | undefined> {
  const names = await fs.readdir(folder);
  const file_name = names.includes('SKILL.md') ? 'SKILL.md' : names.find(isSkillFile);
  if (file_name === undefined) return undefined;
  const stats = await fs.stat(path.join(folder, file_name));
  if (!stats.isFile()) return undefined;
  const [bundle, real_path, entry] = await Promise.all([listBundle(folder), fs.realpath(folder), fs.lstat(folder)]);
  const changed_at = Math.max(bundle.changed_at, changeTime(stats), entry.isSymbolicLink() ? changeTime(entry) : 0);
  const files = [{ path: file_name, stats }, ...bundle.files];
  const content = await cached(folder, files, changed_at, () => readContent(folder, file_name, bundle, recall));
  return {
    path: folder,
    real_path,
    file_name,
    changed_at,
    ...content,
    ...(names.includes(DECLARED_FILE) && { stated: true }),
  };
}

/** Reads a command: a skill that is one Markdown file, with no bundled files and no need of frontmatter. */
export async function readCommandFile(file: string, recall?: ExtractionCache): Promise<SkillFolder> {
  const [stats, real_path] = await Promise.all([fs.stat(file), fs.realpath(file)]);
  const [file_name, changed_at] = [path.basename(file), changeTime(stats)];
  const content = await cached(file, [{ path: file_name, stats }], changed_at, () =>
    readContent(
      path.dirname(file),
      file_name,
      { files: [], changed_at, complete: true },
      recall && ((_, digest) => recall(file, digest)),
    ),
  );
  return { path: file, real_path, file_name, changed_at, ...content, problems: [] };
}

/**
 * Reads a skill as it is on disk; an unchanged one costs only a look at its files' times. Undefined when the folder
 * is gone or holds no SKILL.md. Rejects when the file cannot be read, for the caller to report.
 */
export const readSkillFolder = (folder: string, recall?: ExtractionCache): Promise<SkillFolder | undefined> =>
  read(path.resolve(folder), recall).catch((cause: unknown) => {
    if (isAbsence(cause)) return undefined;
    throw cause;
  });
