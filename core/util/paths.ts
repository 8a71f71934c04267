// Paths in evidence come from other machines too, so they are text with forward slashes, never looked up on disk.
import { posix } from 'node:path';

/** Stands for a folder that the evidence does not name, as in `$TOOLS/run.sh`. */
export const UNKNOWN_FOLDER = '…';

const isRooted = (path: string): boolean => /^(\/|[A-Za-z]:\/|~(\/|$)|…(\/|$))/.test(path);

/** True when the path says exactly where it is. */
export const isAbsolute = (path: string): boolean => path[0] === '/' || /^[A-Za-z]:\//.test(path);

/**
 * Joins a path to the working directory, where that is known, and cleans it. It never looks at the disk.
 *
 * @example
 * resolvePath('../out/a.md', '/repo/app'); // '/repo/out/a.md'
 */
export function resolvePath(path: string, cwd?: string): string {
  const slashed = /^[A-Za-z]:\\|^\.{1,2}\\/.test(path) ? path.replaceAll('\\', '/') : path;
  const joined = isRooted(slashed) || cwd === undefined ? slashed : `${resolvePath(cwd)}/${slashed}`;
  const clean = /\/\/|(^|\/)\.\.?(\/|$)/.test(joined) ? posix.normalize(joined) : joined;
  return clean.length > 1 && clean.endsWith('/') ? clean.slice(0, -1) : clean;
}

export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

export const folderOf = (path: string): string => posix.dirname(path);

export const isWithin = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/' || folder === '/');

/**
 * The part of `path` below `folder`, or undefined. A path whose start is unknown (`~/…`, `$VAR/…`, or relative to an
 * unknown directory) counts when its leading folders are the last ones of `folder`.
 */
export function below(folder: string, path: string): string | undefined {
  if (path.length > folder.length && isWithin(path, folder)) return path.slice(folder === '/' ? 1 : folder.length + 1);
  if (isAbsolute(path) && isAbsolute(folder)) return undefined;
  if (isAbsolute(path)) {
    const known = `/${withoutUnknownStart(folder)}/`;
    const at = path.indexOf(known);
    return at < 0 ? undefined : path.slice(at + known.length);
  }
  const tail = withoutUnknownStart(path);
  for (let cut = tail.lastIndexOf('/'); cut > 0; cut = tail.lastIndexOf('/', cut - 1)) {
    if (folder.endsWith(`/${tail.slice(0, cut)}`)) return tail.slice(cut + 1);
  }
  return undefined;
}

export const withoutUnknownStart = (path: string): string => path.replace(/^((~|…|\.\.)\/)+/, '');

/** True when two spellings can be shown to name one file. */
export function samePath(a: string, b: string): boolean {
  if (a === b) return true;
  if (isAbsolute(a) && isAbsolute(b)) return false;
  const [exact, vague] = isAbsolute(b) || (!isAbsolute(a) && b.length > a.length) ? [b, a] : [a, b];
  return exact.endsWith(`/${withoutUnknownStart(vague)}`);
}

/** Relative when inside the project, as people name their files. */
export const projectPath = (path: string, project: string | null): string =>
  project !== null && isAbsolute(path) && isAbsolute(project) ? (below(project, path) ?? path) : path;

export const isSkillFile = (path: string): boolean => /(^|\/)skill\.md$/i.test(path);
