// Compares and joins paths as text with forward slashes. Paths in events may be another machine's, so no disk is read.
import { posix } from 'node:path';
import { noteRawInput } from './raw-inputs.js';

/** Stands for a folder that the evidence does not name, as in `$TOOLS/run.sh`. */
export const UNKNOWN_FOLDER = '…';

const isRooted = (path: string): boolean => /^(\/|[A-Za-z]:(\/|$)|~(\/|$)|…(\/|$))/.test(path);

/** True when the path says exactly where it is. */
export const isAbsolute = (path: string): boolean => path[0] === '/' || /^[A-Za-z]:[/\\]/.test(path);

/** True for a path on a drive or a network share, with either kind of slash. */
export const isWindowsPath = (path: string | undefined): boolean =>
  path !== undefined && (path[1] === ':' ? /^[A-Za-z]:([/\\]|$)/.test(path) : path.startsWith('\\\\'));

/** One spelling for `c:\a`, `\\?\C:\a`, and the `/c/a` of Git Bash or `/cygdrive/c/a` of Cygwin. */
const fromWindows = (path: string): string =>
  path
    .replaceAll('\\', '/')
    .replace(/^\/\/\?\/(?:UNC(?=\/))?/, '')
    .replace(
      /^(?:([a-z]):|(?:\/cygdrive)?\/([a-z]))(?=\/|$)/i,
      (_, drive?: string, mount?: string) => `${(drive ?? mount)?.toUpperCase()}:`,
    );

/** Windows ignores case, and its own paths, as in the catalog, have backslashes. The length stays the same. */
function folded(path: string): string {
  const lower = path.toLowerCase();
  return (lower.length === path.length ? lower : path).replaceAll('\\', '/');
}

/**
 * Joins a path to the working directory, where that is known, and cleans it. It never looks at the disk.
 *
 * @example
 * resolvePath('../out/a.md', '/repo/app'); // '/repo/out/a.md'
 */
export function resolvePath(path: string, cwd?: string): string {
  // Cleaning a URL would break the `://` by which a redactor finds its credentials.
  if (/[a-z]{2}:\/\//i.test(path)) return path;
  const onWindows = isWindowsPath(path) || isWindowsPath(cwd) || /^(\.{1,2}|~)\\/.test(path);
  const slashed = onWindows ? fromWindows(path) : path;
  const joined = isRooted(slashed) || cwd === undefined ? slashed : `${resolvePath(cwd)}/${slashed}`;
  const clean = /\/\/|(^|\/)\.\.?(\/|$)/.test(joined) ? posix.normalize(joined) : joined;
  if (slashed !== path || clean !== joined) noteRawInput(path, cwd);
  return clean.length > 1 && clean.endsWith('/') ? clean.slice(0, -1) : clean;
}

/** The last part of a path from `resolvePath`. */
export const baseName = (path: string): string => path.slice(path.lastIndexOf('/') + 1);

/** All but the last part of a path from `resolvePath`. */
export const folderOf = (path: string): string => posix.dirname(path);

const startsAt = (path: string, folder: string): boolean =>
  path.startsWith(folder) && (path.length === folder.length || path[folder.length] === '/' || folder === '/');

export const isWithin = (path: string, folder: string): boolean =>
  isWindowsPath(folder) ? startsAt(folded(path), folded(folder)) : startsAt(path, folder);

/**
 * The part of `path` below `folder`, or undefined. A path whose start is unknown (`~/…`, `$VAR/…`, or relative to an
 * unknown directory) counts when its leading folders are the last ones of `folder`.
 */
export function below(folder: string, path: string): string | undefined {
  if (!isWindowsPath(folder) && !isWindowsPath(path)) return exactlyBelow(folder, path);
  const rest = exactlyBelow(folded(folder), folded(path));
  return rest && path.slice(-rest.length).replaceAll('\\', '/');
}

function exactlyBelow(folder: string, path: string): string | undefined {
  if (path.length > folder.length && startsAt(path, folder)) return path.slice(folder === '/' ? 1 : folder.length + 1);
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
export const samePath = (a: string, b: string): boolean =>
  isWindowsPath(a) || isWindowsPath(b) ? sameSpelling(folded(a), folded(b)) : sameSpelling(a, b);

function sameSpelling(a: string, b: string): boolean {
  if (a === b) return true;
  if (isAbsolute(a) && isAbsolute(b)) return false;
  const [exact, vague] = isAbsolute(b) || (!isAbsolute(a) && b.length > a.length) ? [b, a] : [a, b];
  return exact.endsWith(`/${withoutUnknownStart(vague)}`);
}

/** Relative when inside the project, as people name their files. */
export const projectPath = (path: string, project: string | null): string =>
  project !== null && isAbsolute(path) && isAbsolute(project) ? (below(project, path) ?? path) : path;

/** Whether a path names a SKILL.md, in any letter case. */
export const isSkillFile = (path: string): boolean => /(^|\/)skill\.md$/i.test(path);
