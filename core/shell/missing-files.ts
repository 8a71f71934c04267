// Finds the missing files that an output names, as when `cat a b; ls` hides the error. Only short hashes are kept.
import { shortHash } from '../model/ids.js';
import { resolvePath, withoutUnknownStart } from '../util/paths.js';

const DIGITS = 8;
const MAX_HASHES = 100;
const FOLDER = 'cd ';
/** Characters read at each end of a long output. */
const WINDOW = 200_000;

const ERROR_LINE =
  /^(?:\/[\w/]{1,30}\/)?(?:cat|tac|head|tail|g?sed|less|more|nl|[gm]?awk|jq|bat|\[bat error\]): (.{1,1200}?)(?:: | \()(?:No such file or directory|Permission denied|Is a directory|Not a directory|Operation not permitted)(?:\)| \(os error \d+\))?\r?$/gm;
const BSD_AWK_LINE = /^awk: can't open file (.{1,1024}?)\r?$/gm;
/** As bash, dash and zsh put it. A script's own `cd` is reported under the script's name, and so does not match. */
const CD_LINE =
  /^(?:-?(?:\/[\w/]{1,30}\/)?(?:bash|dash|sh|zsh)|\(eval\)):(?: (?:line )?\d+:)? ?(?:cd|pushd):(?:\d+:)? (?:(?:can't cd to|no such file or directory:|not a directory:|permission denied:) (.{1,1024}?)|(.{1,1024}?): (?:No such file or directory|Not a directory|Permission denied))\r?$/gm;
/** Windows PowerShell wraps the message at the console's width, and PowerShell 7 may colour it. */
const POWERSHELL_LINE = /^\S{0,12}(?:Get-Content|gc|cat|type) ?: \S{0,12}Cannot find path\s+'([^']{1,1024})'/gim;
/** A quick test before the patterns above. Nearly all output fails it. */
const ANY_CAUSE =
  /file or directory|ermission denied|a directory|not permitted|Cannot find path|can't (?:open file|cd to)/;
const PREAMBLE =
  /^(?:cmd\. line:\d+: )?(?:(?:fatal|error): )?(?:can't read|(?:cannot|could not|failed to) open(?: file)?|error reading|read error on) /i;

function printedPath(message: string): string {
  const named = message
    .replace(/\r?\n/g, '')
    .replace(PREAMBLE, '')
    .replace(/ for reading$/, '');
  return /^['"`‘](.*)['"’]$/.exec(named)?.[1] ?? named;
}

/** The shell expands `~` before the program sees it, so the usual home folders are folded back. */
const HOME = /^((?:[A-Z]:)?\/(home|Users)\/[^/]+|\/root)\//;

function hashOf(path: string, kind = ''): string {
  const clean = resolvePath(path).replace(HOME, '~/');
  return shortHash(kind + (clean.startsWith('~/') ? clean : withoutUnknownStart(clean)), DIGITS);
}

/** Hashes of the files that the output reports as missing or unreadable, and of the folders that `cd` could not enter. */
export function missingFileHashes(output: string): string[] {
  if (!ANY_CAUSE.test(output)) return [];
  const head = output.slice(0, output.lastIndexOf('\n', WINDOW) + 1);
  const text = output.length <= 2 * WINDOW ? output : head + output.slice(-WINDOW).replace(/^.*/, '');
  const lines = [...text.matchAll(ERROR_LINE), ...text.matchAll(BSD_AWK_LINE), ...text.matchAll(POWERSHELL_LINE)].slice(
    0,
    MAX_HASHES,
  );
  const folders = [...text.matchAll(CD_LINE)]
    .slice(0, MAX_HASHES)
    .map((line) => hashOf(line[1] ?? line[2] ?? '', FOLDER));
  return [...new Set([...lines.map((line) => hashOf(printedPath(line[1] ?? ''))), ...folders])];
}

/** The program printed the path as it was typed, which is some ending of the resolved `path`. */
function isReported(path: string, hashes: readonly string[], kind: string): boolean {
  if (hashes.length === 0) return false;
  const parts = path.split('/');
  return parts.some((_, index) => hashes.includes(hashOf(parts.slice(index).join('/'), kind)));
}

export const isReportedUnreadable = (path: string, hashes: readonly string[]): boolean => isReported(path, hashes, '');

export const isReportedUnentered = (folder: string, hashes: readonly string[]): boolean =>
  isReported(folder, hashes, FOLDER);
