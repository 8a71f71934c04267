// Where Claude Code looks for skills. Its built-in skills are inside its program, and are not listed.
import { existsSync } from 'node:fs';
import path from 'node:path';
import {
  type Host,
  type SkillFinder,
  type SkillRoot,
  type SkillScope,
  type SkillView,
  type SettingsReader,
  foldersUp,
  foldersUpToRepository,
  isFields,
  skillError,
} from '../../../../core/agents.js';
import { type Fields, skillFinder } from '../../../../core/index.js';
import { claudeFolder, pluginsFolder } from '../folder.js';
import { claudeLayout } from './layout.js';
import { nestedProjects } from './nested.js';
import { claudePluginRoots, SKILLS_WALK, withPlugins } from './plugins.js';
import { AGENT, claudeOffer, lintForClaude, OWN_KEYS } from './rules.js';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const skillsIn = (folder: string, scope: SkillScope, project: string | null = null): SkillRoot => ({
  path: path.join(folder, 'skills'),
  scope,
  project,
  walk: SKILLS_WALK,
});

/** Up to the repository's root, but never as far as the home folder. */
function projectFolders(cwd: string, host: Host): string[] {
  const folders = foldersUpToRepository(cwd) ?? foldersUp(cwd);
  const home = folders.indexOf(path.resolve(host.home));
  return home < 0 ? folders : folders.slice(0, home);
}

/** Lowest priority first. The shared file counts only in `cwd`, the local one at the repository's root too. */
const projectSettings = (cwd: string): string[] => [
  path.join(cwd, '.claude', 'settings.json'),
  ...[foldersUpToRepository(cwd)?.at(-1) ?? cwd, cwd].map((at) => path.join(at, '.claude', 'settings.local.json')),
];

/** One key of the settings, where later files win. */
function merged(layers: readonly Fields[], key: string): Fields | undefined {
  const given = layers.map((layer) => layer[key]).filter(isFields);
  return given.length === 0 ? undefined : Object.fromEntries(given.flatMap((layer) => Object.entries(layer)));
}

/** Only a repository is searched downwards, since a session may also start in a folder that holds every project. */
function nestedRoots(cwd: string, host: Host): SkillRoot[] {
  const repository = foldersUpToRepository(cwd)?.at(-1);
  if (repository === undefined || foldersUp(path.resolve(host.home)).includes(repository)) return [];
  return nestedProjects(cwd).map((folder) => ({
    ...skillsIn(path.join(folder, '.claude'), 'project', cwd),
    below: path.relative(cwd, folder).split(path.sep).join('/'),
  }));
}

/** `skill` for `skills` is a common slip, since another agent reads both. */
const misspelt = (root: SkillRoot): SkillRoot => ({
  ...root,
  path: path.join(path.dirname(root.path), 'skill'),
  problem: {
    ...skillError(
      'folder_misnamed',
      null,
      'It lies in a folder named skill, and Claude Code looks only in skills. Move it there.',
    ),
    file: '.',
  },
});

/** `homes` are the config folders. A session has one of them, so their skills never shadow each other. */
export function claudeCodeSkills(
  host: Host,
  managed = MANAGED[process.platform] ?? '/etc/claude-code',
  homes: readonly string[] = [claudeFolder(host)],
): SkillFinder {
  function viewOf(home: string, cwd: string | undefined, settings: SettingsReader): SkillView {
    const projects = cwd === undefined ? [] : projectFolders(cwd, host);
    const layers = [
      path.join(home, 'settings.json'),
      ...(cwd === undefined ? [] : projectSettings(cwd)),
      path.join(managed, 'managed-settings.json'),
    ].map((file) => settings(file));
    const overrides = merged(layers, 'skillOverrides') ?? {};
    const enabled = merged(layers, 'enabledPlugins');
    const own = [
      { ...skillsIn(home, 'user'), profile: home },
      ...projects.map((folder) => skillsIn(path.join(folder, '.claude'), 'project', folder)),
    ];
    const store = pluginsFolder(home, host);
    const roots = [
      skillsIn(path.join(managed, '.claude'), 'admin'),
      ...own.flatMap((root) => withPlugins(root, enabled)),
      ...claudePluginRoots({ store, projects: cwd === undefined ? [] : [cwd, ...projects], enabled, settings }),
    ];
    return {
      roots: [
        ...roots,
        ...(cwd === undefined ? [] : nestedRoots(cwd, host)),
        ...own.map(misspelt).filter((root) => existsSync(root.path)),
      ],
      commands: roots
        .filter((root) => path.basename(root.path) === 'skills' && !root.problem)
        .map((root) => ({ ...root, path: path.join(path.dirname(root.path), 'commands') })),
      offer: (folder, root) => claudeOffer(folder, root, overrides),
    };
  }
  return skillFinder({
    agent: AGENT,
    title: 'Claude Code',
    clash: 'first_wins',
    linkedFiles: true,
    keys: OWN_KEYS,
    lint: lintForClaude,
    layout: (folder) => claudeLayout(folder, homes),
    profiles: homes.flatMap((home) => [home, pluginsFolder(home, host)]),
    view: (cwd, settings) => homes.map((home) => viewOf(home, cwd, settings)),
  });
}
