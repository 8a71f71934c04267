// Where pi looks for skills, and how it reads one.
import { existsSync } from 'node:fs';
import path from 'node:path';
import {
  type Host,
  type Offer,
  type SettingsReader,
  type SkillFinder,
  type SkillFolder,
  type SkillProblem,
  type SkillRoot,
  type SkillScope,
  type SkillView,
  availableSkillEntry,
  baseName,
  foldersUp,
  foldersUpToRepository,
  skillWarning,
  skippedBy,
} from '../../../core/agents.js';
import { resolvePath, skillFinder, text } from '../../../core/index.js';
import { AGENT, piFolder } from './folder.js';
import { type SkillSource, isSwitchedOff, listedSource, packageSources } from './skills-settings.js';

/** pi sets no limit on the depth. */
const WALK: SkillRoot['walk'] = {
  depth: 12,
  self: true,
  links: true,
  stopsAtSkill: true,
  skips: (name) => name.startsWith('.') || name === 'node_modules',
};

/** pi repairs no YAML, reads no UTF-16, needs a description, and takes any name or none. */
const FATAL = /^(frontmatter_|yaml_|description_(missing|not_text))/;

const IN_SKILLS = /(?:^|\/)(?:\.agents|\.pi(?:\/agent)?(?:\/(?:npm|git)\/.+)?)\/skills\/./;

/** The name of the skill in `folder`, if pi looks for skills there. The session's own list overrules this guess. */
export function piSkillInFolder(folder: string): string | undefined {
  const clean = resolvePath(folder);
  return IN_SKILLS.test(clean) ? baseName(clean) : undefined;
}

function offerOf(folder: SkillFolder, source: SkillSource, distrusted: string | undefined): Offer {
  const name = folder.version.name ?? path.basename(folder.path);
  const { values } = folder.frontmatter;
  if (distrusted !== undefined) {
    const message = `pi does not trust ${distrusted}, so it loads no skill of that project. Type /trust in pi.`;
    return {
      name,
      state: 'disabled',
      problems: [{ ...skillWarning('untrusted', null, message), file: folder.file_name }],
    };
  }
  if (isSwitchedOff(folder.path, source)) return { name, state: 'disabled' };
  if (values['disable-model-invocation'] === true) return { name, state: 'user_only' };
  const location = path.join(folder.path, folder.file_name);
  return {
    name,
    state: 'active',
    entry: (listed) => availableSkillEntry(listed, text(values.description) ?? '', location),
  };
}

export function piSkills(host: Host): SkillFinder {
  const home = piFolder(host);

  function lint({ path: folder, problems, file_name }: SkillFolder): SkillProblem[] {
    if (!existsSync(home) && !folder.split(path.sep).includes('.pi')) return [];
    return problems
      .filter(
        ({ file, code, line }) => file === file_name && (FATAL.test(code) || (code === 'not_utf8' && line === null)),
      )
      .map((problem) => skippedBy(AGENT, problem));
  }

  /** With no decision on record pi asks the user, so only a refusal counts. */
  function distrustedFolder(cwd: string, settings: SettingsReader): string | undefined {
    const decisions = settings(path.join(home, 'trust.json'));
    const decided = foldersUp(cwd).find((folder) => typeof decisions[folder] === 'boolean');
    if (decided !== undefined) return decisions[decided] ? undefined : decided;
    return settings(path.join(home, 'settings.json')).defaultProjectTrust === 'never' ? cwd : undefined;
  }

  function view(cwd: string | undefined, settings: SettingsReader): SkillView {
    const sources = new Map<SkillRoot, SkillSource>();
    const add = (source: SkillSource, scope: SkillScope, project: string | null): void => {
      for (const folder of source.folders)
        sources.set({ path: folder, scope, project, walk: WALK, anyFileName: true }, source);
    };
    const layers = [
      ...(cwd === undefined || cwd === path.resolve(host.home)
        ? []
        : [{ base: path.join(cwd, '.pi'), project: cwd, above: foldersUpToRepository(cwd) ?? foldersUp(cwd) }]),
      { base: home, project: null, above: [host.home] },
    ].map((layer) => ({ ...layer, config: settings(path.join(layer.base, 'settings.json')) }));
    for (const { base, project, above, config } of layers) {
      const scope = project === null ? 'user' : 'project';
      const listed = listedSource(config.skills, base, host);
      add({ ...listed, folders: [...listed.folders, path.join(base, 'skills')] }, scope, project);
      // `.agents` is other agents' too, so its skills are pi's only where pi has been run.
      for (const owner of existsSync(home) ? above : []) {
        if (project !== null && owner === path.resolve(host.home)) continue;
        const shared = path.join(owner, '.agents');
        add({ ...listed, base: shared, folders: [path.join(shared, 'skills')] }, scope, project && owner);
      }
    }
    for (const { base, project, config } of layers)
      for (const source of packageSources(config, base, host, settings)) add(source, 'plugin', project);
    const distrusted = cwd && distrustedFolder(cwd, settings);
    return {
      roots: [...sources.keys()],
      offer: (folder, root) =>
        offerOf(folder, sources.get(root) as SkillSource, root.project === null ? undefined : distrusted),
    };
  }

  const keys = ['disable-model-invocation'];
  return skillFinder({ agent: AGENT, title: 'pi', clash: 'first_wins', linkedFiles: true, keys, lint, view });
}
