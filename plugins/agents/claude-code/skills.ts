import path from 'node:path';
import { type Fields, isFields } from '../../../core/util/json.js';
import type { SkillScope } from '../../../core/model/skill.js';
import type { Host } from '../../../core/plugin/host.js';
import type { SkillRoot } from '../../../core/skills/agent-rules.js';
import type { SkillFinder } from '../../../core/skills/finder-types.js';
import { skillFinder } from '../../../core/skills/skill-finder.js';
import { foldersUp, foldersUpToRepository } from '../../../core/skills/walk.js';
import { claudeFolder } from './folder.js';
import { claudePluginRoots } from './skills-plugins.js';
import { AGENT, claudeOffer, lintForClaude, OWN_KEYS } from './skills-rules.js';

const MANAGED: Partial<Record<NodeJS.Platform, string>> = {
  darwin: '/Library/Application Support/ClaudeCode',
  win32: 'C:\\Program Files\\ClaudeCode',
};

const skillsIn = (folder: string, scope: SkillScope, project: string | null = null): SkillRoot => ({
  path: path.join(folder, 'skills'),
  scope,
  project,
  walk: { depth: 1, self: false, links: true },
});

/** Up to the repository's root, but never as far as the home folder. */
function projectFolders(cwd: string, host: Host): string[] {
  const folders = foldersUpToRepository(cwd) ?? foldersUp(cwd);
  const home = folders.indexOf(path.resolve(host.home));
  return home < 0 ? folders : folders.slice(0, home);
}

/** Weakest first. The shared file counts only in the session's own folder, the local one at the repository's root too. */
const projectSettings = (cwd: string): string[] => [
  path.join(cwd, '.claude', 'settings.json'),
  ...[foldersUpToRepository(cwd)?.at(-1) ?? cwd, cwd].map((at) => path.join(at, '.claude', 'settings.local.json')),
];

/** One key of the settings, where later files win. */
function merged(layers: readonly Fields[], key: string): Fields | undefined {
  const given = layers.map((layer) => layer[key]).filter(isFields);
  return given.length === 0 ? undefined : Object.fromEntries(given.flatMap((layer) => Object.entries(layer)));
}

/** Its built-in skills are inside its program, so there is nothing of them to find. */
export function claudeCodeSkills(host: Host, managed = MANAGED[process.platform] ?? '/etc/claude-code'): SkillFinder {
  const home = claudeFolder(host);
  return skillFinder({
    agent: AGENT,
    title: 'Claude Code',
    clash: 'first_wins',
    linkedFiles: true,
    keys: OWN_KEYS,
    lint: lintForClaude,
    view(cwd, settings) {
      const projects = cwd === undefined ? [] : projectFolders(cwd, host);
      const layers = [
        path.join(home, 'settings.json'),
        ...(cwd === undefined ? [] : projectSettings(cwd)),
        path.join(managed, 'managed-settings.json'),
      ].map((file) => settings(file));
      const overrides = merged(layers, 'skillOverrides') ?? {};
      const enabled = merged(layers, 'enabledPlugins');
      return {
        roots: [
          skillsIn(path.join(managed, '.claude'), 'admin'),
          skillsIn(home, 'user'),
          ...projects.map((folder) => skillsIn(path.join(folder, '.claude'), 'project', folder)),
          ...claudePluginRoots({ home, projects: cwd === undefined ? [] : [cwd, ...projects], enabled, settings }),
        ],
        offer: (folder, root) => claudeOffer(folder, root, overrides),
      };
    },
  });
}
