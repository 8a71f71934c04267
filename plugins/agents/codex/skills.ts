import path from 'node:path';
import { parse } from 'smol-toml';
import { texts } from '../../../core/util/json.js';
import type { SkillScope } from '../../../core/model/skill.js';
import type { Host } from '../../../core/plugin/host.js';
import type { SkillRoot } from '../../../core/skills/agent-rules.js';
import type { SkillFinder } from '../../../core/skills/finder-types.js';
import { skillFinder } from '../../../core/skills/skill-finder.js';
import { foldersUpToRepository } from '../../../core/skills/walk.js';
import { codexFolder } from './folder.js';
import { CODEX_WALK, codexPluginRoots } from './skills-plugins.js';
import { AGENT, codexOffer, lintForCodex, switchesIn } from './skills-rules.js';

const TOML = { name: 'TOML', parse };

const skillsIn = (folder: string, scope: SkillScope, project: string | null = null): SkillRoot => ({
  path: path.join(folder, 'skills'),
  scope,
  project,
  walk: CODEX_WALK,
});

export function codexSkills(host: Host, admin = '/etc/codex'): SkillFinder {
  const home = codexFolder(host);
  const user = [skillsIn(home, 'user'), skillsIn(path.join(host.home, '.agents'), 'user')];
  const builtIn = { ...skillsIn(home, 'builtin'), path: path.join(home, 'skills', '.system') };
  return skillFinder({
    agent: AGENT,
    title: 'Codex',
    clash: 'both_offered',
    linkedFiles: false,
    keys: [],
    lint: lintForCodex,
    view(cwd, settings) {
      const config = settings(path.join(home, 'config.toml'), TOML);
      const switches = switchesIn(config);
      const markers = config.project_root_markers === undefined ? undefined : texts(config.project_root_markers);
      // Outside a repository it looks in the session's own folder alone.
      const projects = cwd === undefined ? [] : (foldersUpToRepository(cwd, markers) ?? [cwd]);
      const inProjects = (name: string): SkillRoot[] =>
        projects
          .map((folder) => skillsIn(path.join(folder, name), 'project', folder))
          .filter((root) => !user.some((own) => own.path === root.path));
      return {
        roots: [
          ...inProjects('.codex'),
          ...user,
          builtIn,
          skillsIn(admin, 'admin'),
          ...codexPluginRoots(home, config, settings),
          ...inProjects('.agents'),
        ],
        offer: (folder, root) => codexOffer(folder, root, switches),
      };
    },
  });
}
