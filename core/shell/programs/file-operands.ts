// Finds the files that a program's arguments name, and whether it prints, writes or only uses them.
import { allOf } from '../../util/lists.js';
import { baseName } from '../../util/paths.js';
import { isPlainPath } from '../operand.js';
import { type Arguments, hasAny, isOption, setOf, setsOf, splitArguments, tableOf, valueOf } from '../options.js';
import { DATA_PROGRAMS } from './known-programs.js';

/** Arguments as typed, not yet resolved. */
export interface Files {
  prints?: string[];
  writes?: string[];
  uses?: string[];
  /** The arguments that are options, where the program is known well enough to tell them from values. */
  options?: string[];
}

const VALUED = setsOf({
  'head tail': '-n -c -s --lines --bytes --pid',
  'less more': '-p -P -x',
  'bat batcat': '-l -r -H -m --language --line-range --highlight-line --style --theme --paging --color',
  nl: '-b -d -f -h -i -l -n -s -v -w',
  sed: '-e -f -l --expression --file',
  'awk mawk': '-F -v -f -i',
  'jq yq': '-f -L -o --from-file --indent',
  'cp mv install': '-t -S -m -o -g --target-directory --suffix --mode --owner --group',
  touch: '-d -r -t --date --reference',
});
const JQ_PAIRS = setOf('--arg --argjson --slurpfile --rawfile');
const OUTPUT_OPTIONS = setOf('-o --output --out');
/** For these programs, `-o` does not name an output. */
const OTHER_O = /grep$|^(rg|ag|find|ls|ssh|test|\[|echo|printf|unzip|git)$/;
/** Options of common programs that are known to take no value. */
const SWITCHES = /^(--|-[rRf]{1,2}|--(force|verbose|quiet|check|fix|write|cached|staged|dry-run|strict))$/;

/** A word that says a secret comes next, as in `config set password X`. */
const LABEL = /(?:pass(?:word|wd|phrase)|secret|token|[-_.]key|psk)$/i;

/** The operands of sed, awk and jq, whose first is the program unless an option gave it. */
const afterProgram = (args: Arguments, given: string[]): string[] => args.operands.slice(hasAny(args, given) ? 0 : 1);

const printed = ({ operands }: Arguments): Files => ({ prints: operands.filter((operand) => operand[0] !== '+') });

function sed(args: Arguments): Files {
  // BSD sed takes the backup suffix apart: `-i ''` or `-i .bak`.
  const inPlace = args.typed.some((option) => /^(-[nErsuz]*i|--in-place)/.test(option));
  const apart = args.typed.includes('-i') && /^(\.\w+)?$/.test(args.operands[0] ?? '-');
  const given = args.typed.some((option) => /^(-[nErsuz]*[ef]|--expression|--file)/.test(option));
  const files = args.operands.slice(Number(apart) + Number(!given));
  return inPlace ? { writes: files } : { prints: files };
}

function awk(args: Arguments): Files {
  const files = afterProgram(args, ['-f']).filter((operand) => !operand.includes('='));
  return valueOf(args, '-i') === 'inplace' ? { writes: files } : { prints: files };
}

function jq(args: Arguments): Files {
  if (hasAny(args, ['-n', '--null-input', '--args', '--jsonargs'])) return {};
  const operands = /^e(val)?$/.test(args.operands[0] ?? '') ? args.operands.slice(1) : args.operands;
  const files = afterProgram({ ...args, operands }, ['-f', '--from-file']);
  return hasAny(args, ['-i', '--inplace']) ? { writes: files } : { prints: files };
}

function copy(args: Arguments): Files {
  const folder = valueOf(args, '-t', '--target-directory');
  const sources = folder === undefined ? args.operands.slice(0, -1) : args.operands;
  const target = folder ?? args.operands.at(-1);
  if (target === undefined || sources.length === 0) return {};
  const intoFolder = folder !== undefined || sources.length > 1 || /(\/|(^|\/)\.\.?|^~|^\/tmp)$/.test(target);
  return { uses: sources, writes: intoFolder ? sources.map((source) => `${target}/${baseName(source)}`) : [target] };
}

const READERS = tableOf<(split: Arguments) => Files>({
  'cat tac head tail less more bat batcat nl': printed,
  sed,
  'awk mawk': awk,
  'jq yq': jq,
});

const WRITERS = tableOf<(split: Arguments) => Files>({
  'tee touch': ({ operands }) => ({ writes: operands }),
  'cp mv': copy,
  install: (args) => (hasAny(args, ['-d']) ? {} : copy(args)),
});

const FILTERS = setOf('tee sort uniq cut tr fold fmt column expand');

/** True when what goes in on standard input comes out again. */
export const showsInput = (program: string): boolean => READERS.has(program) || FILTERS.has(program);

export const hasFileOperands = (program: string): boolean => READERS.has(program) || WRITERS.has(program);

/** The arguments of any program that are plainly files. What follows a flag may be its value, so it is left out. */
export function plainFiles(args: readonly string[], outputsOnly = false): string[] {
  return allOf(args, (argument, index) => {
    const before = args[index - 1] ?? '';
    const output = OUTPUT_OPTIONS.has(before) ? argument : /^--out(?:put)?=(.*)/.exec(argument)?.[1];
    if (output !== undefined) return !isOption(output) && isPlainPath(output) ? [output] : [];
    const mayBeValue = (isOption(before) && !before.includes('=') && !SWITCHES.test(before)) || LABEL.test(before);
    return outputsOnly || mayBeValue || isOption(argument) || !isPlainPath(argument) ? [] : [argument];
  });
}

export function filesOf(program: string, args: readonly string[], subcommand?: string): Files {
  const known = READERS.get(program) ?? WRITERS.get(program);
  if (known) {
    const unpaired = args.filter((_, at) => !JQ_PAIRS.has(args[at - 1] ?? '') && !JQ_PAIRS.has(args[at - 2] ?? ''));
    const split = splitArguments(unpaired, VALUED.get(program));
    const { prints, writes, uses } = known(split);
    return { prints, writes, uses, options: split.typed };
  }
  const isData = DATA_PROGRAMS.has(program) || DATA_PROGRAMS.has(`${program}/${subcommand}`);
  return isData && OTHER_O.test(program) ? {} : { uses: plainFiles(args, isData) };
}
