// Shortens the paths in a text in their middle, for the terminal's tables and the web app.

/** The first folder of a path, the folders already left out, and the next one, where a name still follows it. */
const MIDDLE_FOLDER = /(?<=^|\s)(\/?[^\s/]+\/)(?:…\/)?(?!…\/)[^\s/]+\/(?=\S)(\S+)/g;
const LAST_NAME = /\/[^\s/]+\/?$/;
/** No line shows more, and each try measures the text. */
const MAX_SHOWN = 400;

function withoutOneFolder(text: string): string | undefined {
  const [longest] = [...text.matchAll(MIDDLE_FOLDER)].sort((a, b) => b[0].length - a[0].length);
  if (!longest) return undefined;
  const { 0: path, 1: first, 2: rest, index } = longest;
  return `${text.slice(0, index)}${first}…/${rest}${text.slice(index + path.length)}`;
}

/**
 * Leaves out folders, and never a file's name, until the text fits. The result may still be too long.
 *
 * @example
 * shortenPaths('read docs/plans/2026/a.md', (text) => text.length <= 20); // 'read docs/…/a.md'
 */
export function shortenPaths(text: string, fits: (text: string) => boolean): string {
  let shown = text.length > MAX_SHOWN && !fits(text) ? `${text.slice(0, MAX_SHOWN)}…` : text;
  for (let next: string | undefined = shown; next !== undefined; next = withoutOneFolder(shown)) {
    shown = next;
    if (fits(shown)) return shown;
  }
  const [name] = LAST_NAME.exec(text.slice(-MAX_SHOWN)) ?? [];
  if (name === undefined || !fits(`…${name}`)) return shown;
  const start = Array.from(shown.replace(LAST_NAME, ''));
  while (!fits(`${start.join('')}…${name}`)) start.pop();
  return `${start.join('')}…${name}`;
}

const LONGEST_PATH = 32;

/** For sentences that are cut at their end: a long path would use up the room before its file's name came. */
export const withShortPaths = (sentences: string): string =>
  sentences.replace(/\S+\/\S+/g, (path) => shortenPaths(path, ({ length }) => length <= LONGEST_PATH));
