// Finds the skill folders of Codex's installed plugins.
import fs from 'node:fs';
import path from 'node:path';
import { type SettingsReader, type SkillRoot, texts } from '../../../core/agents.js';
import { type Fields, fields, text } from '../../../core/index.js';

export const CODEX_WALK: SkillRoot['walk'] = {
  depth: 6,
  self: true,
  links: true,
  skips: (name) => name.startsWith('.'),
};

const MANIFESTS = ['.codex-plugin', '.claude-plugin'];

function foldersIn(folder: string): string[] {
  try {
    return fs
      .readdirSync(folder, { withFileTypes: true })
      .filter((entry) => !entry.isFile() && !entry.name.startsWith('.'))
      .map((entry) => entry.name);
  } catch {
    return [];
  }
}

/** Of the versions in the cache, Codex loads `local` if that is there, else the highest. */
const activeVersion = (versions: string[]): string | undefined =>
  versions.includes('local') ? 'local' : versions.sort((a, b) => a.localeCompare(b, 'en', { numeric: true })).at(-1);

/** The cache is laid out as `<marketplace>/<plugin>/<version>`. */
export function codexPluginRoots(home: string, config: Fields, settings: SettingsReader): SkillRoot[] {
  const cache = path.join(home, 'plugins', 'cache');
  const rootsOf = (market: string, name: string): SkillRoot[] => {
    const version = activeVersion(foldersIn(path.join(cache, market, name)));
    if (version === undefined) return [];
    const folder = path.join(cache, market, name, version);
    const file = MANIFESTS.map((inside) => path.join(folder, inside, 'plugin.json')).find(fs.existsSync);
    const manifest = file === undefined ? {} : settings(file);
    const entry = fields(config.plugins)[`${name}@${market}`];
    // Installing writes to `plugins`, so without that table sri cannot be seeing the real config.
    const listed = config.plugins === undefined || (entry !== undefined && fields(entry).enabled !== false);
    const plugin = { name: text(manifest.name) ?? name, enabled: listed && fields(config.features).plugins !== false };
    const named = texts([manifest.skills].flat());
    return (named.length > 0 ? named : ['skills']).map((inside) => ({
      path: path.resolve(folder, inside),
      scope: 'plugin',
      project: null,
      plugin,
      profile: home,
      walk: CODEX_WALK,
    }));
  };
  return foldersIn(cache).flatMap((market) =>
    foldersIn(path.join(cache, market)).flatMap((name) => rootsOf(market, name)),
  );
}
