// Finds the targets that one written command names. core/shell parses it, as it does the commands of a real run.
import type { Step } from '../../model/facts.js';
import { baseName } from '../../util/paths.js';
import type { Strength } from '../../model/expectation.js';
import { isInterpreter, isWrapper } from '../../shell/programs/launchers.js';
import { hashedWord } from '../../shell/words-and-flags.js';
import { parseArgv, parseCommand } from '../../shell/parse-command.js';
import { SUBCOMMANDS, familyOf } from '../../shell/programs/known-programs.js';
import { matchesCommand } from '../../shell/shape.js';
import type { Bundle } from '../bundled-paths.js';
import type { Mention } from '../merge-mentions.js';
import { isVague, outputTarget } from './outputs.js';
import {
  COMMON_SUBCOMMANDS,
  isChecker,
  isKnownProgram,
  isLookup,
  isUsualTestCommand,
  isUtility,
  isServer,
  isSetup,
} from './programs.js';
import type { WrittenCommand } from './shell-text.js';

export interface Order {
  line: number;
  strength: Strength;
  verifying: boolean;
  /** The text says that this is a command, by "run" or by a fence's language. */
  announced: boolean;
  fenced: boolean;
  /** A command that only looks something up is then one way to find that out, and is not required. */
  gathers?: boolean;
}

const IN_SKILL = '/skill/';
/** As in `{project-root}/`, `<repo>/` and `$CLAUDE_PROJECT_DIR/`. */
const PROJECT_ROOT =
  /^[${<]{1,3}(?:[a-z]+_)?(?:project|repo(?:sitory)?|workspace)(?:[-_ ]?(?:root|dir|path))?[}>]{0,2}\//i;
const MAX_WORDS = 60;
const SUBCOMMAND = /^[a-z][a-z:_-]{1,30}$/;

export function mentionsOfCommand(written: WrittenCommand, bundle: Bundle, order: Order): Mention[] {
  const argv = written.words.slice(0, MAX_WORDS).map((word) => {
    const file = word.length < 400 ? bundle.find(word) : undefined;
    return file === undefined ? word.replace(PROJECT_ROOT, './') : IN_SKILL + file;
  });
  const steps = parseArgv(argv);
  const step = steps.at(-1);
  if (!step) return [];
  const idle = argv.some((word) => /^(?:--help|-h|--version)$/.test(word));
  const firm = idle && order.strength === 'required' ? { ...order, strength: 'conditional' as const } : order;
  const main = step.script?.startsWith(IN_SKILL)
    ? bundledScript(step, argv, firm)
    : command(steps, argv, written.piped, firm);
  if (order.strength === 'prohibited') return main;
  const reads = (step.reads ?? []).filter((path) => path.startsWith(IN_SKILL));
  const others = argv.filter((word) => word.startsWith(IN_SKILL) && word !== step.script);
  return [
    ...main,
    ...others.map((path): Mention => {
      const found = { kind: 'resource', target: path.slice(IN_SKILL.length), line: order.line } as const;
      if (reads.includes(path)) return { ...found, strength: firm.strength, action: 'read' };
      return { ...found, strength: step.program === 'cp' ? firm.strength : 'conditional' };
    }),
    ...(main.length > 0 ? outputsOf(written, main[0]?.strength ?? 'conditional', order.line) : []),
  ];
}

/** A ban on one way of calling a script is no ban on the script. */
function bundledScript({ script = '' }: Step, argv: string[], { line, strength, verifying }: Order): Mention[] {
  const word = argv[argv.indexOf(script) + 1] ?? '';
  const narrowed = strength === 'prohibited' && argv.at(-1) !== script;
  const kind = verifying && strength !== 'prohibited' ? 'verification' : 'resource';
  return [
    {
      kind,
      target: script.slice(IN_SKILL.length),
      strength: narrowed ? 'conditional' : strength,
      line,
      action: 'execute',
      ...(SUBCOMMAND.test(word) && !narrowed && { subcommand: word }),
    },
  ];
}

