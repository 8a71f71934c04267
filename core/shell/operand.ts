// One argument after expansion, and the path that it names.
import { PATH } from '../model/facts.js';
import { resolvePath, UNKNOWN_FOLDER } from '../util/paths.js';

/** Stands for the part of an argument that only the running shell knew. No real argument holds a NUL. */
export const UNKNOWN = '\0';

const ROOTED = /^(\/|[A-Za-z]:[/\\]|[~…](\/|$))/;
const NO_FILE = /^(-$|\/dev\/|\/proc\/self\/fd\/|[a-z][a-z0-9+.-]*:\/\/)/;
const EXTENSION = /[^./]\.[A-Za-z][A-Za-z0-9]{0,7}$/;

export const isRooted = (path: string): boolean => ROOTED.test(path);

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

/** True when an argument of an unknown program can hardly be anything but a file. */
export function isPlainPath(argument: string): boolean {
  if (argument.length > 1024 || /[\s=@:;|&<>(){}$^'"`,\\]/.test(argument.replace(/^[A-Za-z]:\//, '/'))) return false;
  return /^(\.{0,2}|~)\//.test(argument) || argument.startsWith(`${UNKNOWN}/`) || EXTENSION.test(argument);
}
