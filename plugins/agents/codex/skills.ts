// Where Codex looks for skills.
import path from 'node:path';
import { parse } from 'smol-toml';
import {
  type Host,
  type SkillFinder,
  type SkillRoot,
  type SkillScope,
  type SkillView,
  type SettingsReader,
  foldersUpToRepository,
  texts,
} from '../../../core/agents.js';
import { skillFinder } from '../../../core/index.js';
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

export function codexSkills(
  host: Host,
  admin = '/etc/codex',
  homes: readonly string[] = [codexFolder(host)],
): SkillFinder {
  function viewOf(home: string, cwd: string | undefined, settings: SettingsReader): SkillView {
    const user = [{ ...skillsIn(home, 'user'), profile: home }, skillsIn(path.join(host.home, '.agents'), 'user')];
    const builtIn = { ...skillsIn(home, 'builtin'), path: path.join(home, 'skills', '.system'), profile: home };
    const config = settings(path.join(home, 'config.toml'), TOML);
    const switches = switchesIn(config);
    const markers = config.project_root_markers === undefined ? undefined : texts(config.project_root_markers);
    // Outside a repository Codex looks in the session's own folder alone.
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
  }
  return skillFinder({
    agent: AGENT,
    title: 'Codex',
    clash: 'both_offered',
    linkedFiles: false,
    keys: [],
    lint: lintForCodex,
    profiles: homes,
    view: (cwd, settings) => homes.map((home) => viewOf(home, cwd, settings)),
  });
}
