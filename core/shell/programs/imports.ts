// Finds the script files that inline Python or Node code imports or starts. No other string of the code is kept.
import { InlineCode, type Language } from './inline-code.js';
import { isInterpreter, SCRIPT_FILE } from './launchers.js';
import { isPlainPath, toFolder, toPath, UNKNOWN } from '../operand.js';
import { setOf, tableOf } from '../options.js';
import { familyOf } from './known-programs.js';

const MAX_FOLDERS = 4;
const MAX_MODULES = 40;

const LANGUAGES = tableOf<Language>({ 'python pypy py': 'python', 'node tsx ts-node bun deno': 'javascript' });

/** Python's own modules and the most common packages. An import of one says nothing about a folder on the path. */
const INSTALLED = setOf(`__future__ abc argparse ast asyncio base64 bisect calendar collections concurrent configparser
  contextlib copy csv dataclasses datetime decimal difflib enum fnmatch fractions functools glob gzip hashlib heapq html
  http importlib inspect io itertools json logging math multiprocessing operator os pathlib pickle platform pprint queue
  random re runpy shlex shutil signal site socket sqlite3 statistics string struct subprocess sys tarfile tempfile
  textwrap threading time tomllib traceback types typing unicodedata unittest urllib uuid warnings xml zipfile
  PIL bs4 cv2 docx fitz httpx lxml matplotlib numpy openpyxl pandas pdfplumber playwright pptx pydantic pypdf pytest
  reportlab requests scipy seaborn sklearn torch tqdm yaml`);
/** A working directory in which a plain `import x` is likely to mean a file. */
const SCRIPT_FOLDER = /\/scripts$|\/skills\/[^/]+/;

const IMPORT = /(?:^|[;:])[ \t]{0,40}(?:from ([\w.]{1,100}) )?import \(?\s{0,40}([\w., *]{1,300})/gm;
const PYTHON_STARTS = /\b(?:subprocess\.(?:run|call|check_call|check_output|Popen)|os\.(?:system|popen))\(/g;
const NODE_STARTS = /(?<![\w$])(?:execSync|exec|execFileSync|execFile|spawnSync|spawn|fork)\(/g;

export interface Environment {
  cwd: string | undefined;
  variable?(this: void, name: string): string | undefined;
}

/** The script that a child process runs: the program itself, or the first operand of an interpreter. */
function startedScript(code: InlineCode, args: readonly string[]): string | undefined {
  const values = args.map((each) =>
    /^(sys\.executable|process\.execPath)$/.test(each) ? 'python' : code.valueOf(each),
  );
  const [program = '', ...operands] = [...(values[0] ?? '').split(' '), ...values.slice(1)];
  if (program === 'uv' && operands[0] === 'run') return operands.slice(1).find((word) => word !== 'python');
  if (!isInterpreter(familyOf(program.slice(program.lastIndexOf('/') + 1)))) return program;
  return operands.find((word) => !/^-[uB]$/.test(word ?? ''));
}

function importedModules({ text }: InlineCode): string[] {
  const modules = [...text.matchAll(IMPORT)].slice(0, MAX_MODULES).flatMap(([, from, imported = '']) => {
    const names = imported.split(',').flatMap((each) => /^ *([\w.]+)(?: as \w+)? *$/.exec(each)?.[1] ?? []);
    if (from === undefined) return names;
    return from === 'scripts' ? names.map((name) => `scripts.${name}`) : [from];
  });
  return modules
    .filter((name) => !name.startsWith('.') && !INSTALLED.has(name.split('.')[0] ?? ''))
    .slice(0, MAX_MODULES);
}

function pythonFiles(code: InlineCode, { cwd, variable }: Environment): (string | undefined)[] {
  const added = code.calls(/\b(?:sys\.path\.(?:insert|append)|site\.addsitedir)\(/g).map((args) => args.at(-1) ?? '');
  const folders = [...added.map((each) => code.valueOf(each)), ...(variable?.('PYTHONPATH')?.split(':') ?? [])]
    .filter((folder) => folder && folder !== UNKNOWN)
    .slice(0, MAX_FOLDERS);
  const imported = importedModules(code).flatMap((name) => {
    const local = folders.length === 0 && (name.startsWith('scripts.') || SCRIPT_FOLDER.test(cwd ?? ''));
    return (local ? ['.'] : folders).map((folder) => `${folder}/${name.replaceAll('.', '/')}.py`);
  });
  return [
    ...imported,
    ...code.calls(/\b(?:exec\((?:compile\()?open|run_path)\(/g).map(([file = '']) => code.valueOf(file)),
    ...code.calls(/\bspec_from_file_location\(/g).map(([, file = '']) => code.valueOf(file)),
    ...code.calls(PYTHON_STARTS).map((args) => startedScript(code, args)),
  ];
}

function nodeFiles(code: InlineCode): (string | undefined)[] {
  const declared = [...code.text.matchAll(/\b(?:from|import) ?(§\d+)/g)].slice(0, MAX_MODULES).map((found) => found[1]);
  const required = code.calls(/\b(?:require|import)\(/g).map(([file]) => file);
  const files = [...declared, ...required]
    .flatMap((each) => code.valueOf(each ?? '') ?? [])
    // Any other name is a package's. Node adds `.js` to a name that has no extension.
    .filter((file) => (/^(\.{0,2}\/|\$)/.test(file) || file.startsWith(UNKNOWN)) && !file.includes('/node_modules/'))
    .map((file) => (/\/[\w-]+$/.test(file) ? `${file}.js` : file));
  return [...files, ...code.calls(NODE_STARTS).map((args) => startedScript(code, args))];
}

/** A here-document's variables are still as they were typed. */
const expanded = (file: string, { variable }: Environment): string =>
  file.replace(/^\$\{?(\w+)\}?(?=\/)/, (_, name: string) => variable?.(name) ?? (name === 'HOME' ? '~' : UNKNOWN));

export function importsOf(program: string, source: string | undefined, environment: Environment): string[] {
  const language = LANGUAGES.get(program);
  if (!language || !source) return [];
  const code = new InlineCode(source, language);
  const moved = code.calls(/\b(?:os|process)\.chdir\(/g)[0]?.[0];
  const cwd = moved === undefined ? environment.cwd : toFolder(code.valueOf(moved), environment.cwd);
  const files = language === 'python' ? pythonFiles(code, { ...environment, cwd }) : nodeFiles(code);
  return files
    .map((file) => expanded(file ?? '', environment))
    .filter((file) => SCRIPT_FILE.test(file) && isPlainPath(file))
    .flatMap((file) => toPath(file, cwd) ?? []);
}
