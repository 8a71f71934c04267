// Where Gemini CLI looks for skills, and how it reads one.
import { existsSync, readdirSync } from 'node:fs';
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
  foldersUp,
  JSONC_SYNTAX,
  skillWarning,
  skippedBy,
  texts,
} from '../../../core/agents.js';
import { fields, skillFinder, text } from '../../../core/index.js';
import { AGENT, geminiFolder, geminiHome } from './folder.js';

/** Where the YAML is not valid, Gemini CLI looks for the two keys line by line. */
const FATAL = /^(frontmatter_|file_name_case|line_ends|(name|description)_missing)/;

const skillsIn = (folder: string, scope: SkillScope, project: string | null = null): SkillRoot => ({
  path: path.join(folder, 'skills'),
  scope,
  project,
  walk: { depth: 1, self: true, links: true },
});

/** A rule is a folder, with `*` after it for all below and `!` before it to disable. The last one that matches stands. */
function isEnabledIn(cwd: string, rules: readonly string[]): boolean {
  const folder = `${cwd.replaceAll('\\', '/').replace(/^\/?/, '/').replace(/\/$/, '')}/`;
  const matches = (rule: string): boolean =>
    rule.endsWith('*') ? folder.startsWith(rule.slice(0, -1)) : folder === rule;
  return !rules.findLast((rule) => matches(rule.replace(/^!/, '')))?.startsWith('!');
}

/** Each extension's skills, and whether it is enabled. A linked extension stays where it was written. */
function extensionRoots(home: string, cwd: string, settings: SettingsReader): Map<SkillRoot, boolean> {
  const all = path.join(home, 'extensions');
  const enablement = settings(path.join(all, 'extension-enablement.json'));
  const installed = existsSync(all) ? readdirSync(all).sort() : [];
  return new Map(
    installed.flatMap((name) => {
      const { type, source } = settings(path.join(all, name, '.gemini-extension-install.json'));
      const folder = (type === 'link' && text(source)) || path.join(all, name);
      const manifest = text(settings(path.join(folder, 'gemini-extension.json')).name);
      if (manifest === undefined) return [];
      return [[skillsIn(folder, 'plugin'), isEnabledIn(cwd, texts(fields(enablement[manifest]).overrides))] as const];
    }),
  );
}

export function geminiSkills(host: Host): SkillFinder {
  const [user, home] = [geminiHome(host), geminiFolder(host)];

  const lint = ({ path: folder, problems, file_name }: SkillFolder): SkillProblem[] =>
    (existsSync(home) || folder.split(path.sep).includes('.gemini') ? problems : []).flatMap((problem) =>
      problem.file === file_name && FATAL.test(problem.code) ? skippedBy(AGENT, problem) : [],
    );

  /** `.agents` is other agents' too, so its skills are Gemini CLI's only where that has been run. */
  const rootsIn = (owner: string, scope: SkillScope, project: string | null): SkillRoot[] =>
    [...(existsSync(home) ? ['.agents'] : []), '.gemini'].map((name) =>
      skillsIn(path.join(owner, name), scope, project),
    );

  function view(cwd: string | undefined, settings: SettingsReader): SkillView {
    const project = cwd === user ? undefined : cwd;
    const configs = [home, ...(project ? [path.join(project, '.gemini')] : [])].map((folder) =>
      fields(settings(path.join(folder, 'settings.json'), JSONC_SYNTAX).skills),
    );
    const disabled = configs.flatMap((config) => texts(config.disabled)).map((name) => name.toLowerCase());
    const allOff = configs.findLast((config) => 'enabled' in config)?.enabled === false;
    const extensions = extensionRoots(home, cwd ?? user, settings);
    // With no decision on record Gemini CLI asks the user, so only a refusal counts.
    const trust = settings(path.join(home, 'trustedFolders.json'), JSONC_SYNTAX);
    const decided = foldersUp(project ?? user).find((folder) => folder in trust);

    function offer(folder: SkillFolder, root: SkillRoot): Offer {
      const name = (folder.version.name ?? path.basename(folder.path)).replace(/[:\\/<>*?"|]/g, '-');
      const { values, lines } = folder.frontmatter;
      const warn = (code: string, line: number | null, message: string): SkillProblem[] => [
        { ...skillWarning(code, line, message), file: folder.file_name },
      ];
      if (root.project !== null && decided !== undefined && trust[decided] === 'DO_NOT_TRUST') {
        const message = `Gemini CLI does not trust ${decided}, so it loads no skill of that project. Type /permissions in it.`;
        return { name, state: 'disabled', problems: warn('untrusted', null, message) };
      }
      if (allOff || disabled.includes(name.toLowerCase()) || extensions.get(root) === false)
        return { name, state: 'disabled' };
      const key = 'disable-model-invocation';
      const ignored = `Gemini CLI ignores \`${key}\`, so its model can load this skill.`;
      const location = path.join(folder.path, folder.file_name);
      return {
        name,
        state: 'active',
        entry: (listed) => availableSkillEntry(listed, text(values.description) ?? '', location),
        problems: values[key] === true ? warn('key_ignored', lines[key] ?? null, ignored) : [],
      };
    }

    const own = project ? rootsIn(project, 'project', project) : [];
    return { roots: [...own, ...rootsIn(user, 'user', null), ...extensions.keys()], offer };
  }

  const keys = ['disable-model-invocation'];
  return skillFinder({ agent: AGENT, title: 'Gemini CLI', clash: 'first_wins', linkedFiles: true, keys, lint, view });
}
