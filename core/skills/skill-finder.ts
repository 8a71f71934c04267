import { lstatSync } from 'node:fs';
import path from 'node:path';
import type { InstalledSkill, Problem, SkillState } from '../model/skill.js';
import type { AgentRules, SkillRoot, SkillView } from './agent-rules.js';
import { changeTime } from './bundled-files.js';
import { settleClashes } from './clashes.js';
import type { SkillFinder, SkillFolder, SkillSearch } from './finder-types.js';
import { error, mergeProblems, skippedBy, unreadableProblem } from './problems.js';
import { settingsReader } from './settings-files.js';
import { tokensIn } from './tokens.js';
import { type Place, type Skipped, walkSkills } from './walk.js';

export interface ReportingSearch extends SkillSearch {
  /** Hears of folders and settings that could not be read. */
  skipped?: Skipped;
}

interface Found {
  place: Place;
  root: SkillRoot;
  folder: SkillFolder | undefined;
}

/** Sessions in different folders may see one skill in different states. The first of these stands for it. */
const STATES: SkillState[] = ['active', 'user_only', 'shadowed', 'available', 'disabled', 'missing', 'invalid'];

const fullName = ({ plugin }: SkillRoot, name: string): string => (plugin ? `${plugin.name}:${name}` : name);

function unreadable({ place, root }: Found, { agent }: AgentRules): InstalledSkill {
  const entry = lstatSync(place.path, { throwIfNoEntry: false });
  return {
    agent,
    name: fullName(root, path.basename(place.path)),
    scope: root.scope,
    project: root.project,
    path: place.path,
    real_path: place.real_path,
    state: 'invalid',
    shadowed_by: null,
    digest: null,
    changed_at: entry ? changeTime(entry) : 0,
    listing_tokens: 0,
    problems: [skippedBy(agent, unreadableProblem(place))],
  };
}

function lint(folder: SkillFolder, rules: AgentRules): Problem[] {
  const file = folder.file_name;
  if (rules.linkedFiles || !lstatSync(path.join(folder.path, file), { throwIfNoEntry: false })?.isSymbolicLink()) {
    return rules.lint(folder);
  }
  const message = `${rules.title} skips a SKILL.md that is a link. Link the whole folder instead.`;
  return [...rules.lint(folder), skippedBy(rules.agent, { ...error('linked_file', null, message), file })];
}

async function install(found: Found, view: SkillView, rules: AgentRules): Promise<InstalledSkill> {
  const { place, root, folder } = found;
  if (!folder) return unreadable(found, rules);
  const offer = await view.offer(folder, root);
  const ownLines = rules.keys.map((key) => folder.frontmatter.lines[key]);
  const problems = mergeProblems([
    ...folder.problems.filter(({ code, line }) => code !== 'unknown_key' || !ownLines.includes(line ?? 0)),
    ...lint(folder, rules),
    ...(offer.problems ?? []),
  ]);
  const invalid = problems.some(({ agents }) => agents?.includes(rules.agent));
  const state = root.plugin?.enabled === false ? 'disabled' : invalid ? 'invalid' : offer.state;
  const name = fullName(root, offer.name);
  return {
    agent: rules.agent,
    name,
    scope: root.scope,
    project: root.project,
    path: place.path,
    real_path: folder.real_path,
    state,
    shadowed_by: null,
    digest: folder.version.digest,
    changed_at: folder.changed_at,
    listing_tokens: state === 'active' ? tokensIn(offer.entry?.(name) ?? '') : 0,
    problems,
  };
}

async function searchRoot(root: SkillRoot, search: ReportingSearch): Promise<Found[]> {
  const found: Found[] = [];
  for (const place of await walkSkills(root.path, root.walk, search.skipped)) {
    found.push({ place, root, folder: await search.read(place.path) });
  }
  return found;
}

/** One skill as sessions in two folders see it. */
function combine(a: InstalledSkill, b: InstalledSkill): InstalledSkill {
  const lead = STATES.indexOf(b.state) < STATES.indexOf(a.state) ? b : a;
  const project = a.project === b.project || a.state !== b.state ? lead.project : null;
  return { ...lead, project, problems: mergeProblems([...a.problems, ...b.problems]) };
}

const startingFolders = (projects: readonly string[]): (string | undefined)[] => [
  undefined,
  ...new Set(
    projects
      .filter((project) => path.isAbsolute(project))
      .map((project) => path.resolve(project))
      .sort(),
  ),
];

async function find(rules: AgentRules, search: ReportingSearch): Promise<InstalledSkill[]> {
  const settings = settingsReader(search.skipped);
  const searched = new Map<string, Found[]>();
  const skills = new Map<string, InstalledSkill>();
  for (const cwd of startingFolders(search.projects)) {
    const view = rules.view(cwd, settings);
    // A folder that two links lead to is loaded once, by the first of them.
    const seen = new Map<string, InstalledSkill>();
    for (const root of view.roots) {
      const key = `${root.path}\0${root.walk.depth}`;
      const inRoot = searched.get(key) ?? (await searchRoot(root, search));
      searched.set(key, inRoot);
      for (const found of inRoot) {
        const first = seen.get(found.place.real_path);
        if (first && first.state !== 'disabled') continue;
        const skill = await install({ ...found, root }, view, rules);
        if (!first || skill.state !== 'disabled') seen.set(found.place.real_path, skill);
      }
    }
    for (const skill of settleClashes([...seen.values()], rules)) {
      const known = skills.get(skill.path);
      skills.set(skill.path, known ? combine(known, skill) : skill);
    }
  }
  return [...skills.values()];
}

/**
 * Makes a finder from an agent's rules. It gives one skill for each path, however many projects see it.
 *
 * @example
 * skillFinder({
 *   agent: 'acme', title: 'Acme', clash: 'first_wins', linkedFiles: true, keys: [], lint: () => [],
 *   view: () => ({
 *     roots: [{ path: '/opt/skills', scope: 'user', project: null, walk: { depth: 1, self: false, links: true } }],
 *     offer: (folder) => ({ name: path.basename(folder.path), state: 'active' }),
 *   }),
 * });
 */
export const skillFinder = (rules: AgentRules): SkillFinder => ({
  roots(projects) {
    const settings = settingsReader();
    const roots = startingFolders(projects).flatMap((cwd) => rules.view(cwd, settings).roots);
    return [...new Set(roots.map((root) => root.path))];
  },
  find: (search) => find(rules, search),
  lint: (folder) => lint(folder, rules),
});
