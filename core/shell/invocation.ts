// The arguments of one simple command -> its steps.
import type { Step } from '../model/facts.js';
import { baseName } from '../util/paths.js';
import { type Errand, errandsOf } from './programs/xargs-and-find.js';
import { filesOf, hasFileOperands, plainFiles, showsInput } from './programs/file-operands.js';
import { isInterpreter, isWrapper, type Launch, launchOf, runnerOf, SCRIPT_FILE, SHELLS, unwrap } from './programs/launchers.js';
import { toFolder, toPath, toPaths, UNKNOWN } from './operand.js';
import { flagsOf, wordsOf } from './words-and-flags.js';
import { patchPaths } from './programs/patch.js';
import { familyOf } from './programs/known-programs.js';

const MAX_WRAPPERS = 8;
const PLAIN_WORD = /^([A-Za-z0-9_][\w.+-]{0,63}|[[.:])$/;
/** Installed programs, as opposed to a project's own files. */
const INSTALLED =
  /^(\/usr(\/local)?|\/opt\/homebrew|\/snap|\/opt\/local)?\/s?bin\/[^/]+$|(node_modules\/\.bin|venv\/(bin|Scripts)|\.(local|cargo)\/bin|\/shims)\/[^/]+$/;

export interface Surroundings {
  cwd: string | undefined;
  /** Standard output does not reach the agent. */
  hidden: boolean;
  /** Standard input: a resolved file, or text, which is empty for a pipe of unknown content. `piped` came through `cat FILE |`. */
  input?: { file?: string; text?: string; piped?: string };
}

export interface Invocation {
  steps: Step[];
  /** A command line that a new shell was given. */
  shell?: { line: string; cwd: string | undefined; options: readonly string[]; positional: string[]; fed?: boolean };
  /** The commands that `xargs` or `find` runs. */
  errands?: Errand[];
}

/** The family of the program that a command word names, or '' where it is no plain word. */
export function programOf(command: string): string {
  const name = baseName(command.replaceAll('\\', '/'));
  return PLAIN_WORD.test(name) ? familyOf(name) : '';
}

function scriptStep(script: string | undefined, args: readonly string[], cwd: string | undefined): Step {
  return {
    script,
    // Hinted by the script's name, so that `./x.sh check` and `bash x.sh check` look alike.
    words: script === undefined ? [] : wordsOf(familyOf(baseName(script)), args),
    flags: flagsOf('', args),
    uses: toPaths(plainFiles(args), cwd),
  };
}

function programStep(program: string, args: readonly string[], { cwd, hidden, input }: Surroundings): Step {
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
  };
}

function launchStep(program: string, launch: Launch, { cwd, input }: Surroundings): Step {
  const { runs, operands } = launch;
  const file = runs === 'file' ? toPath(launch.subject, cwd) : undefined;
  const step = scriptStep(runs === 'input' ? (input?.file ?? input?.piped) : file, operands, cwd);
  const flags = [...flagsOf(program, launch.typed), ...(step.flags ?? [])];
  if (/^(perl|ruby)$/.test(program) && launch.typed.some((option) => /^-[0-9alnpw]*i/.test(option))) {
    return { flags, script: file, writes: toPaths(operands, cwd) };
  }
  const uses = runs !== 'input' && input?.file !== undefined ? [...(step.uses ?? []), input.file] : step.uses;
  const isFed = runs === 'input' && step.script === undefined && input?.text !== undefined;
  return { ...step, flags, uses, inline_code: runs === 'code' || isFed };
}

/** `launched` is set under a runner such as `uv run`, which takes a bare file name for a script. */
export function invoke(argv: readonly string[], around: Surroundings, depth = 0, launched = false): Invocation {
  const [command = '', ...args] = argv;
  if (depth > MAX_WRAPPERS) return { steps: [{ inline_code: true }] };
  const { cwd } = around;
  const program = programOf(command);
  const name = program === '' ? undefined : baseName(command.replaceAll('\\', '/'));
  const within = (folder?: string): Surroundings => (folder ? { ...around, cwd: toFolder(folder, cwd) } : around);

  const isFile = command.includes('/') ? !INSTALLED.test(command) : launched && SCRIPT_FILE.test(command);
  if (isFile && !isInterpreter(program)) {
    const step = scriptStep(toPath(command, cwd), args, cwd);
    if (around.input?.file !== undefined) step.uses?.push(around.input.file);
    return { steps: [{ program: name, ...step }] };
  }

  const wrapped = unwrap(program, args);
  if (wrapped) return invoke(wrapped.argv, within(wrapped.folder), depth + 1);

  const runner = runnerOf(program, args);
  if (runner) {
    const inner = invoke(runner.argv, within(runner.folder), depth + 1, true);
    const own = { program: name, words: wordsOf(program, runner.own), flags: flagsOf(program, runner.own) };
    return { ...inner, steps: [own, ...inner.steps] };
  }

  // In `"$PYTHON" build.py`, the unknown program can only be an interpreter.
  if (command === UNKNOWN && SCRIPT_FILE.test(args[0] ?? '')) return invoke(args, around, depth + 1, true);

  const sent = errandsOf(program, args, around);
  if (sent) return { steps: [{ program: name, flags: flagsOf(program, sent.own) }], errands: sent.errands };
  if (program === 'eval' && args[0] && !args[0].startsWith(UNKNOWN))
    return { steps: [], shell: { line: args.join(' '), cwd, options: [], positional: [] } };

  const launch = launchOf(program, args);
  if (!launch) return { steps: [{ program: name, ...programStep(program, args, around) }] };
  const { runs, subject = UNKNOWN, operands } = launch;
  if (runs === 'line' && !subject.startsWith(UNKNOWN)) {
    const options = args.slice(0, args.length - operands.length - 1);
    return { steps: [], shell: { line: subject, cwd, options, positional: operands.slice(1) } };
  }
  const fed = runs === 'input' && SHELLS.has(program) ? around.input?.text : undefined;
  if (fed && !fed.startsWith(UNKNOWN))
    return { steps: [], shell: { line: fed, cwd, options: args, positional: operands, fed: true } };
  if (runs === 'line') return { steps: [{ program: name, flags: ['-c'], inline_code: true }] };
  if (runs !== 'module') return { steps: [{ program: name, ...launchStep(program, launch, around) }] };
  // A skill's `scripts` folder is often run as a package: `python -m scripts.build`.
  const module = subject.startsWith('scripts.') ? `${subject.replaceAll('.', '/')}.py` : subject;
  const inner = invoke([module, ...operands], around, depth + 1);
  return { ...inner, steps: [{ program: name, flags: flagsOf(program, launch.typed) }, ...inner.steps] };
}
