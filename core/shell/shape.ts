// Compares a step with the command that a skill names, and shows it.
import type { Step } from '../model/facts.js';
import { baseName, withoutUnknownStart } from '../util/paths.js';
import { setOf } from './options.js';
import { hashedWord } from './words-and-flags.js';
import { parseCommand } from './parse-command.js';
import { ALIASES, familyOf, SINGLE_DASH_PROGRAMS } from './programs/known-programs.js';

const MAX_CACHED_TARGETS = 5000;
const SCRIPT_RUNNERS = setOf('npm pnpm yarn bun mise');
const PLACEHOLDER = /<[\w .|/-]+>/g;

const targets = new Map<string, Step | undefined>();

/** A target is read as any command line is, so both sides hide the same words. Of `uv run pytest`, `pytest` counts. */
function shapeOf(target: string): Step | undefined {
  if (!targets.has(target)) {
    if (targets.size >= MAX_CACHED_TARGETS) targets.clear();
    targets.set(target, parseCommand(target.replace(PLACEHOLDER, '$_'), undefined, 'bash').at(-1));
  }
  return targets.get(target);
}

function comparableWords(program: string, { words = [] }: Step): string[] {
  const plain = words.map((word, index) => (index === 0 ? (ALIASES.get(`${program}/${word}`) ?? word) : word));
  return SCRIPT_RUNNERS.has(program) && plain[0] === 'run' && plain.length > 1 ? plain.slice(1) : plain;
}

/** One of two spellings may be plain text and the other hashed, as in `npm run all` and `npm all`. */
const sameWord = (program: string, a: string, b: string | undefined): boolean =>
  b !== undefined && (a === b || hashedWord(program, a) === b || a === hashedWord(program, b));

function comparableFlags(program: string, { flags = [], words = [] }: Step): string[] {
  return flags
    .flatMap((flag) =>
      /^-\w+$/.test(flag) && !SINGLE_DASH_PROGRAMS.has(program) ? Array.from(flag.slice(1), (one) => `-${one}`) : flag,
    )
    .map((flag) => ALIASES.get(`${program}/${words[0]}/${flag}`) ?? ALIASES.get(`${program}/${flag}`) ?? flag);
}

function sameCommand(wanted: Step, step: Step): boolean {
  if (wanted.script !== undefined) return `/${step.script}`.endsWith(`/${withoutUnknownStart(wanted.script)}`);
  if (wanted.program === undefined) return false;
  const names = [step.program, step.script && baseName(step.script)];
  return names.some((name) => name !== undefined && familyOf(name) === familyOf(wanted.program ?? ''));
}

/**
 * True when the step is the command that `target` names, perhaps with more words and flags. File operands are not
 * compared.
 *
 * @example matchesCommand('rm -rf', { program: 'rm', flags: ['-f', '-r'] }); // true
 */
export function matchesCommand(target: string, step: Step): boolean {
  const wanted = shapeOf(target);
  if (!wanted || !sameCommand(wanted, step)) return false;
  const program = familyOf(baseName(wanted.script ?? wanted.program ?? ''));
  const words = comparableWords(program, step);
  const flags = comparableFlags(program, step);
  const isBareRun = wanted.words?.length === 1 && wanted.words[0] === 'run' && step.words?.[0] === 'run';
  return (
    (isBareRun || comparableWords(program, wanted).every((word, index) => sameWord(program, word, words[index]))) &&
    comparableFlags(program, wanted).every((flag) => flags.includes(flag))
  );
}

const programOf = ({ script, program }: Step): string => familyOf(baseName(script ?? program ?? ''));

export const hasSubcommand = (step: Step, word: string): boolean => sameWord(programOf(step), word, step.words?.[0]);

export function hasAnyFlag(step: Step, flags: string[]): boolean {
  const given = comparableFlags(programOf(step), step);
  return comparableFlags(programOf(step), { flags, words: step.words }).some((flag) => given.includes(flag));
}

/** The step as one line, such as `git push … --force`. `shorten` may make paths relative. */
export function describeStep(step: Step, shorten: (path: string) => string = (path) => path): string {
  const { program, script, words = [], flags = [], reads = [], uses = [], writes = [] } = step;
  const shown = words.map((word) => (word.startsWith('#') ? '…' : word));
  const parts = [
    script !== undefined && baseName(script) === program ? undefined : program,
    script === undefined ? undefined : shorten(script),
    ...shown.filter((word, index) => word !== '…' || shown[index - 1] !== '…'),
    ...flags,
    step.inline_code ? '(inline code)' : undefined,
    ...[...reads, ...uses].map((path) => shorten(path)),
    ...(writes.length > 0 ? ['→', ...writes.map((path) => shorten(path))] : []),
  ];
  return parts.filter((part) => part !== undefined).join(' ') || '…';
}
