// Finds the skill folders of Claude Code's plugins: those that are installed, and those that lie in a skills folder.
import { existsSync, readdirSync } from 'node:fs';
import path from 'node:path';
import { type SettingsReader, type SkillRoot, texts } from '../../../../core/agents.js';
import { type Fields, fields, text } from '../../../../core/index.js';
import { type SkillEntry, isPlugin, readManifest } from './manifest.js';

export const SKILLS_WALK: SkillRoot['walk'] = { depth: 1, self: false, links: true };

export interface PluginSearch {
  /** The folder that holds the list of installed plugins. */
  store: string;
  /** The session's folder and those above it. */
  projects: readonly string[];
  /** `enabledPlugins`. Installing a plugin writes this key, so undefined means that sri cannot see the settings. */
  enabled: Fields | undefined;
  settings: SettingsReader;
}

/** A plugin from a marketplace on this machine is loaded from there, not from its copy in the cache. */
function pluginFolder(market: string, install: Fields, { store, settings }: PluginSearch): string | undefined {
  const known = fields(settings(path.join(store, 'known_marketplaces.json'))[market]);
  const location = text(known.installLocation);
  const source = text(fields(install.entryDeclarations).relativeSource);
  const local = fields(known.source).source === 'directory' && location && source && path.resolve(location, source);
  return local && existsSync(local) ? local : text(install.installPath);
}

type Owner = Pick<SkillRoot, 'project' | 'profile'> & { name: string; enabled: boolean };

/** `own` are the skill folders that the plugin has without its manifest. */
function pluginRoots(folder: string, own: readonly string[], { name, enabled, ...owner }: Owner): SkillRoot[] {
  const manifest = readManifest(folder);
  const plugin = { name: manifest?.name ?? name, enabled };
  const inside = (manifest?.entries ?? []).filter(({ problem }) => problem?.code !== 'manifest_entry_outside');
  return [...own.map((each): SkillEntry => ({ folder: path.resolve(folder, each) })), ...inside].map((entry) => {
    const depth = existsSync(path.join(entry.folder, 'SKILL.md')) ? 0 : 1;
    const fault = manifest?.fatal[0] ?? entry.problem;
    const problem = fault && { ...fault, file: path.relative(entry.folder, path.join(folder, fault.file)) };
    return { ...owner, path: entry.folder, scope: 'plugin', plugin, problem, walk: { depth, self: true, links: true } };
  });
}

export function pluginsIn(skills: string): string[] {
  try {
    return readdirSync(skills)
      .sort()
      .map((name) => path.join(skills, name))
      .filter(isPlugin);
  } catch {
    return [];
  }
}

/** A skills folder, and the plugins in it. Those need no installing, and are on unless the settings turn them off. */
export function withPlugins(root: SkillRoot, enabled: Fields | undefined): SkillRoot[] {
  const plugins = pluginsIn(root.path);
  const inside = plugins.flatMap((folder) => {
    const name = readManifest(folder)?.name ?? path.basename(folder);
    const owner = {
      name,
      enabled: enabled?.[`${name}@skills-dir`] !== false,
      project: root.project,
      profile: root.profile,
    };
    return pluginRoots(folder, ['skills'], owner);
  });
  return [{ ...root, plugins }, ...inside];
}

function rootsOf(id: string, install: Fields, search: PluginSearch): SkillRoot[] {
  const [name = id, market = ''] = id.split('@');
  const project = text(install.projectPath) ?? null;
  if (project !== null && !search.projects.includes(project)) return [];
  const folder = pluginFolder(market, install, search);
  if (folder === undefined) return [];
  const entry = fields(install.entryDeclarations);
  const picked = texts([entry.skills].flat());
  // Plugins that share their marketplace's root each get only the skills that their entry picks.
  const shared = picked.length > 0 && path.normalize(`${text(entry.relativeSource) ?? name}/`) === `.${path.sep}`;
  const isOneSkill =
    picked.length === 0 &&
    !readManifest(folder)?.entries.length &&
    !existsSync(path.join(folder, 'skills')) &&
    existsSync(path.join(folder, 'SKILL.md'));
  const own = isOneSkill ? ['.'] : [...(shared ? [] : ['skills']), ...picked];
  const enabled = !search.enabled || Boolean(search.enabled[id]);
  return pluginRoots(folder, own, { name, enabled, project, profile: search.store });
}

export function claudePluginRoots(search: PluginSearch): SkillRoot[] {
  const installed = fields(search.settings(path.join(search.store, 'installed_plugins.json')).plugins);
  // The first version of this file has one install for each plugin, the second a list.
  return Object.entries(installed).flatMap(([id, installs]) =>
    [installs].flat().flatMap((install) => rootsOf(id, fields(install), search)),
  );
}
