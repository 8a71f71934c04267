// Says what `sri skills lint` checks in a folder for Claude Code: its manifests, and the shape of a skills folder.
import path from 'node:path';
import { type FolderLayout, foldersUp } from '../../../../core/agents.js';
import { isPlugin, readManifest, readMarketplace } from './manifest.js';
import { pluginsIn, SKILLS_WALK } from './plugins.js';

function skillsFolder(folder: string, homes: readonly string[]): FolderLayout['root'] {
  const parent = path.dirname(folder);
  if (path.basename(parent) === '.claude' || homes.includes(parent)) {
    return { path: folder, walk: SKILLS_WALK, plugins: pluginsIn(folder) };
  }
  const listed = foldersUp(parent)
    .flatMap(readMarketplace)
    .filter(({ plugin }) => plugin === parent);
  if (listed.length === 0 && !isPlugin(parent)) return undefined;
  const entries = [readManifest(parent), ...listed].flatMap((manifest) => manifest?.entries ?? []);
  // A folder that an entry names is loaded however deep it lies. An entry that is wrong is reported by itself.
  return { path: folder, walk: { ...SKILLS_WALK, self: true }, plugins: entries.map((entry) => entry.folder) };
}

export function claudeLayout(folder: string, homes: readonly string[]): FolderLayout {
  const manifests = [readManifest(folder) ?? [], readMarketplace(folder)].flat();
  return {
    problems: manifests.flatMap(({ fatal, entries }) => [...fatal, ...entries.flatMap(({ problem }) => problem ?? [])]),
    root: path.basename(folder) === 'skills' ? skillsFolder(folder, homes) : undefined,
  };
}
