// Finds a repository's checkouts from git's own files, without running git.
import fs from 'node:fs';
import os from 'node:os';
import type { Checkout } from '../util/checkouts.js';
import { baseName, folderOf, isAbsolute, resolvePath } from '../util/paths.js';

const MAX_POINTER_BYTES = 4096;

function orNothing<Value>(read: () => Value): Value | undefined {
  try {
    return read();
  } catch {
    return undefined;
  }
}

const statOf = (file: string): fs.Stats | undefined => orNothing(() => fs.statSync(file, { throwIfNoEntry: false }));

/** The path that one of git's one-line files holds. It may be relative to the file's folder. */
function pointerIn(file: string, prefix = ''): string | undefined {
  const stats = statOf(file);
  if (!stats?.isFile() || stats.size > MAX_POINTER_BYTES) return undefined;
  const line = orNothing(() => fs.readFileSync(file, 'utf8').trim());
  return line?.startsWith(prefix) && !/[\n\0]/.test(line)
    ? resolvePath(line.slice(prefix.length), folderOf(file))
    : undefined;
}

/** The git folder that all worktrees share. Undefined for a main checkout, and for a submodule. */
function commonFolderOf(root: string): string | undefined {
  const own = pointerIn(`${root}/.git`, 'gitdir: ');
  // A worktree that git has pruned still points into its repository.
  return own && (pointerIn(`${own}/commondir`) ?? /^(.+\.git)\/worktrees\/[^/]+$/.exec(own)?.[1]);
}

/** The checkout that holds a path. A repository of dotfiles in the home folder does not own all that is below it. */
export function checkoutOnDisk(path: string): Checkout | undefined {
  const home = resolvePath(os.homedir());
  for (let root = path; isAbsolute(root) && root !== '/'; root = folderOf(root)) {
    if (root === home && root !== path) break;
    if (!statOf(`${root}/.git`)) continue;
    const common = commonFolderOf(root);
    if (common === undefined) return { path: root, repository: root };
    // A bare repository has no main checkout, so its own folder stands for one.
    return { path: root, repository: baseName(common).startsWith('.') ? folderOf(common) : common };
  }
  return undefined;
}

/** The checkout that holds a project, and all the others of its repository. */
export function checkoutsOnDisk(project: string): Checkout[] {
  const own = checkoutOnDisk(project);
  if (!own) return [];
  const { repository } = own;
  const list = `${commonFolderOf(own.path) ?? `${own.path}/.git`}/worktrees`;
  const linked = (orNothing(() => fs.readdirSync(list)) ?? []).flatMap(
    (name) => pointerIn(`${list}/${name}/gitdir`) ?? [],
  );
  return [...new Set([own.path, repository, ...linked.map(folderOf)])].map((path) => ({ path, repository }));
}
