// Matches globs without a regular expression, which would take minutes to reject a path for `*a*a*a*a*a*a*a*a*b`.

const WILDCARD = /(\*\*\/|\*\*|\*)/;

/** From the offsets at which a wildcard may begin, in order, to those at which it may end. */
function ends(wildcard: string, starts: readonly number[], path: string): number[] {
  const found: number[] = [];
  let [next, open] = [0, false];
  for (let at = starts[0] ?? Infinity; at <= path.length; at++) {
    const [begins, afterSlash] = [starts[next] === at, path[at - 1] === '/'];
    if (begins) next++;
    open = begins || (open && !(wildcard === '*' && afterSlash));
    if (begins || (open && (wildcard !== '**/' || afterSlash))) found.push(at);
  }
  return found;
}

/** One star stays inside a folder's name. Two stand for any text, and before a slash for any number of folders. */
export function matchesGlob(glob: string, path: string): boolean {
  const last = glob.lastIndexOf('*');
  if (last < 0) return glob === path;
  if (!path.endsWith(glob.slice(last + (glob[last + 1] === '/' ? 2 : 1)))) return false;
  let offsets = [0];
  for (const [at, part] of glob.split(WILDCARD).entries()) {
    offsets =
      at % 2 === 1
        ? ends(part, offsets, path)
        : offsets.filter((offset) => path.startsWith(part, offset)).map((offset) => offset + part.length);
  }
  return offsets.at(-1) === path.length;
}
