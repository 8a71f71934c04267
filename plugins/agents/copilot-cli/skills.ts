// Where Copilot CLI looks for skills, and how it reads one.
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
  expandHome,
  foldersUpToRepository,
  JSONC_SYNTAX,
  skippedBy,
  texts,
} from '../../../core/agents.js';
import { skillFinder, text } from '../../../core/index.js';
import { AGENT, TITLE, copilotFolder } from './folder.js';
import { pluginSkillFolders } from './skills-plugins.js';

/** Copilot repairs no YAML. It falls back on the folder's name, and on the body for a description. */
const FATAL = /^(frontmatter_|yaml_|file_name_case|line_ends|(name|description)_(too_long|not_text))/;
/** Of the files that are not UTF-8, only one in UTF-16, which has no line to blame, is skipped. */
const isFatal = ({ code, line }: SkillProblem): boolean => FATAL.test(code) || (code === 'not_utf8' && line === null);
const KEYS = ['disable-model-invocation', 'user-invocable', 'argument-hint'];

const rootAt = (folder: string, scope: SkillScope, project: string | null = null): SkillRoot => ({
  path: folder,
  scope,
  project,
  walk: { depth: 12, self: true, links: true, stopsAtSkill: true, skips: (name) => name.startsWith('.') },
});

function offerOf(folder: SkillFolder, scope: SkillScope, isOff: (name: string) => boolean): Offer {
  const name = (folder.version.name ?? path.basename(folder.path)).replace(/\s+/g, '-');
  const { description, 'disable-model-invocation': hidden } = folder.frontmatter.values;
  if (isOff(name)) return { name, state: 'disabled' };
  if (hidden === true) return { name, state: 'user_only' };
  return { name, state: 'active', entry: (listed) => availableSkillEntry(listed, text(description) ?? '', scope) };
}

export function copilotSkills(host: Host): SkillFinder {
  const home = copilotFolder(host);

  function lint(folder: SkillFolder): SkillProblem[] {
    const applies = existsSync(home) || /[/\\]\.github[/\\]skills[/\\]/.test(folder.path);
    const fatal = folder.problems.filter((problem) => applies && problem.file === folder.file_name && isFatal(problem));
    return fatal.map((problem) => skippedBy(AGENT, problem));
  }

  function view(cwd: string | undefined, settings: SettingsReader): SkillView {
    const config = settings(path.join(home, 'settings.json'), JSONC_SYNTAX);
    const above = cwd === undefined ? [] : (foldersUpToRepository(cwd) ?? [cwd]);
    const projects = above.filter((folder) => folder !== path.resolve(host.home));
    // `.agents` and `.claude` are other agents' too, so their skills are Copilot's only where it has been run.
    const isUsed = existsSync(home);
    const plugins = new Map(
      pluginSkillFolders(home, config, settings).map(({ folder, enabled }) => [rootAt(folder, 'plugin'), enabled]),
    );
    return {
      roots: [
        // The kind of folder counts before how near it is.
        ...['.github', ...(isUsed ? ['.agents', '.claude'] : [])].flatMap((kind) =>
          projects.map((project) => rootAt(path.join(project, kind, 'skills'), 'project', project)),
        ),
        rootAt(path.join(home, 'skills'), 'user'),
        ...(isUsed ? [rootAt(path.join(host.home, '.agents', 'skills'), 'user')] : []),
        ...plugins.keys(),
        ...texts(config.skillDirectories).map((folder) => rootAt(path.resolve(home, expandHome(folder, host)), 'user')),
      ],
      offer: (folder, root) =>
        offerOf(
          folder,
          root.scope,
          (name) => plugins.get(root) === false || texts(config.disabledSkills).includes(name),
        ),
    };
  }

  return skillFinder({ agent: AGENT, title: TITLE, clash: 'first_wins', linkedFiles: true, keys: KEYS, lint, view });
}
