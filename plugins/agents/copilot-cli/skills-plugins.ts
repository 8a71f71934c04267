// Finds the skill folders of Copilot CLI's plugins.
import path from 'node:path';
import { JSONC_SYNTAX, type SettingsReader, texts } from '../../../core/agents.js';
import { type Fields, fields, list, text } from '../../../core/index.js';

const MANIFEST_FOLDERS = ['.', '.plugin', '.github/plugin', '.claude-plugin'];

interface Plugin {
  folder: string;
  enabled: boolean;
}

const manifestIn = (folder: string, name: string, settings: SettingsReader): Fields =>
  MANIFEST_FOLDERS.map((each) => settings(path.join(folder, each, name))).find((each) => 'name' in each) ?? {};

/** A plugin of a marketplace in a local folder is used where it lies, and is not among the installed ones. */
function localPlugins(config: Fields, settings: SettingsReader): Plugin[] {
  return Object.entries(fields(config.enabledPlugins)).flatMap(([id, enabled]) => {
    const [name, market = ''] = id.split('@');
    const root = text(fields(fields(fields(config.extraKnownMarketplaces)[market]).source).path);
    if (root === undefined) return [];
    const entries = list(manifestIn(root, 'marketplace.json', settings).plugins).map(fields);
    const source = text(entries.find((entry) => entry.name === name)?.source);
    return source === undefined ? [] : [{ folder: path.resolve(root, source), enabled: enabled === true }];
  });
}

function installedPlugins(home: string, config: Fields, settings: SettingsReader): Plugin[] {
  const { installedPlugins: entries } = settings(path.join(home, 'config.json'), JSONC_SYNTAX);
  return list(entries)
    .map(fields)
    .flatMap(({ name, marketplace, cache_path, enabled }) => {
      const switched = fields(config.enabledPlugins)[`${text(name)}@${text(marketplace)}`];
      return text(cache_path) ? [{ folder: cache_path as string, enabled: (switched ?? enabled) !== false }] : [];
    });
}

/** `config` is the user's settings. A plugin's skills keep their own names. */
export const pluginSkillFolders = (home: string, config: Fields, settings: SettingsReader): Plugin[] =>
  [...installedPlugins(home, config, settings), ...localPlugins(config, settings)].flatMap(({ folder, enabled }) => {
    const listed = manifestIn(folder, 'plugin.json', settings).skills ?? 'skills';
    return texts([listed].flat()).map((each) => ({ folder: path.resolve(folder, each), enabled }));
  });
