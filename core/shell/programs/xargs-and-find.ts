// `xargs` and `find -exec` run a command on files that only the running shell knew.
import { UNKNOWN_FOLDER } from '../../util/paths.js';
import type { Surroundings } from '../invocation.js';
import { UNKNOWN } from '../operand.js';
import { isOption, leadingOptions, setOf, valueOf } from '../options.js';

export interface Errand {
  argv: string[];
  cwd: string | undefined;
  /** Whether the outer program fails exactly when this command does. */
  relays: boolean;
}

interface Errands {
  /** The outer program's part of the arguments. */
  own: string[];
  errands: Errand[];
}

const MAX_ITEMS = 50;
const XARGS_VALUED = setOf(
  '-I -J -n -P -L -d -E -s -a -R -S --max-args --max-procs --delimiter --arg-file --max-chars',
);
const FIND_RUNS = setOf('-exec -execdir -ok -okdir');
/** A search that tests only these finds the files of one pattern. */
const PLAIN_SEARCH = /^((-type f|-maxdepth \d+|-name [\w*-]+\.[a-z]\w{0,7}|-print0?)( |$))*$/;

const filled = (argv: readonly string[], mark: string, item: string): string[] =>
  argv.map((word) => word.replaceAll(mark, () => item));

/** A pattern for the files that a search finds, which the engine can hold against a skill's files. */
function patternOf([root = '-', ...tests]: readonly string[]): string {
  const names = tests.filter((_, at) => tests[at - 1] === '-name');
  if (isOption(root) || names.length > 1 || !PLAIN_SEARCH.test(tests.join(' '))) return UNKNOWN;
  const shallow = tests.some((word, at) => word === '-maxdepth' && tests[at + 1] === '1');
  return `${root}/${shallow ? '' : '**/'}${names[0] ?? '*'}`;
}

function xargs(args: readonly string[], { cwd, input }: Surroundings): Errands | undefined {
  const split = leadingOptions(args, XARGS_VALUED);
  if (split.operands.length === 0) return undefined;
  const replaces = split.typed.includes('-i') || split.options.has('--replace');
  const mark = valueOf(split, '-I', '-J', '--replace') ?? (replaces ? '{}' : undefined);
  const items = input?.text?.match(mark ? /\S.*/g : /\S+/g)?.slice(0, MAX_ITEMS) ?? [UNKNOWN];
  const argv = mark
    ? filled(split.operands, mark, items.length === 1 ? (items[0] ?? UNKNOWN) : UNKNOWN)
    : [...split.operands, ...items];
  return { own: split.typed, errands: [{ argv, cwd, relays: true }] };
}

function find(args: readonly string[], { cwd }: Surroundings): Errands | undefined {
  const found: Errands = { own: [], errands: [] };
  let pattern: string | undefined;
  for (let at = 0; at < args.length; at++) {
    const word = args[at] ?? '';
    if (FIND_RUNS.has(word)) {
      const end = args.findIndex(
        (each, index) => index > at && (each === ';' || (each === '+' && args[index - 1] === '{}')),
      );
      if (end < 0) return undefined;
      pattern ??= patternOf(found.own);
      const moves = word.endsWith('dir');
      const argv = filled(args.slice(at + 1, end), '{}', moves ? UNKNOWN : pattern);
      if (argv.length > 0) found.errands.push({ argv, cwd: moves ? UNKNOWN_FOLDER : cwd, relays: false });
      at = end;
    }
    found.own.push(word);
  }
  return found.errands.length > 0 ? found : undefined;
}

export const errandsOf = (program: string, args: readonly string[], around: Surroundings): Errands | undefined =>
  program === 'xargs' ? xargs(args, around) : program === 'find' ? find(args, around) : undefined;

/** What a command sends down a pipe, where its own arguments tell. */
export function printedBy([program, ...args]: readonly string[], input: string | undefined): string | undefined {
  if (program === 'find') return patternOf(args);
  if (program === 'cat') return args.length === 0 ? input : undefined;
  return program === 'echo' && !args.some(isOption) ? args.join(' ') : undefined;
}
