// Lists and hashes the files in a skill's folder, for `read-folder.ts`.
import { hash } from 'node:crypto';
import type { Stats } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import { DECLARED_FILE } from '../expectations/version.js';
import { isWithin, resolvePath } from '../util/paths.js';

export const MAX_ENTRIES = 2000;
const MAX_HASHED_BYTES = 2 ** 20;

/** Files that tools leave behind. They are no part of a skill, and would make a new version of it at every run. */
const IGNORED_FILE =
  /^(\.(git|hg|svn|venv|tox|cache|idea|DS_Store)|\.\w+_cache|node_modules|__pycache__|Thumbs\.db|\._.*|\.#.*|.*(\.py[co]|\.sw[op]|~))$/;

export const isIgnoredFile = (name: string): boolean => IGNORED_FILE.test(name);

export interface BundledFile {
  /** Inside the skill, with forward slashes. */
  path: string;
  stats: Stats;
}

export interface Bundle {
  /** Sorted by path. */
  files: BundledFile[];
  changed_at: number;
  /** False when there was more than `MAX_ENTRIES`. */
  complete: boolean;
}

/** A file's last change, for a skill's `changed_at`. Copying and unpacking can set mtime back, but not ctime. */
export const changeTime = (stats: Stats): number => Math.floor(Math.max(stats.mtimeMs, stats.ctimeMs));

const absent = (): undefined => undefined;

/** Lists the files in a folder, shallow ones first, so that a bound cuts off the least likely to matter. The agent is not sent to expectations.yaml, so that is left out. */
export async function listBundle(root: string): Promise<Bundle> {
  const bundle: Bundle = { files: [], changed_at: 0, complete: true };
  const queue = [{ inside: '', stats: await fs.stat(root), above: [] as string[] }];
  let room = MAX_ENTRIES;
  for (const { inside, stats, above } of queue) {
    const folder = path.join(root, inside);
    const real = resolvePath(await fs.realpath(folder).catch(() => folder));
    if (above.some((outer) => isWithin(outer, real))) continue;
    const all = (await fs.readdir(folder).catch(absent)) ?? [];
    if (inside !== '' && all.includes('pyvenv.cfg')) continue;
    const names = all.filter((name) => !isIgnoredFile(name) && (inside !== '' || name !== DECLARED_FILE)).sort();
    // Only a folder's own time shows a deletion, but ignored files change that time too.
    if (names.length === all.length) bundle.changed_at = Math.max(bundle.changed_at, changeTime(stats));
    if (names.length > room) bundle.complete = false;
    const kept = names.slice(0, room);
    room -= kept.length;
    const found = await Promise.all(kept.map((name) => fs.stat(path.join(folder, name)).catch(absent)));
    for (const [at, entry] of found.entries()) {
      const name = path.posix.join(inside, kept[at] ?? '');
      if (entry?.isDirectory()) queue.push({ inside: name, stats: entry, above: [...above, real] });
      if (!entry?.isFile()) continue;
      bundle.files.push({ path: name, stats: entry });
      bundle.changed_at = Math.max(bundle.changed_at, changeTime(entry));
    }
    if (!bundle.complete) break;
  }
  bundle.files.sort((a, b) => (a.path < b.path ? -1 : 1));
  return bundle;
}

/** The hash of a file's content, or its size if the file is very large or unreadable. */
export async function contentMark(root: string, file: BundledFile): Promise<string> {
  const { size } = file.stats;
  const bytes = size > MAX_HASHED_BYTES ? undefined : await fs.readFile(path.join(root, file.path)).catch(absent);
  return bytes ? hash('sha256', bytes) : String(size);
}
