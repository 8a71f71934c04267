// What PowerShell's own commands do with files, under their names and their aliases.
import { baseName } from '../../util/paths.js';
import { UNKNOWN, withSlashes } from '../operand.js';
import { setOf, tableOf } from '../options.js';
import type { Files } from '../programs/file-operands.js';
import { isStartable, windowsArguments, windowsCommand } from '../programs/windows-launchers.js';
import type { Scope } from '../scope.js';
import { parentOf, single, type Values, workingFolder } from './values.js';

const ALIASES = tableOf({
  'gc cat type': 'get-content',
  ac: 'add-content',
  tee: 'tee-object',
  ni: 'new-item',
  'mkdir md': 'new-folder',
  'cp copy cpi': 'copy-item',
  'mv move mi': 'move-item',
  'rm del erase ri rd rmdir': 'remove-item',
  'ls dir gci': 'get-childitem',
  gi: 'get-item',
  rvpa: 'resolve-path',
  'cd chdir sl': 'set-location',
  pushd: 'push-location',
  popd: 'pop-location',
  'pwd gl': 'get-location',
  'echo write': 'write-output',
  select: 'select-object',
  sort: 'sort-object',
  measure: 'measure-object',
  sls: 'select-string',
  '% foreach': 'foreach-object',
  '? where': 'where-object',
  ft: 'format-table',
  fl: 'format-list',
  iex: 'invoke-expression',
  sleep: 'start-sleep',
  'saps start': 'start-process',
});

/** The verbs tell a cmdlet from a program such as `pre-commit`. */
const CMDLET =
  /^(?:add|clear|compare|compress|convert(?:to|from)?|copy|expand|export|foreach|format|get|group|import|invoke|join|measure|move|new|out|pop|push|read|remove|rename|resolve|select|set|sort|split|start|stop|tee|test|wait|where|write)-[a-z]+$/;

/** The full name in lower case, or undefined for a program or a script. */
export function cmdletOf(command: string): string | undefined {
  const name = command.toLowerCase();
  return ALIASES.get(name) ?? (CMDLET.test(name) ? name : undefined);
}

const SWITCHES = setOf(`raw force recurse append nonewline noclobber passthru wait asbytestream verbose debug whatif
  confirm resolve parent leaf relative notypeinformation container nonewwindow usenewenvironment loaduserprofile`);

export interface Parameters {
  named: Map<string, Values>;
  positional: Values[];
}

/** Any parameter that is not a known switch takes the next argument. A name may be cut short, as in `-Rec`. */
export function bind(args: readonly Values[]): Parameters {
  const bound: Parameters = { named: new Map(), positional: [] };
  let waiting: string | undefined;
  for (const values of args) {
    const name = /^-([a-z]\w*):?$/i.exec(single(values))?.[1]?.toLowerCase();
    if (name !== undefined) {
      bound.named.set(name, []);
      waiting = name !== 'pa' && [...SWITCHES].some((each) => each.startsWith(name)) ? undefined : name;
      continue;
    }
    if (waiting === undefined) bound.positional.push(values);
    else bound.named.set(waiting, values);
    waiting = undefined;
  }
  return bound;
}

function named(bound: Parameters, ...names: string[]): Values | undefined {
  return [...bound.named].find(([given]) => names.some((name) => name.startsWith(given)))?.[1];
}

const namedPath = (bound: Parameters): Values | undefined => named(bound, 'path', 'literalpath', 'filepath', 'lp');

export const pathsOf = (bound: Parameters): string[] =>
  (namedPath(bound) ?? bound.positional[0] ?? []).map(withSlashes);

/** The positional arguments after the path. */
const afterPath = (bound: Parameters): Values[] => bound.positional.slice(namedPath(bound) ? 0 : 1);

/** Drives such as `Env:` and `HKLM:` hold no files. */
const filesOf = (bound: Parameters): string[] => pathsOf(bound).filter((path) => !/^\w{2,}:/.test(path));

function copy(bound: Parameters): Files {
  const uses = filesOf(bound);
  const target = withSlashes(single(named(bound, 'destination') ?? afterPath(bound)[0] ?? ['.']));
  const intoFolder = uses.length > 1 || /(\/|(^|\/)\.\.?|^~)$/.test(target);
  return { uses, writes: intoFolder ? uses.map((source) => `${target}/${baseName(source)}`) : [target] };
}

function newItem(bound: Parameters): Files {
  if (!/^f/i.test(single(named(bound, 'itemtype', 'type') ?? ['file']))) return {};
  const name = named(bound, 'name');
  return { writes: name ? [`${filesOf(bound)[0] ?? '.'}/${single(name)}`] : filesOf(bound) };
}

export const FILE_CMDLETS = tableOf<(bound: Parameters) => Files>({
  'get-content import-csv': (bound) => ({ prints: filesOf(bound) }),
  'set-content add-content out-file tee-object export-csv': (bound) => ({ writes: filesOf(bound) }),
  'copy-item move-item': copy,
  'new-item': newItem,
  // The operands of these are text, patterns, or files that are only listed.
  'write-output write-host write-error write-warning write-verbose select-string get-childitem test-path': () => ({}),
  'new-folder convertto-securestring select-object sort-object where-object foreach-object': () => ({}),
});

/** What `Start-Process` runs. Undefined if it opens a document or a URL. */
export function processOf(bound: Parameters): { argv: string[]; folder?: string; outputs: string[] } | undefined {
  const target = single(pathsOf(bound));
  if (!isStartable(target)) return undefined;
  // The items are joined with spaces, and the program splits them again.
  const line = (named(bound, 'argumentlist', 'args') ?? afterPath(bound)[0] ?? []).join(' ');
  return {
    argv: [windowsCommand(target), ...windowsArguments(line)],
    folder: named(bound, 'workingdirectory')?.map(withSlashes)[0],
    outputs: ['output', 'error'].flatMap((each) => named(bound, `redirectstandard${each}`) ?? []).map(withSlashes),
  };
}

function joinPath(bound: Parameters): Values {
  const children = [named(bound, 'childpath') ?? [], ...afterPath(bound)].flat();
  return pathsOf(bound).map((path) => [path, ...children].join('/'));
}

/** The output of the cmdlets that only compute a path. */
export const PATH_CMDLETS = tableOf<(bound: Parameters, scope: Scope) => Values>({
  'join-path': joinPath,
  'resolve-path convert-path get-item': pathsOf,
  'split-path': (bound) => pathsOf(bound).map((path) => (named(bound, 'leaf') ? UNKNOWN : parentOf(path))),
  'get-location': (_, scope) => [workingFolder(scope)],
});

/** The bash builtin that does the same. */
export const LOCATION_CMDLETS = tableOf({ 'set-location': 'cd', 'push-location': 'pushd', 'pop-location': 'popd' });

/** These print what they are piped or given, and in practice do not fail. */
export const FILTERS = setOf(`select-object sort-object foreach-object out-string out-host format-table format-list
  tee-object write-output write-host convertfrom-json convertto-json get-unique`);
