// Extracts the commands that `xargs` and `find -exec` run, on files that only the running shell knew.
import { UNKNOWN_FOLDER } from '../../util/paths.js';
import type { CommandEnv } from '../invocation.js';
import { UNKNOWN } from '../operand.js';
import { isOption, leadingOptions, setOf, valueOf } from '../options.js';
import { isSafeToExpand } from '../variable-values.js';

export interface NestedCommand {
  argv: string[];
  cwd: string | undefined;
  /** Whether the outer program fails exactly when this command does. */
  relays: boolean;
}

interface NestedCommands {
  /** The outer program's part of the arguments. */
  own: string[];
  nested: NestedCommand[];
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

/** A glob for the files that a search finds, which the engine can match against a skill's files. */
function patternOf([root = '-', ...tests]: readonly string[]): string {
  const names = tests.filter((_, at) => tests[at - 1] === '-name');
  if (isOption(root) || names.length > 1 || !PLAIN_SEARCH.test(tests.join(' '))) return UNKNOWN;
  const shallow = tests.some((word, at) => word === '-maxdepth' && tests[at + 1] === '1');
  return `${root}/${shallow ? '' : '**/'}${names[0] ?? '*'}`;
}

function xargs(args: readonly string[], { cwd, input }: CommandEnv): NestedCommands | undefined {
  const split = leadingOptions(args, XARGS_VALUED);
  if (split.operands.length === 0) return undefined;
  const replaces = split.typed.includes('-i') || split.options.has('--replace');
  const mark = valueOf(split, '-I', '-J', '--replace') ?? (replaces ? '{}' : undefined);
  const read = input?.text?.match(mark ? /\S.*/g : /\S+/g)?.slice(0, MAX_ITEMS) ?? [UNKNOWN];
  const items = read.map((item) => (isSafeToExpand('', item) ? item : UNKNOWN));
  const argv = mark
    ? filled(split.operands, mark, items.length === 1 ? (items[0] ?? UNKNOWN) : UNKNOWN)
    : [...split.operands, ...items];
  return { own: split.typed, nested: [{ argv, cwd, relays: true }] };
}

function find(args: readonly string[], { cwd }: CommandEnv): NestedCommands | undefined {
  const found: NestedCommands = { own: [], nested: [] };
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
      if (argv.length > 0) found.nested.push({ argv, cwd: moves ? UNKNOWN_FOLDER : cwd, relays: false });
      at = end;
    }
    found.own.push(word);
  }
  return found.nested.length > 0 ? found : undefined;
}

export const nestedCommandsOf = (
  program: string,
  args: readonly string[],
  environment: CommandEnv,
): NestedCommands | undefined =>
  program === 'xargs' ? xargs(args, environment) : program === 'find' ? find(args, environment) : undefined;

/** What a command sends down a pipe, where its own arguments tell. */
export function printedBy([program, ...args]: readonly string[], input: string | undefined): string | undefined {
  if (program === 'find') return patternOf(args);
  if (program === 'cat') return args.length === 0 ? input : undefined;
  return program === 'echo' && !args.some(isOption) ? args.join(' ') : undefined;
}
