// Looks for skills on disk. Agents differ only in the rule that they give.
import { type Dirent, existsSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { causeOf, codeOf } from '../util/errors.js';
import { isSkillFile } from '../util/paths.js';

export interface WalkRule {
  /** How many folders below the root a skill may lie. */
  depth: number;
  /** Whether the root may itself be a skill. */
  self: boolean;
  /** Whether linked folders are entered. */
  links: boolean;
  /** Folders that are not entered, by name. */
  skips?(name: string): boolean;
  /** Whether a skill's own folder is left unsearched for more skills. */
  stopsAtSkill?: boolean;
  /** The most folders to enter. */
  limit?: number;
}

export interface SkillLocation {
  path: string;
  real_path: string;
  /** `linked_file`: its SKILL.md is a link. `broken_link`: a link that leads nowhere, directly in a `skills` folder. */
  kind: 'folder' | 'linked_file' | 'broken_link';
}

export type Skipped = (file: string, reason: string) => void;

const DEFAULT_LIMIT = 20_000;

export const isAbsence = (cause: unknown): boolean => ['ENOENT', 'ENOTDIR', 'ELOOP'].includes(codeOf(cause) ?? '');

/**
 * The folders under `root` that hold a SKILL.md in any letter case: shallow ones first, each real folder once.
 * `visit` is shown each folder, and says whether to look below it.
 */
export async function walkSkills(
  root: string,
  rule: WalkRule,
  skipped?: Skipped,
  visit?: (folder: string, entries: readonly Dirent[]) => boolean,
): Promise<SkillLocation[]> {
  const places: SkillLocation[] = [];
  const seen = new Set<string>();
  const queue = [{ folder: root, depth: 0, link: false }];
  const limit = rule.limit ?? DEFAULT_LIMIT;
  for (const { folder, depth, link } of queue) {
    if (seen.size >= limit) {
      skipped?.(root, `only its first ${limit} folders were searched`);
      break;
    }
    let entries: Dirent[];
    let real_path: string;
    try {
      [entries, real_path] = await Promise.all([fs.readdir(folder, { withFileTypes: true }), fs.realpath(folder)]);
    } catch (cause) {
      if (!isAbsence(cause)) skipped?.(folder, causeOf(cause));
      else if (link && path.basename(path.dirname(folder)) === 'skills' && !existsSync(folder)) {
        places.push({ path: folder, real_path: folder, kind: 'broken_link' });
      }
      continue;
    }
    if (seen.has(real_path)) continue;
    seen.add(real_path);
    entries.sort((a, b) => (a.name < b.name ? -1 : 1));
    const file = entries.find((entry) => isSkillFile(entry.name) && !entry.isDirectory());
    if (file && (depth > 0 || rule.self)) {
      places.push({ path: folder, real_path, kind: file.isSymbolicLink() ? 'linked_file' : 'folder' });
    }
    if (visit?.(folder, entries) === false || depth === rule.depth || (file && rule.stopsAtSkill)) continue;
    for (const entry of entries) {
      const linked = entry.isSymbolicLink();
      if (entry === file || !(linked ? rule.links : entry.isDirectory()) || rule.skips?.(entry.name)) continue;
      queue.push({ folder: path.join(folder, entry.name), depth: depth + 1, link: linked });
    }
  }
  return places;
}

/** A folder and all above it, nearest first. */
export function foldersUp(folder: string): string[] {
  const parent = path.dirname(folder);
  return parent === folder ? [folder] : [folder, ...foldersUp(parent)];
}

/** From `cwd` up to the root of its repository, nearest first. Undefined outside a repository. */
export function foldersUpToRepository(cwd: string, markers: readonly string[] = ['.git']): string[] | undefined {
  const folders = foldersUp(cwd);
  const root = folders.findIndex((folder) => markers.some((marker) => existsSync(path.join(folder, marker))));
  return root < 0 ? undefined : folders.slice(0, root + 1);
}
