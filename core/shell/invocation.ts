// Turns the arguments of one simple command into its steps.
import type { Step } from '../model/facts.js';
import { baseName } from '../util/paths.js';
import { type NestedCommand, nestedCommandsOf } from './programs/xargs-and-find.js';
import { filesOf, hasFileOperands, plainFiles, showsInput } from './programs/file-operands.js';
import { type Environment, importsOf } from './programs/imports.js';
import {
  isInterpreter,
  isPowerShell,
  isWrapper,
  type Launch,
  launchOf,
  runnerOf,
  SCRIPT_FILE,
  SHELLS,
  unwrap,
} from './programs/launchers.js';
import { toFolder, toPath, toPaths, UNKNOWN } from './operand.js';
import { valueOf } from './options.js';
import { flagsOf, wordsOf } from './words-and-flags.js';
import { patchPaths } from './programs/patch.js';
import { familyOf } from './programs/known-programs.js';
import { purposeOf } from './programs/purpose.js';
import { purposeOfScript } from './programs/task-names.js';
import { cmdAsBash } from './programs/windows-launchers.js';

const MAX_WRAPPERS = 8;
const PLAIN_WORD = /^([A-Za-z0-9_][\w.+-]{0,63}|[[.:])$/;
/** Installed programs, as opposed to a project's own files. */
const INSTALLED =
  /^(\/usr(\/local)?|\/opt\/homebrew|\/snap|\/opt\/local)?\/s?bin\/[^/]+$|(node_modules\/\.bin|venv\/(bin|Scripts)|\.(local|cargo)\/bin|\/shims)\/[^/]+$/;
const INSTALLED_ON_WINDOWS =
  /^(?:[A-Z]:\/(?:Program Files[^/]*|Windows)|.*\/AppData\/(?:Local\/(?:Programs|Microsoft)|Roaming\/npm))\/.*\.(?:exe|cmd)$/i;

export interface CommandEnv extends Environment {
  /** The text of the files that the line itself wrote from here-documents. */
  written?: ReadonlyMap<string, string>;
  /** Standard output does not reach the agent. */
  hidden: boolean;
  /** Standard input: a resolved file, or text, which is empty for a pipe of unknown content. `piped` came through `cat FILE |`. */
  input?: { file?: string; text?: string; piped?: string };
}

export interface Invocation {
  steps: Step[];
  /** A command line that a new shell was given. */
  shell?: {
    line: string;
    cwd: string | undefined;
    options: readonly string[];
    positional: string[];
    fed?: boolean;
    powerShell?: boolean;
  };
  nested?: NestedCommand[];
}

/** The family of the program that a command word names, or '' where it is no plain word. */
export function programOf(command: string): string {
  const name = baseName(command.replaceAll('\\', '/'));
  return PLAIN_WORD.test(name) ? familyOf(name) : '';
}

/** A project may keep a known program as a file of its own, such as `./gradlew` or `vendor/bin/phpunit`. */
function scriptPurpose(script: string, args: readonly string[]): Step['purpose'] {
  const name = baseName(script);
  return purposeOf(familyOf(name), args) ?? (args.includes('--help') ? undefined : purposeOfScript(name));
}

function scriptStep(script: string | undefined, args: readonly string[], cwd: string | undefined): Step {
  return {
    script,
    // Hashed with the script's name, so that `./x.sh check` and `bash x.sh check` look alike.
    words: script === undefined ? [] : wordsOf(familyOf(baseName(script)), args),
    flags: flagsOf('', args),
    uses: toPaths(plainFiles(args), cwd),
    purpose: script === undefined ? undefined : scriptPurpose(script, args),
  };
}

function programStep(program: string, args: readonly string[], { cwd, hidden, input }: CommandEnv): Step {
  if (program === 'apply_patch' || program === 'applypatch') {
    return { writes: patchPaths(args[0] ?? input?.text ?? '', cwd) };
  }
  if (program === '' || isWrapper(program)) return { flags: flagsOf(program, args) };
  const words = hasFileOperands(program) ? [] : wordsOf(program, args);
  const files = filesOf(program, args, words[0]);
  const folder = program === 'git' && args[0] === '-C' ? toFolder(args[1], cwd) : cwd;
  const prints = toPaths(files.prints ?? [], folder);
  const uses = toPaths(files.uses ?? [], folder);
  if (input?.file !== undefined && showsInput(program)) prints.push(input.file);
  else if (input?.file !== undefined && !/grep$|^(rg|wc)$/.test(program)) uses.push(input.file);
  return {
    words,
    flags: flagsOf(program, files.options ?? args),
    reads: hidden ? [] : prints,
    writes: toPaths(files.writes ?? [], folder),
    uses: hidden ? [...prints, ...uses] : uses,
    inline_code: program === 'eval',
    purpose: purposeOf(program, args),
  };
}

function launchStep(program: string, launch: Launch, env: CommandEnv): Step {
  const { cwd, input, written } = env;
  const { runs, operands } = launch;
  const file = runs === 'file' ? toPath(launch.subject, cwd) : undefined;
  const step = scriptStep(runs === 'input' ? (input?.file ?? input?.piped) : file, operands, cwd);
  const flags = [...flagsOf(program, launch.typed), ...(step.flags ?? [])];
  if (/^(perl|ruby)$/.test(program) && launch.typed.some((option) => /^-[0-9alnpw]*i/.test(option))) {
    return { flags, script: file, writes: toPaths(operands, cwd) };
  }
  const uses = runs !== 'input' && input?.file !== undefined ? [...(step.uses ?? []), input.file] : step.uses;
  const isFed = runs === 'input' && step.script === undefined && input?.text !== undefined;
  const given = runs === 'code' ? valueOf(launch, '-c', '-e', '-p', '--eval', '--print') : undefined;
  const code = given ?? (isFed ? input.text : written?.get(step.script ?? ''));
  return { ...step, flags, uses, inline_code: runs === 'code' || isFed, imports: importsOf(program, code, env) };
}

/** `launched` is set under a runner such as `uv run`, which takes a bare file name for a script. */
export function invoke(argv: readonly string[], env: CommandEnv, depth = 0, launched = false): Invocation {
  const [command = '', ...args] = argv;
  if (depth > MAX_WRAPPERS) return { steps: [{ inline_code: true }] };
  const { cwd } = env;
  const program = programOf(command);
  const name = program === '' ? undefined : baseName(command.replaceAll('\\', '/'));
  const within = (folder?: string): CommandEnv => (folder ? { ...env, cwd: toFolder(folder, cwd) } : env);

  const isInstalled = INSTALLED.test(command) || INSTALLED_ON_WINDOWS.test(command);
  const isFile = command.includes('/') ? !isInstalled : launched && SCRIPT_FILE.test(command);
  if (isFile && !isInterpreter(program)) {
    const step = scriptStep(toPath(command, cwd), args, cwd);
    if (env.input?.file !== undefined) step.uses?.push(env.input.file);
    return { steps: [{ program: name, ...step }] };
  }

  const wrapped = unwrap(program, args);
  if (wrapped) {
    const inner = within(wrapped.folder);
    // `sudo -S` takes the first line of its input as the password.
    const input = wrapped.readsPassword ? { text: env.input?.text?.replace(/^.*\n?/, '') || UNKNOWN } : inner.input;
    return invoke(wrapped.argv, { ...inner, input }, depth + 1);
  }

  const runner = runnerOf(program, args);
  if (runner) {
    const inner = invoke(runner.argv, within(runner.folder), depth + 1, true);
    const own = { program: name, words: wordsOf(program, runner.own), flags: flagsOf(program, runner.own) };
    // What `pdm run` and its like start may be a task of the project's, not a program.
    const [first] = inner.steps;
    if (first && runner.runsTasks) first.purpose ??= purposeOfScript(runner.argv[0] ?? '');
    return { ...inner, steps: [own, ...inner.steps] };
  }

  // In `"$PYTHON" build.py`, the unknown program can only be an interpreter.
  if (command === UNKNOWN && SCRIPT_FILE.test(args[0] ?? '')) return invoke(args, env, depth + 1, true);

  const sent = nestedCommandsOf(program, args, env);
  if (sent) return { steps: [{ program: name, flags: flagsOf(program, sent.own) }], nested: sent.nested };
  if (program === 'eval' && args[0] && !args[0].startsWith(UNKNOWN))
    return { steps: [], shell: { line: args.join(' '), cwd, options: [], positional: [] } };

  if (program === 'cmd') {
    const line = cmdAsBash(args);
    if (line === undefined) return { steps: [{ program: name, inline_code: true }] };
    return { steps: [], shell: { line, cwd, options: [], positional: [] } };
  }

  const launch = launchOf(program, args);
  if (!launch) return { steps: [{ program: name, ...programStep(program, args, env) }] };
  const { runs, subject = UNKNOWN, operands } = launch;
  if (runs === 'line' && !subject.startsWith(UNKNOWN)) {
    const options = args.slice(0, args.length - operands.length - 1);
    return {
      steps: [],
      shell: { line: subject, cwd, options, positional: operands.slice(1), powerShell: isPowerShell(program) },
    };
  }
  const fed = runs === 'input' && SHELLS.has(program) ? env.input?.text : undefined;
  if (fed && !fed.startsWith(UNKNOWN))
    return { steps: [], shell: { line: fed, cwd, options: args, positional: operands, fed: true } };
  if (runs === 'line') return { steps: [{ program: name, flags: ['-c'], inline_code: true }] };
  if (runs === 'nothing')
    return { steps: [{ program: name, ...launchStep(program, launch, env), purpose: purposeOf(program, args) }] };
  if (runs !== 'module') return { steps: [{ program: name, ...launchStep(program, launch, env) }] };
  // A skill's `scripts` folder is often run as a package: `python -m scripts.build`.
  const module = subject.startsWith('scripts.') ? `${subject.replaceAll('.', '/')}.py` : subject;
  const inner = invoke([module, ...operands], env, depth + 1);
  return { ...inner, steps: [{ program: name, flags: flagsOf(program, launch.typed) }, ...inner.steps] };
}
