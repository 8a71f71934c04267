// Matches folders against the `exclude` redactor's paths and globs, following symbolic links.
import fs from 'node:fs';
import path from 'node:path';
import picomatch from 'picomatch';
import { isAbsolute, isWithin, resolvePath } from '../../../core/util/paths.js';

const IGNORES_CASE = process.platform === 'darwin' || process.platform === 'win32';

function comparable(folder: string): string {
  const clean = resolvePath(folder).normalize();
  return IGNORES_CASE ? clean.toLowerCase() : clean;
}

/** A project may be gone by the time its sessions are read, so links are resolved as far as the path exists. */
function withoutLinks(folder: string): string {
  try {
    return fs.realpathSync.native(folder);
  } catch {
    const parent = path.dirname(folder);
    return parent === folder ? folder : path.join(withoutLinks(parent), path.basename(folder));
  }
}

const spellings = (folder: string): string[] =>
  (path.isAbsolute(folder) ? [folder, withoutLinks(folder)] : [folder]).map(comparable);

function linksIn(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder, { withFileTypes: true })
      .flatMap((entry) => (entry.isSymbolicLink() ? entry.name : []));
  } catch {
    return [];
  }
}

/** "a/b/c" gives "a", "a/b" and "a/b/c". */
function withParents(relative: string): string[] {
  const names = relative.split('/').filter(Boolean);
  return names.map((_, at) => names.slice(0, at + 1).join('/'));
}

/** Tests whether a folder is, or lies in, one that `entry` names. Links are looked up at each call. */
export function folderMatcher(entry: string, resolve: (file: string) => string): (folder: string) => boolean {
  // Brackets are glob syntax, but real folders have them too: an entry always stands for itself as well.
  const literal = isAbsolute(resolvePath(entry)) ? entry : resolve(entry);
  const { base, glob } = picomatch.scan(resolvePath(entry));
  const matchesGlob = glob ? picomatch(glob.normalize(), { dot: true, nocase: IGNORES_CASE }) : undefined;
  const anywhere = entry.startsWith('**');
  const start = isAbsolute(base) ? base : resolve(base);

  return (folder) => {
    const names = spellings(folder);
    const inside = (root: string): string[] =>
      spellings(root).flatMap((above) =>
        names.filter((name) => isWithin(name, above)).map((name) => name.slice(above.length)),
      );
    if (inside(literal).length > 0) return true;
    if (!matchesGlob) return false;
    if ((anywhere ? names : inside(start)).flatMap(withParents).some((part) => matchesGlob(part))) return true;
    if (anywhere) return false;
    // As in a shell's reading of "folder/**", the folder itself is meant too.
    if (glob === '**' && inside(start).length > 0) return true;
    // Agents record where a link leads, so follow those that the glob's first part could match.
    return linksIn(start).some((link) =>
      inside(path.join(start, link)).some((rest) => withParents(`${link}/${rest}`).some((part) => matchesGlob(part))),
    );
  };
}
