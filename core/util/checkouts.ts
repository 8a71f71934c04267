// Tells which repository a path belongs to, from the known checkouts or from the path itself. No disk is read.
import os from 'node:os';
import { isWithin, resolvePath } from './paths.js';

/** A working tree of a git repository. For the main checkout, `path` is `repository`. */
export interface Checkout {
  path: string;
  repository: string;
}

/** `REPO/.TOOL/worktrees/NAME`, `REPO/.worktrees/NAME` and `REPO.worktrees/NAME`. */
const WORKTREE = /^(.+?)(?:\/\.(?!git\/)[\w-]+\/|\/?\.)worktrees\/[^/]+/;
const USUAL_HOME = /^(?:~|\/root|(?:[A-Za-z]:|\/var|\/export|\/mnt\/[a-z])?\/(?:home|Users)\/[^/]+)$/;

/** Some tools keep the worktrees of every repository in the home folder, which is not their repository. */
const isHome = (folder: string): boolean => USUAL_HOME.test(folder) || folder === resolvePath(os.homedir());

function worktreeByName(path: string): Checkout | undefined {
  const [root, repository] = (path.includes('worktrees/') && WORKTREE.exec(path)) || [];
  return root && repository && !isHome(repository) ? { path: root, repository } : undefined;
}

/** The innermost checkout that holds a path. */
export function checkoutOf(path: string, known: readonly Checkout[] = []): Checkout | undefined {
  let inner: Checkout | undefined;
  for (const each of known) if (isWithin(path, each.path) && each.path.length > (inner?.path.length ?? 0)) inner = each;
  const named = worktreeByName(path);
  if (!named || named.path.length <= (inner?.path.length ?? 0)) return inner;
  // A worktree may have been made from within another, or from a subfolder.
  return { path: named.path, repository: checkoutOf(named.repository, known)?.repository ?? named.repository };
}

/** The main checkout of a project. A project that is in no known repository stands for itself. */
export const repositoryOf = (project: string | null, known?: readonly Checkout[]): string | null =>
  project === null ? null : (checkoutOf(project, known)?.repository ?? project);

/** For a path in a worktree, the same path in the main checkout. Any other path is returned as it is. */
export function inMainCheckout(path: string, known?: readonly Checkout[]): string {
  const checkout = checkoutOf(path, known);
  return checkout ? checkout.repository + path.slice(checkout.path.length) : path;
}

/** The known checkouts of the repository that a project is in. */
export function checkoutsAround(project: string | null, known: readonly Checkout[] = []): Checkout[] {
  const repository = repositoryOf(project, known);
  return known.filter((each) => each.repository === repository);
}
