// Compares a step with the command that a skill names, and shows it.
import { memoized } from '../util/memoized.js';
import type { Step } from '../model/facts.js';
import { baseName, withoutUnknownStart } from '../util/paths.js';
import { setOf } from './options.js';
import { hashedWord } from './words-and-flags.js';
import { parseCommand } from './parse-command.js';
import { ALIASES, familyOf, SINGLE_DASH_PROGRAMS } from './programs/known-programs.js';

const SCRIPT_RUNNERS = setOf('npm pnpm yarn bun mise');
const PLACEHOLDER = /<[\w .|/-]+>/g;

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

const programOf = ({ script, program }: Step): string => familyOf(baseName(script ?? program ?? ''));

/** A target is read as any command line is, so both sides hide the same words. Of `uv run pytest`, `pytest` counts. */
const matcherOf = memoized((target): ((step: Step) => boolean) => {
  const wanted = parseCommand(target.replace(PLACEHOLDER, '$_'), undefined, 'bash').at(-1);
  if (!wanted || (wanted.script ?? wanted.program) === undefined) return () => false;
  const program = programOf(wanted);
  const ending = wanted.script === undefined ? undefined : `/${withoutUnknownStart(wanted.script)}`;
  const isNamed = (name: string | undefined): boolean => name !== undefined && familyOf(name) === program;
  const [wantedWords, wantedFlags] = [comparableWords(program, wanted), comparableFlags(program, wanted)];
  const wantsBareRun = wanted.words?.length === 1 && wanted.words[0] === 'run';
  return (step) => {
    const { script } = step;
    const isSameCommand = ending
      ? script !== undefined && `/${script}`.endsWith(ending)
      : isNamed(step.program) || isNamed(script && baseName(script));
    if (!isSameCommand) return false;
    const words = comparableWords(program, step);
    const hasWords =
      (wantsBareRun && step.words?.[0] === 'run') ||
      wantedWords.every((word, index) => sameWord(program, word, words[index]));
    return hasWords && wantedFlags.every((flag) => comparableFlags(program, step).includes(flag));
  };
});

/**
 * True when the step is the command that `target` names, perhaps with more words and flags. File operands are not
 * compared.
 *
 * @example matchesCommand('rm -rf', { program: 'rm', flags: ['-f', '-r'] }); // true
 */
export const matchesCommand = (target: string, step: Step): boolean => matcherOf(target)(step);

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
