// Turns a path that a skill says to write into a glob.
import { hasKnownExtension } from '../../model/file-types.js';

const PLACEHOLDER =
  /\$\{[^}]*\}|\$\([^)]*\)|\$\w+|\{\{[^}]*\}\}|\{[^}]*\}|<[^>]*>|\[[^\]]*\]|(?<![A-Z])(?:YYYY|MM|DD|HH|SS)+(?![A-Z])|hhmm(?:ss)?|\bWww\b|\b[NX]{2,}\b|[xX]\.[yY]\.[zZ]\b|(?<![a-z])[a-z]{1,20}[-_]name(?![a-z])|\.{3}|…/g;
/** The name of a setting, written in place of the folder that it holds: `config.outputDir/`, `OUT_DIR/`. */
const SETTING = /^[\w.]{1,60}(?:Dir|Path|Folder|_(?:DIR|PATH|dir|path))(?=\/)/;
const STAND_IN = /(?:^|\/)(?:path\/to|your[-_]|my[-_]|foo\b|example\b)|\.md\//i;

/** The path as a pattern relative to the project, or undefined when it is no such file. */
export function outputTarget(spelling: string, folder = ''): string | undefined {
  const named = spelling.includes('/') ? spelling : folder + spelling;
  const path = named
    .replace(/^\.\//, '')
    .replace(SETTING, '*')
    .replace(PLACEHOLDER, '*')
    .replace(/\*(?:[-_]?\*)+/g, '*');
  if (path.length > 200 || !hasKnownExtension(path) || !/^\/?[\p{L}\w.*][\p{L}\w.*/@+-]*$/u.test(path))
    return undefined;
  if (path.includes('..') || STAND_IN.test(path) || /^\$\{?(?:HOME|TMP)/.test(named)) return undefined;
  // A placeholder at the start may stand for any number of folders.
  return path.replace(/^\*\//, '**/');
}

/** `*.md` would be met by almost any run, and names nothing. */
export const isVague = (target: string): boolean => /^[*/]+\.\w+$/.test(target);
