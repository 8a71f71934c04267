// Undoes what web pages and word processors do to text, so that pasted text reads as typed. Lines stay where they are.

/** Long options that are as short as a cluster of letters, such as `-rf`. */
const SHORT_LONG_OPTION = /^(?:all|fix|dev|tag|yes|out|env|dir|url|app|run|add|cwd|raw|ci|no|id)$/;

/** An editor turns both `-` and `--` into an en dash, so the option's name has to tell which was typed. */
function optionDashes(_: string, dashes: string, name: string): string {
  const isShort = (name.length <= 3 && !SHORT_LONG_OPTION.test(name)) || /^[A-Z]/.test(name);
  return (dashes === '–' && isShort ? '-' : '--') + name;
}

const REPAIRS: ((text: string) => string)[] = [
  // Soft hyphens, zero-width characters and direction marks.
  (text) => text.replace(/\p{Cf}/gu, ''),
  (text) => text.replace(/[\p{Zs}\u2028\u2029\u0085]/gu, ' '),
  (text) => text.replace(/[‘’‚‛ʼ′]/g, "'").replace(/[“”„‟″]/g, '"'),
  (text) => text.replace(/[…\ufb00-\ufb06]/g, (joined) => joined.normalize('NFKC')),
  // Word's own bullets are in the private use area.
  (text) => text.replace(/^([ \t>]*)(?:[•◦‣⁃▪▫●○■□\uf0a7\uf0b7\uf0d8][ \t]*|[·∙–—][ \t]+)/gm, '$1- '),
  (text) => text.replace(/[‐‑‒−]|(?<=\w)–(?=\w)/g, '-'),
  (text) => text.replace(/(?<=[\s`[(|])([–—][-–—]?|-[–—])([A-Za-z][\w-]*)/g, optionDashes),
  (text) => text.replace(/(?<= )[–—](?= --?[A-Za-z])/g, '--'),
];

const repaired = (text: string): string =>
  /[\u0080-\uffff]/.test(text) ? REPAIRS.reduce((each, repair) => repair(each), text) : text;

/** A bundled file's name may really hold such characters, and keeps them. */
export function asTyped(body: string, files: readonly string[]): string {
  const names = files.filter((file) => repaired(file) !== file && body.includes(file));
  return names.reduce((text, name) => text.replaceAll(repaired(name) || name, () => name), repaired(body));
}
