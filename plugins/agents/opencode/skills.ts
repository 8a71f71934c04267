// Where OpenCode looks for skills.
import path from 'node:path';
import {
  type Host,
  type SkillFinder,
  type SkillRoot,
  type SkillScope,
  expandHome,
  foldersUp,
  foldersUpToRepository,
  JSONC_SYNTAX,
  texts,
} from '../../../core/agents.js';
import { fields, skillFinder } from '../../../core/index.js';
import { AGENT, configFolder } from './folders.js';
import { lintForOpencode, opencodeOffer } from './skills-rules.js';

/** OpenCode sets no limit. */
const DEPTH = 12;

const isHidden = (name: string): boolean => name.startsWith('.');

/** Hidden folders are entered only in the folders that OpenCode shares with other agents. */
const rootAt = (folder: string, scope: SkillScope, project: string | null, shared = false): SkillRoot => ({
  path: folder,
  scope,
  project,
  walk: { depth: DEPTH, self: true, links: true, skips: shared ? (name) => name === '.git' : isHidden },
});

const ownRoots = (folder: string, scope: SkillScope, project: string | null): SkillRoot[] =>
  ['skills', 'skill'].map((name) => rootAt(path.join(folder, name), scope, project));

const configsIn = (folder: string): string[] =>
  ['opencode.json', 'opencode.jsonc'].map((name) => path.join(folder, name));

/** OpenCode's built-in skill is in its program, and those of `skills.urls` in its cache. Neither is listed. */
export function opencodeSkills(host: Host): SkillFinder {
  const { env, home } = host;
  const isSet = (name: string): boolean => /^(1|true)$/i.test(env[`OPENCODE_DISABLE_${name}`] ?? '');
  const claude = isSet('CLAUDE_CODE') || isSet('CLAUDE_CODE_SKILLS') ? [] : ['.claude'];
  const shared = isSet('EXTERNAL_SKILLS') ? [] : ['.agents', ...claude];
  const sharedRoots = (folder: string, scope: SkillScope, project: string | null): SkillRoot[] =>
    shared.map((name) => rootAt(path.join(folder, name, 'skills'), scope, project, true));
  const later = [path.join(home, '.opencode'), ...(env.OPENCODE_CONFIG_DIR ? [env.OPENCODE_CONFIG_DIR] : [])];
  const global = configFolder(host);

  return skillFinder({
    agent: AGENT,
    title: 'OpenCode',
    clash: 'either_wins',
    linkedFiles: true,
    keys: [],
    lint: lintForOpencode,
    view(cwd, settings) {
      const above = cwd === undefined ? [] : (foldersUpToRepository(cwd) ?? foldersUp(cwd));
      const projects = above.filter((folder) => folder !== path.resolve(home));
      const configured = isSet('PROJECT_CONFIG') ? [] : projects;
      // Lowest priority first.
      const layers = [
        { project: null, files: [path.join(global, 'config.json'), ...configsIn(global)] },
        { project: null, files: env.OPENCODE_CONFIG ? [env.OPENCODE_CONFIG] : [] },
        ...configured.toReversed().map((project) => ({ project, files: configsIn(project) })),
        ...configured.map((project) => ({ project, files: configsIn(path.join(project, '.opencode')) })),
        { project: null, files: later.flatMap(configsIn) },
      ].flatMap(({ project, files }) => files.map((file) => ({ project, config: settings(file, JSONC_SYNTAX) })));

      const listing = layers.findLast(({ config }) => Array.isArray(fields(config.skills).paths));
      const listed = texts(fields(listing?.config.skills).paths).flatMap((given) => {
        const folder = expandHome(given, host);
        const project = path.isAbsolute(folder) ? (listing?.project ?? null) : cwd;
        return project === undefined
          ? []
          : [rootAt(path.resolve(cwd ?? '', folder), project ? 'project' : 'user', project)];
      });
      const configs = layers.map((layer) => layer.config);
      return {
        roots: [
          ...[global, ...later].flatMap((folder) => ownRoots(folder, 'user', null)),
          ...sharedRoots(home, 'user', null),
          ...configured.flatMap((folder) => ownRoots(path.join(folder, '.opencode'), 'project', folder)),
          ...projects.flatMap((folder) => sharedRoots(folder, 'project', folder)),
          ...listed,
        ],
        offer: (folder) => opencodeOffer(folder, configs),
      };
    },
  });
}
