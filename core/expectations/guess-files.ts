// Guesses a skill's bundled files from its text, for a skill that is known only from a session.
import { Bundle } from './bundled-paths.js';

const MAX_FILES = 200;
const PATH = /[\w$<{.@][\w./${}<>-]{0,300}\.\w{1,8}(?![\w/<{*-])/g;
const LINK = /\]\(((?:\.\/)?\w[\w./-]{0,200}\.\w{1,8})(?:#[^)]{0,100})?\)/g;
/** The folders that the Agent Skills specification names, and texts that are given as lying beside SKILL.md. */
const USUALLY_BUNDLED =
  /^(?:\.\/)?((?:scripts|references?|assets|templates)\/[\w./-]+)$|^[.]\/([\w-]+\.md)$|^@([\w-]+\.md)$/;

export function filesGuessedFrom(body: string, folderName: string): string[] {
  const empty = new Bundle([], folderName);
  const named = (body.match(PATH) ?? []).flatMap(
    (path) => USUALLY_BUNDLED.exec(path)?.slice(1).find(Boolean) ?? empty.namedInside(path) ?? [],
  );
  const linked = [...body.matchAll(LINK)].flatMap(([, url = '']) => empty.missing(url, true) ?? []);
  return [...new Set([...named, ...linked])]
    .filter((file) => !file.includes('..'))
    .sort()
    .slice(0, MAX_FILES);
}