function command(steps: Step[], argv: string[], piped: boolean, order: Order): Mention[] {
  const step = steps.at(-1) ?? {};
  const program = familyOf(step.program ?? '');
  const banned = order.strength === 'prohibited';
  const scoped =
    steps.length > 1 ? /^@[\w.-]+\/[\w.-]+/.exec(argv.find((word) => word.startsWith('@')) ?? '')?.[0] : undefined;
  const head = scoped && baseName(scoped) === step.program ? scoped : headOf(step);
  // `Next action` is a label, although `next` is a program.
  const isLabel = /^[A-Z][a-z]+$/.test(argv[0] ?? '') && !order.announced;
  const recognised =
    (isKnownProgram(program) && !isLabel) || steps.length > 1 || (order.announced && isOwnProgram(argv, order));
  if (head === undefined || !recognised || isWrapper(program) || step.inline_code) return [];
  if (
    !banned &&
    (piped || (step.script === undefined && (isUtility(program) || (isInterpreter(program) && !step.words))))
  )
    return [];

  const words = subcommandsOf(step, argv);
  const target = [...runnerOf(steps), head, ...words, ...(banned ? (step.flags ?? []) : [])].join(' ');
  if (!matchesCommand(target, step)) return [];
  // A ban with a value or a runner in it is narrower than any shape, and a shape would also catch what is allowed.
  const exact = steps.length === 1 && argv.filter((word) => !word.includes('${')).join(' ') === target;
  if (!banned && argv.length === 1 && !order.announced && !isChecker(program, [])) return [];
  const holds = banned
    ? exact
    : !isSetup(program, words) && !(order.gathers && isLookup(target)) && step.flags?.includes('--dry-run') !== true;
  const checks =
    !banned && !['git', 'gh'].includes(program) && ((order.verifying && !isServer(words)) || isChecker(program, words));
  return [
    {
      kind: checks ? 'verification' : 'command',
      target,
      strength: holds ? order.strength : 'conditional',
      line: order.line,
      command: step,
      // Skills name the usual runner of one kind of project, and are used in others.
      ...(!banned && step.purpose === 'test' && isUsualTestCommand(target) && { category: 'test' }),
    },
  ];
}

/** A lone word after "run" is as often a skill or a model as a program, and a name with an underscore is a function. */
const isOwnProgram = (argv: string[], { fenced }: Order): boolean =>
  (argv[0]?.includes('/') ?? false) || (/^[a-z][a-z\d.-]{1,30}$/.test(argv[0] ?? '') && (fenced || argv.length > 1));

/** The program, with the project's script that it runs. */
function headOf({ program, script }: Step): string | undefined {
  if (script === undefined) return program;
  // In `source add`, no file is read.
  if (program === 'source' && !/[./]/.test(script)) return undefined;
  if (!/^\.?\w[\w./-]{0,120}$/.test(script) || /path\/to|your[-_]/.test(script)) return undefined;
  return program === baseName(script) ? `./${script}` : `${program} ${script}`;
}

/** `npx`, `uv run` or `python -m`, kept so that the target reads as the skill wrote it. */
function runnerOf(steps: Step[]): string[] {
  if (steps.length !== 2) return [];
  const { program = '', words = [], flags = [] } = steps[0] ?? {};
  return isInterpreter(familyOf(program)) && flags.includes('-m')
    ? [program, '-m']
    : [program, ...words.slice(0, 1)].filter((word) => !word.startsWith('#'));
}

function subcommandsOf({ program = '', script, words = [] }: Step, argv: string[]): string[] {
  const family = familyOf(script === undefined ? program : baseName(script));
  const kept: string[] = [];
  for (const word of words) {
    const spelled = word.startsWith('#') ? argv.find((each) => hashedWord(family, each) === word) : word;
    const takesSubcommand = SUBCOMMANDS.has([family, ...kept].join('/'));
    const isCommon = COMMON_SUBCOMMANDS.has(spelled ?? '') && family !== 'git';
    if (spelled === undefined || !(takesSubcommand || isCommon)) break;
    kept.push(spelled);
  }
  return kept;
}

function outputsOf({ words, redirects }: WrittenCommand, strength: Strength, line: number): Mention[] {
  const named = words.flatMap((word, at) =>
    /^(?:-o|--out(?:put)?(?:-?file)?)$/.test(words[at - 1] ?? '')
      ? [word]
      : (/^--out(?:put)?=(.+)/.exec(word)?.slice(1) ?? []),
  );
  return [...named, ...redirects].flatMap((path): Mention[] => {
    const target = outputTarget(path);
    if (target === undefined) return [];
    // A bare name beside an option is most often a sample value.
    const firm = target.includes('/') && !isVague(target);
    return [{ kind: 'output', target, strength: firm ? strength : 'conditional', line, by_script: true }];
  });
}

/** True when a run's command can be compared with every word of the target. */
export function isCommandShape(target: string): boolean {
  const step = /^[\w./@:+ -]+$/.test(target) ? parseCommand(target, undefined, 'bash').at(-1) : undefined;
  if (!step || step.inline_code || isWrapper(target.split(' ')[0] ?? '')) return false;
  const words = target.split(' ');
  const compared = (step.words?.length ?? 0) + (step.flags?.length ?? 0);
  const head = words.at(-1 - compared) ?? '';
  return baseName(head) === baseName(step.script ?? step.program ?? '');
}
