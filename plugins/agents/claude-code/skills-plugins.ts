import { existsSync } from 'node:fs';
import path from 'node:path';
import { type Fields, fields, text, texts } from '../../../core/util/json.js';
import type { SkillRoot } from '../../../core/skills/agent-rules.js';
import type { SettingsReader } from '../../../core/skills/settings-files.js';

export interface PluginSearch {
  /** Claude Code's own folder. */
  home: string;
  /** The session's folder and those above it. */
  projects: readonly string[];
  /** `enabledPlugins`. Undefined when no settings have it: installing writes it, so they are then not to be seen. */
  enabled: Fields | undefined;
  settings: SettingsReader;
}

/** A plugin from a marketplace on this machine is loaded from there, not from its copy in the cache. */
function pluginFolder(market: string, install: Fields, { home, settings }: PluginSearch): string | undefined {
  const known = fields(settings(path.join(home, 'plugins', 'known_marketplaces.json'))[market]);
  const location = text(known.installLocation);
  const source = text(fields(install.entryDeclarations).relativeSource);
  const local = fields(known.source).source === 'directory' && location && source && path.resolve(location, source);
  return local && existsSync(local) ? local : text(install.installPath);
}

function rootsOf(id: string, install: Fields, search: PluginSearch): SkillRoot[] {
  const [name = id, market = ''] = id.split('@');
  const project = text(install.projectPath) ?? null;
  if (project !== null && !search.projects.includes(project)) return [];
  const folder = pluginFolder(market, install, search);
  if (folder === undefined) return [];
  const manifest = search.settings(path.join(folder, '.claude-plugin', 'plugin.json'));
  const entry = fields(install.entryDeclarations);
  const picked = texts([entry.skills].flat());
  // Plugins that share their marketplace's root each get only the skills that their entry picks.
  const shared = picked.length > 0 && path.normalize(`${text(entry.relativeSource) ?? name}/`) === `.${path.sep}`;
  const named = [...(shared ? [] : ['skills']), ...texts([manifest.skills].flat()), ...picked];
  const isOneSkill = named.length === 1 && !shared && !existsSync(path.join(folder, 'skills'));
  const plugin = { name: text(manifest.name) ?? name, enabled: !search.enabled || Boolean(search.enabled[id]) };
  return named.map((inside) => {
    const root = isOneSkill && existsSync(path.join(folder, 'SKILL.md')) ? folder : path.resolve(folder, inside);
    const depth = existsSync(path.join(root, 'SKILL.md')) ? 0 : 1;
    return { path: root, scope: 'plugin', project, plugin, walk: { depth, self: true, links: true } };
  });
}

export function claudePluginRoots(search: PluginSearch): SkillRoot[] {
  const installed = fields(search.settings(path.join(search.home, 'plugins', 'installed_plugins.json')).plugins);
  // The first version of this file has one install for each plugin, the second a list.
  return Object.entries(installed).flatMap(([id, installs]) =>
    [installs].flat().flatMap((install) => rootsOf(id, fields(install), search)),
  );
}
