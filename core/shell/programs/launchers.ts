// Recognises the programs that start another program or a script: wrappers, runners and interpreters.
import { type Arguments, hasAny, leadingOptions, setOf, setsOf, tableOf, valueOf } from '../options.js';
import { GLOBAL_OPTIONS } from './known-programs.js';

/** The command inside another, and the folder that it was sent to. */
export interface Inner {
  argv: string[];
  folder?: string;
  readsPassword?: boolean;
}

/** Programs that produce no step of their own, each with its options that take a value. */
const WRAPPERS = setsOf({
  env: '-u -C --unset --chdir',
  'sudo doas': '-u -g -h -p -C -D -R -T -U --user --group --prompt --chdir',
  time: '-f -o --format --output',
  'timeout gtimeout': '-k -s --kill-after --signal',
  'nohup command builtin caffeinate unbuffer cross-env': '',
  exec: '-a',
  'nice ionice': '-n -c --adjustment',
  stdbuf: '-i -o -e',
  'xvfb-run': '-n -s -e -f --server-args',
});

/** Keyed by `program/subcommand`. A runner produces a step, and so does the command inside it. */
const RUNNERS = setsOf({
  'uv/run uvx': `-p -w --python --with --with-requirements --with-editable --from --project --directory --package --extra
    --group --env-file --index --index-url`,
  'poetry/run pdm/run pipenv/run hatch/run rye/run bundle/exec': '',
  'mise/exec mise/x': '-C --cd -E --env -j --jobs',
  'pipx/run': '--spec --python',
  'conda/run mamba/run micromamba/run': '-n -p --name --prefix --cwd',
  'npx bunx pnpx npm/exec npm/x pnpm/exec pnpm/dlx yarn/exec yarn/dlx bun/x': '-p -c -w --package --call --workspace',
});

export function unwrap(program: string, args: readonly string[]): Inner | undefined {
  const valued = WRAPPERS.get(program);
  if (!valued) return undefined;
  const split = leadingOptions(args, valued);
  if (program === 'command' && hasAny(split, ['-v', '-V'])) return undefined;
  if (program === 'env' && hasAny(split, ['-S', '--split-string'])) return undefined;
  const start = program.endsWith('timeout') ? 1 : split.operands.findIndex((operand) => !/^(\w+=|-$)/.test(operand));
  const argv = start < 0 ? [] : split.operands.slice(start);
  const folder = valueOf(split, '--chdir', program === 'env' ? '-C' : '-D');
  const readsPassword = program === 'sudo' && split.typed.some((option) => /^(?:-[a-zA-Z]*S|--stdin)/.test(option));
  return argv.length > 0 ? { argv, folder, readsPassword } : undefined;
}

export const isWrapper = (program: string): boolean => WRAPPERS.has(program);

/** `own` holds the runner's part of the arguments. */
export function runnerOf(
  program: string,
  args: readonly string[],
): (Inner & { own: string[]; runsTasks: boolean }) | undefined {
  const direct = RUNNERS.get(program);
  const global = leadingOptions(direct ? [] : args, GLOBAL_OPTIONS.get(program));
  const valued = direct ?? RUNNERS.get(`${program}/${global.operands[0]}`);
  if (!valued) return undefined;
  const split = leadingOptions(direct ? args : global.operands.slice(1), valued);
  // mise names tools before the command: `mise exec node@22 -- npm test`.
  const inner = program === 'mise' && args.includes('--') ? args.slice(args.indexOf('--') + 1) : split.operands;
  const [command, ...rest] = inner;
  if (command === undefined) return undefined;
  return {
    own: args.slice(0, args.length - inner.length),
    runsTasks: /^(pdm|pipenv|hatch|rye|poetry)$/.test(program),
    // A package stands for its program: `@scope/tool@latest` runs `tool`.
    argv: [/^(?:@[\w.-]+\/)?([\w.-]+)(?:(?:@|==)[\w.^~-]+)?$/.exec(command)?.[1] ?? command, ...rest],
    folder: valueOf(split, '--directory', '--cwd') ?? valueOf(global, '--directory', '--dir', '--cwd', '-C'),
  };
}

