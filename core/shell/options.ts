// Tells options from operands, given the names of the options that take a value.

export const setOf = (names: string): ReadonlySet<string> => new Set(names.split(/\s+/).filter(Boolean));

/** A look-up table whose keys may each hold several names. */
export const tableOf = <Value>(rows: Record<string, Value>): ReadonlyMap<string, Value> =>
  new Map(Object.entries(rows).flatMap(([names, value]) => [...setOf(names)].map((name) => [name, value] as const)));

export const setsOf = (rows: Record<string, string>): ReadonlyMap<string, ReadonlySet<string>> =>
  tableOf(Object.fromEntries(Object.entries(rows).map(([names, members]) => [names, setOf(members)])));

export const NO_NAMES = setOf('');

export interface Arguments {
  /** Each option by name, with its last value. */
  options: Map<string, string | undefined>;
  /** The options as they were typed, without the values that stood apart. */
  typed: string[];
  operands: string[];
}

export const isOption = (argument: string): boolean => argument.length > 1 && argument[0] === '-';

/** Records one option or cluster, and returns the name of the option that waits for the next argument. */
function readOption(option: string, valued: ReadonlySet<string>, into: Arguments['options']): string | undefined {
  if (valued.has(option)) return option;
  if (option.startsWith('--')) {
    const at = option.indexOf('=');
    into.set(at < 0 ? option : option.slice(0, at), at < 0 ? undefined : option.slice(at + 1));
    return undefined;
  }
  for (let at = 1; at < Math.min(option.length, 12) && /[a-z0-9]/i.test(option.charAt(at)); at++) {
    const name = `-${option[at]}`;
    if (valued.has(name) && at === option.length - 1) return name;
    into.set(name, valued.has(name) ? option.slice(at + 1) : undefined);
    if (valued.has(name)) break;
  }
  return undefined;
}

/** `endsAt` sees the options read so far at each argument, and says whether all that is left are operands. */
function scan(
  args: readonly string[],
  valued: ReadonlySet<string>,
  endsAt: (argument: string, options: Arguments['options']) => boolean,
): Arguments {
  const found: Arguments = { options: new Map(), typed: [], operands: [] };
  let index = 0;
  for (; index < args.length; index++) {
    const argument = args[index] ?? '';
    if (endsAt(argument, found.options)) break;
    if (argument === '--') {
      index++;
      break;
    }
    if (!isOption(argument)) {
      found.operands.push(argument);
      continue;
    }
    found.typed.push(argument);
    const waiting = readOption(argument, valued, found.options);
    if (waiting) found.options.set(waiting, args[++index]);
  }
  found.operands = found.operands.concat(args.slice(index));
  return found;
}

/** For programs that take options anywhere. */
export const splitArguments = (args: readonly string[], valued = NO_NAMES): Arguments =>
  scan(args, valued, () => false);

/** For programs whose options end at the first operand, or after the option `last`, as with `python -m`. */
export const leadingOptions = (args: readonly string[], valued = NO_NAMES, last = ''): Arguments =>
  scan(args, valued, (argument, options) => !isOption(argument) || options.has(last));

export const hasAny = ({ options }: Arguments, names: Iterable<string>): boolean =>
  [...names].some((name) => options.has(name));

export const valueOf = ({ options }: Arguments, ...names: string[]): string | undefined =>
  names.map((name) => options.get(name)).find((value) => value !== undefined);
