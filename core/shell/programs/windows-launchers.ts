// Reads the command lines of Windows's `cmd /c` and `Start-Process`, which have a quoting and a syntax of their own.
import { UNKNOWN, withSlashes } from '../operand.js';
import { setOf, tableOf } from '../options.js';

const WORD = /(?:"[^"]*"?|[^\s"])+/g;
/** An operator, or a word with its quotes and `^` escapes. */
const CMD_TOKEN = /&&|\|\||\d?>&\d|\d?>>?|[&|<()]|(?:"[^"]*"?|\^.|[^\s"&|<>()])+/g;
const SEPARATOR = /^(?:&&?|\|\|?|[()])$/;
const REDIRECT = /^(?:\d?>|<)/;
const SWITCH = /^\/[a-z?]{1,2}(?::\w*)?$/i;
const BATCH_FILE = /\.(?:bat|cmd)$/i;
/** These are installed as batch files, which are not the project's scripts. */
const INSTALLED_BATCH_FILE = /^(?:npm|npx|pnpm|yarn|mvn|gradle|tsc|code|az|gcloud|conda)\.\w+$/i;
const ONE_PATH_WITH_SPACES = /^(?:[A-Z]:|\.{1,2})[\\/](?:(?!\.\w+ )[^"&|<>])*\.(?:bat|cmd|exe)$/i;

const BASH_NAMES = tableOf({
  type: 'cat',
  'cd chdir': 'cd',
  'copy xcopy': 'cp',
  move: 'mv',
  'del erase': 'rm',
  md: 'mkdir',
  dir: 'ls',
  'echo echo.': 'echo',
});
/** A variable that `set` gives is not seen by the rest of its own line. */
const WITHOUT_EFFECT = setOf('set setlocal endlocal chcp title cls pause');
const NOT_FOLLOWED = setOf('if for goto rem');

/** Splits a line as a Windows program splits its own arguments. */
export const windowsArguments = (line: string): string[] =>
  (line.match(WORD) ?? []).map((word) => withSlashes(word.replaceAll('"', '')));

/** Whether Windows runs this, as opposed to opening it in an editor or a browser, as it does a `.ps1` file. */
export const isStartable = (target: string): boolean => /^[\w-]+$|\.(?:exe|com|bat|cmd|py)$/i.test(target);

/** Windows looks for a batch file in the working directory first. */
export const windowsCommand = (name: string): string =>
  BATCH_FILE.test(name) && !name.includes('/') && !INSTALLED_BATCH_FILE.test(name) ? `./${name}` : name;

function valueOf(word: string): string {
  const plain = word
    .replace(/"([^"]*)"?|\^(.)/g, '$1$2')
    .replace(/^%USERPROFILE%/i, '~')
    .replace(/^%CD%/i, '.')
    .replace(/%\w+%/g, UNKNOWN);
  return /^nul$/i.test(plain) ? '/dev/null' : withSlashes(plain);
}

const quoted = (value: string): string => `'${value.replaceAll("'", "'\\''").replaceAll(UNKNOWN, `'"$_"'`)}'`;

/** `start ["title"] [/switches] PROGRAM`. The line's exit code is not the program's. */
function started(words: readonly string[]): string | undefined {
  const rest = words.slice(Number(words[0]?.startsWith('"') ?? false));
  const at = rest.findIndex((word) => !word.startsWith('/'));
  if (at < 0 || rest.slice(0, at).some((word) => /^\/d/i.test(word))) return undefined;
  return isStartable(valueOf(rest[at] ?? '')) ? `{ ${simpleCommand(rest.slice(at))} & }` : 'start';
}

function simpleCommand([first = '', ...rest]: readonly string[]): string | undefined {
  const name = valueOf(first.replace(/^@/, ''));
  const lower = name.toLowerCase();
  if (NOT_FOLLOWED.has(lower)) return undefined;
  if (lower === '' || WITHOUT_EFFECT.has(lower)) return ':';
  if (lower === 'call') return simpleCommand(rest);
  if (lower === 'start') return started(rest);
  const args = rest.filter((word) => lower === 'cmd' || !SWITCH.test(word)).map(valueOf);
  return [BASH_NAMES.get(lower) ?? windowsCommand(name), ...args].map(quoted).join(' ');
}

function commandWithRedirects(tokens: readonly string[]): string | undefined {
  const isTarget = (at: number): boolean => /^(?:\d?>>?|<)$/.test(tokens[at - 1] ?? '');
  const command = simpleCommand(tokens.filter((token, at) => !REDIRECT.test(token) && !isTarget(at)));
  const redirects = tokens.flatMap((token, at) =>
    isTarget(at) ? quoted(valueOf(token)) : REDIRECT.test(token) ? token : [],
  );
  return command && [command, ...redirects].join(' ');
}

/** The line that cmd gets from the arguments after `/c`. It drops the quotes around a whole line. */
function lineOf(args: readonly string[]): string {
  const [only = ''] = args;
  if (args.length > 1 || ONE_PATH_WITH_SPACES.test(only))
    return args.map((each) => (/^[^"]*\s[^"]*$|^$/.test(each) ? `"${each}"` : each)).join(' ');
  return only.replace(/^"(".*)"$/, '$1');
}

/** The bash line that does what `cmd ARGS` does. Undefined without `/c`, or for a line that cannot be followed. */
export function cmdAsBash(args: readonly string[]): string | undefined {
  // Git Bash needs the slash doubled, or it takes the switch for a drive.
  const at = args.findIndex((argument) => /^\/{1,2}[ck]$/i.test(argument));
  if (at < 0) return undefined;
  const parts: (string | undefined)[] = [];
  let tokens: string[] = [];
  for (const token of [...(lineOf(args.slice(at + 1)).match(CMD_TOKEN) ?? []), '&']) {
    if (!SEPARATOR.test(token)) tokens.push(token);
    else {
      parts.push(tokens.length > 0 ? commandWithRedirects(tokens) : '', token === '&' ? '\n' : token);
      tokens = [];
    }
  }
  return parts.includes(undefined) ? undefined : parts.join(' ');
}