interface Interpreter {
  /** Options with a value, options that give code, and options under which nothing runs. */
  valued?: string;
  code?: string;
  idle?: string;
  /** Words that may stand before the script. Where there are any, a script must look like a file. */
  verbs?: string;
}

const NODE = {
  valued: '-r -C --require --import --loader --experimental-loader --conditions --env-file --input-type --tsconfig',
  code: '-e -p --eval --print',
  idle: '-c --check -v --test --run',
};

export const SHELLS = setOf('sh bash zsh dash ksh ash');

const interpreters: Record<string, Interpreter> = {
  [[...SHELLS].join(' ')]: { valued: '-o -O --rcfile --init-file', idle: '-n' },
  'source . fish lua julia': {},
  'python pypy py': { valued: '-W -X -m', code: '-c', idle: '-V -h' },
  'node ts-node': NODE,
  tsx: { ...NODE, verbs: 'watch' },
  bun: { valued: '-r --preload --cwd --env-file', code: '-e -p --eval --print', verbs: 'run' },
  deno: { valued: '-c --config --import-map', verbs: 'run' },
  go: { verbs: 'run' },
  ruby: { valued: '-I -r -C', code: '-e', idle: '-c' },
  perl: { valued: '-I -M -m', code: '-e -E', idle: '-c -v' },
  php: { valued: '-d -c -S -t', code: '-r', idle: '-l -v' },
  rscript: { code: '-e' },
};

const INTERPRETERS = tableOf(
  Object.fromEntries(
    Object.entries(interpreters).map(([names, { valued = '', code = '', idle = '', verbs = '' }]) => [
      names,
      {
        valued: setOf(`${valued} ${code}`),
        code: setOf(code),
        idle: setOf(`${idle} --version --help`),
        verbs: setOf(verbs),
      },
    ]),
  ),
);

export const SCRIPT_FILE = /\.(py|sh|[cm]?[jt]sx?|rb|pl|php|ps1|go)$/;

export const isPowerShell = (program: string): boolean => program === 'pwsh' || program === 'powershell';

export const isInterpreter = (program: string): boolean => INTERPRETERS.has(program) || isPowerShell(program);

/** What an interpreter was asked to run. Its `operands` are the arguments that it passes on. */
export interface Launch extends Arguments {
  runs: 'file' | 'code' | 'line' | 'module' | 'input' | 'nothing';
  /** The file, the command line or the module. */
  subject?: string;
}

function powerShell(args: readonly string[]): Launch {
  const at = args.findIndex((argument) => /^-(f|file|c|command)$|\.ps1$/i.test(argument));
  const own = { options: new Map<string, undefined>(), typed: [], operands: [] };
  if (at < 0) return { ...own, runs: 'input' };
  if (/^-c/i.test(args[at] ?? '')) return { ...own, runs: 'line', subject: args.slice(at + 1).join(' ') };
  const [subject, ...operands] = args.slice(args[at]?.[0] === '-' ? at + 1 : at);
  return { ...own, runs: 'file', subject, operands };
}

export function launchOf(program: string, args: readonly string[]): Launch | undefined {
  if (isPowerShell(program)) return powerShell(args);
  const interpreter = INTERPRETERS.get(program);
  if (!interpreter) return undefined;
  const { valued, code, idle, verbs } = interpreter;
  const hasVerb = verbs.has(args[0] ?? '');
  const split = leadingOptions(args.slice(Number(hasVerb)), valued, valued.has('-X') ? '-m' : '');
  const [subject, ...operands] = split.operands;
  const { options, typed } = split;
  if (program === 'deno' && subject === 'eval') return { ...split, runs: 'code', operands: [] };
  if (hasAny(split, code)) return { ...split, runs: 'code' };
  if (verbs.size > 0 && !SCRIPT_FILE.test(subject ?? '')) return undefined;
  if (hasAny(split, idle)) return { ...split, runs: 'nothing' };
  if (valued.has('-X') && options.has('-m')) return { ...split, runs: 'module', subject: valueOf(split, '-m') };
  if (SHELLS.has(program) && options.has('-c')) return { options, typed, runs: 'line', subject, operands };
  if (SHELLS.has(program) && options.has('-s')) return { ...split, runs: 'input' };
  return { options, typed, runs: subject === undefined || subject === '-' ? 'input' : 'file', subject, operands };
}
