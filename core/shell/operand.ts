// Resolves an expanded argument to the path that it names.
import { hasKnownExtension } from '../model/file-types.js';
import { PATH } from '../model/facts.js';
import { resolvePath, UNKNOWN_FOLDER } from '../util/paths.js';

/** Stands for the part of an argument that only the running shell knew. No real argument holds a NUL. */
export const UNKNOWN = '\0';

const ROOTED = /^(\/|[A-Za-z]:[/\\]|[~…](\/|$))/;
const NO_FILE = /^(-$|\/dev\/|\/proc\/self\/fd\/|[a-z][a-z0-9+.-]*:\/\/)/i;
/** A key or an API's route may start with a slash too, so an absolute path must start at a usual top folder. */
const IN_KNOWN_FOLDER =
  /^(?:(?:\.{1,2}|~|\0|[A-Z]:)\/|\/(?:home|Users|root|tmp|private|var|opt|usr|etc|mnt|media|srv|Volumes|Library|Applications|nix|app|data|work|workspaces?|[a-z])(?:\/|$))/;

export const isRooted = (path: string): boolean => ROOTED.test(path);

const BACKSLASH_PATH = /^(?:[A-Za-z]:[\\/]|\\\\|(?:\.{1,2}|~|\0)\\)[^\n"|<>]*$|^[\p{L}\p{N}\0_.*~/\\ -]+$/u;

/** Turns the backslashes of a Windows path into slashes. Code and patterns keep theirs. */
export const withSlashes = (argument: string): string =>
  argument.includes('\\') && BACKSLASH_PATH.test(argument) ? argument.replaceAll('\\', '/') : argument;

export function toPath(argument: string | undefined, cwd: string | undefined): string | undefined {
  if (argument === undefined || argument.length > 1024 || NO_FILE.test(argument)) return undefined;
  const text = argument.startsWith(`${UNKNOWN}/`) ? UNKNOWN_FOLDER + argument.slice(1) : argument;
  if (!PATH.test(text)) return undefined;
  const resolved = resolvePath(text, cwd);
  // `..` can climb out of `~` or of an unknown folder.
  const climbed = !isRooted(resolved) && (isRooted(text) || isRooted(cwd ?? ''));
  const path = climbed ? resolvePath(`${UNKNOWN_FOLDER}/${resolved.replace(/^(\.\.(\/|$))+/, '')}`) : resolved;
  return PATH.test(path) ? path : undefined;
}

export const toPaths = (args: readonly (string | undefined)[], cwd: string | undefined): string[] =>
  args.map((argument) => toPath(argument, cwd)).filter((path) => path !== undefined);

export const toFolder = (argument: string | undefined, cwd: string | undefined): string =>
  toPath(argument, cwd) ?? UNKNOWN_FOLDER;

/** Whether there is positive evidence that an argument is a path: it starts at a known folder, or has a known extension. */
export function isPlainPath(argument: string): boolean {
  if (argument.length > 1024 || /[\s=@:;|&<>(){}$^'"`,\\]/.test(argument.replace(/^[A-Za-z]:\//, '/'))) return false;
  return IN_KNOWN_FOLDER.test(argument) || hasKnownExtension(argument);
}
