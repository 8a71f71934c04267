// Finds what was meant as a skill but lies in a skills folder in a shape that the agent does not load.
import { existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import type { SkillProblem } from '../model/skill.js';
import { isSkillFile } from '../util/paths.js';
import type { SkillRoot } from './agent-rule-types.js';
import { isIgnoredFile } from './bundled-files.js';
import { error } from './problems.js';
import { readTextFile } from './text-file.js';
import { foldersUp, walkSkills } from './walk.js';

export interface MisplacedSkill {
  name: string;
  /** Its folder, or the file itself if it has no folder. */
  path: string;
  real_path: string;
  problem: SkillProblem;
}

const EXTRA_DEPTH = 4;
const MAX_FOLDERS = 2000;
const MARKDOWN = /\.(md|mdx|markdown)(\.txt)?$/i;
/** Such as SKILLS.md, SKILL.md.txt and deploy.skill.md. */
const NEARLY_SKILL_FILE = /^(.*[._-])?skills?(\.(md|mdx|markdown|txt))+$/i;
const ARCHIVE = /\.(skill|zip)$/i;

const stemOf = (file: string): string => file.replace(/([._-]skill)?(\.(md|mdx|markdown|txt|skill|zip))+$/i, '');

/** Notes and READMEs lie in skills folders too, so a file counts only if its frontmatter names or describes it. */
async function frontmatterOf(file: string): Promise<{ name: string | null; described: boolean } | undefined> {
  if (!MARKDOWN.test(file) || !(await fs.stat(file).catch(() => undefined))?.isFile()) return undefined;
  const text = (await readTextFile(file).catch(() => undefined))?.text;
  if (!text?.trimStart().startsWith('---')) return undefined;
  const { splitSkill, textOf } = await import('./frontmatter.js');
  const { values } = splitSkill(text).frontmatter;
  const [name, described] = [textOf(values.name), 'description' in values];
  return name !== null || described ? { name, described } : undefined;
}

async function looseFiles(root: string, names: readonly string[], title: string): Promise<MisplacedSkill[]> {
  const found: MisplacedSkill[] = [];
  for (const file of names.filter((name) => !name.startsWith('.'))) {
    const at = path.join(root, file);
    const frontmatter = await frontmatterOf(at);
    const packed = ARCHIVE.test(file) && !existsSync(path.join(root, stemOf(file)));
    if (!frontmatter && !packed && !isSkillFile(file)) continue;
    const name = (isSkillFile(file) && frontmatter?.name) || stemOf(file);
    const fix = `${packed ? 'Unpack it, so that there is' : 'Move it to'} ${name}/SKILL.md`;
    const message = `${file} lies loose in the skills folder, and ${title} loads only folders that hold a SKILL.md. ${fix}.`;
    const real_path = await fs.realpath(at).catch(() => at);
    found.push({ name, path: at, real_path, problem: { ...error('loose_file', null, message), file } });
  }
  return found;
}

async function misnamedFile(folder: string, names: readonly string[]): Promise<string | undefined> {
  const own = path.basename(folder).toLowerCase();
  const markdown = names.filter((name) => MARKDOWN.test(name));
  const byName =
    names.find((name) => NEARLY_SKILL_FILE.test(name)) ?? markdown.find((name) => stemOf(name).toLowerCase() === own);
  if (byName) return byName;
  for (const name of markdown) {
    const frontmatter = await frontmatterOf(path.join(folder, name));
    if (frontmatter?.name === own || (frontmatter?.described && markdown.length === 1)) return name;
  }
  return undefined;
}

/** `title` is the agent's. What lies inside a skill is one of its bundled files, and is never misplaced. */
export async function findMisplaced(
  { path: root, walk, plugins = [] }: Pick<SkillRoot, 'path' | 'walk' | 'plugins'>,
  title: string,
): Promise<MisplacedSkill[]> {
  const skips = (name: string): boolean => name.startsWith('.') || isIgnoredFile(name) || !!walk.skips?.(name);
  const files = new Map<string, string[]>();
  const depth = walk.depth === 1 ? 1 + EXTRA_DEPTH : walk.depth;
  const places = await walkSkills(root, { ...walk, depth, skips, limit: MAX_FOLDERS }, undefined, (folder, entries) => {
    const names = entries.filter((entry) => !entry.isDirectory()).map(({ name }) => name);
    const isLoaded =
      (folder !== root && plugins.includes(folder)) || (names.some(isSkillFile) && (folder !== root || walk.self));
    if (!isLoaded) files.set(folder, names);
    return !isLoaded;
  });
  const found = await looseFiles(root, files.get(root) ?? [], title);
  for (const { path: folder, real_path } of places) {
    const inside = path.relative(root, folder).split(path.sep);
    if (inside.length <= walk.depth || plugins.includes(folder)) continue;
    const name = path.basename(folder);
    const message = `It lies too deep, in ${inside.join('/')}: ${title} looks only one folder below the skills folder. Move or link it to ${path.basename(root)}/${name}.`;
    found.push({ name, path: folder, real_path, problem: { ...error('too_deep', null, message), file: 'SKILL.md' } });
  }
  const groups = new Set(places.flatMap((place) => foldersUp(place.path)));
  for (const [folder, names] of files) {
    const file = path.dirname(folder) === root && !groups.has(folder) && (await misnamedFile(folder, names));
    if (!file) continue;
    const message = `The folder has ${file} but no SKILL.md, the only name that ${title} loads. Rename the file to SKILL.md.`;
    const real_path = await fs.realpath(folder).catch(() => folder);
    const problem = { ...error('file_misnamed', null, message), file };
    found.push({ name: path.basename(folder), path: folder, real_path, problem });
  }
  return found;
}
