// Finds an agent's installed skills by applying its rules to the disk.
import { lstatSync } from 'node:fs';
import path from 'node:path';
import { stableId } from '../model/ids.js';
import type { InstalledSkill, SkillProblem, SkillState } from '../model/skill.js';
import { isWindowsPath, isWithin, resolvePath } from '../util/paths.js';
import type { AgentRules, SkillRoot, SkillView } from './agent-rule-types.js';
import { changeTime } from './bundled-files.js';
import { resolveNameClashes } from './clashes.js';
import { commandsIn } from './commands.js';
import type { LintedSkill, SkillFinder, SkillFolder, SkillSearch } from './finder-types.js';
import { findMisplaced } from './misplaced.js';
import { error, mergeProblems, skippedBy, unreadableProblem } from './problems.js';
import { settingsReader } from './settings-files.js';
import { tokensIn } from './tokens.js';
import { type SkillLocation, type Skipped, walkSkills } from './walk.js';

/** What a finder is given: the projects, a skill reader, and a callback for skipped files. */
export interface ReportingSearch extends SkillSearch {
  /** Called for folders and settings that could not be read. */
  skipped?: Skipped;
}

interface Found {
  place: SkillLocation;
  root: SkillRoot;
  folder: SkillFolder | undefined;
  /** Set for what lies in the root in a shape that the agent does not load. */
  misplaced?: { name: string; problem: SkillProblem };
}

interface Installed {
  skill: InstalledSkill;
  root: SkillRoot;
  broken?: boolean;
}

/** Sessions in different folders may see one skill in different states. The earliest in this list is reported. */
const STATES: SkillState[] = ['active', 'user_only', 'shadowed', 'available', 'disabled', 'missing', 'invalid'];

const fullName = ({ plugin }: SkillRoot, name: string): string => (plugin ? `${plugin.name}:${name}` : name);

function unloadable({ place, root, folder, misplaced }: Found, { agent }: AgentRules): InstalledSkill {
  const entry = lstatSync(place.path, { throwIfNoEntry: false });
  const ofRoot = root.problem && {
    ...root.problem,
    file: path.relative(place.path, path.join(root.path, root.problem.file)),
  };
  return {
    agent,
    name: fullName(root, misplaced?.name ?? path.basename(place.path)),
    scope: root.scope,
    project: root.project,
    path: place.path,
    real_path: place.real_path,
    state: 'invalid',
    shadowed_by: null,
    digest: folder?.version.digest ?? null,
    changed_at: folder?.changed_at ?? (entry ? changeTime(entry) : 0),
    listing_tokens: 0,
    problems: [skippedBy(agent, misplaced?.problem ?? ofRoot ?? unreadableProblem(place))],
  };
}

function lint(folder: SkillFolder, rules: AgentRules): SkillProblem[] {
  const file = folder.file_name;
  if (rules.linkedFiles || !lstatSync(path.join(folder.path, file), { throwIfNoEntry: false })?.isSymbolicLink()) {
    return rules.lint(folder);
  }
  const message = `${rules.title} skips a SKILL.md that is a link. Link the whole folder instead.`;
  return [...rules.lint(folder), skippedBy(rules.agent, { ...error('linked_file', null, message), file })];
}

async function install(found: Found, view: SkillView, rules: AgentRules): Promise<Installed> {
  const { place, root, folder } = found;
  if (!folder || found.misplaced || root.problem) return { skill: unloadable(found, rules), root };
  const offer = await view.offer(folder, root);
  const ownLines = rules.keys.map((key) => folder.frontmatter.lines[key]);
  const problems = mergeProblems([
    ...folder.problems.filter(({ code, line }) => code !== 'unknown_key' || !ownLines.includes(line ?? 0)),
    ...lint(folder, rules),
    ...(offer.problems ?? []),
  ]);
  const invalid = !offer.broken && problems.some(({ agents }) => agents?.includes(rules.agent));
  const state = root.plugin?.enabled === false ? 'disabled' : invalid ? 'invalid' : offer.state;
  const name = fullName(root, offer.name);
  const skill: InstalledSkill = {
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
    listing_tokens: state === 'active' && !root.below ? tokensIn(offer.entry?.(name) ?? '') : 0,
    problems,
  };
  return { skill, root, broken: offer.broken };
}

async function searchRoot(root: SkillRoot, search: ReportingSearch, title: string): Promise<Found[]> {
  const found: Found[] = [];
  for (const place of await walkSkills(root.path, root.walk, search.skipped)) {
    found.push({ place, root, folder: await search.read(place.path) });
  }
  if (path.basename(root.path) !== 'skills' || root.problem || root.anyFileName) return found;
  for (const { name, problem, ...at } of await findMisplaced(root, title)) {
    const folder = problem.code === 'too_deep' ? await search.read(at.path) : undefined;
    found.push({ place: { ...at, kind: 'folder' }, root, folder, misplaced: { name, problem } });
  }
  return found;
}

const isStray = ({ root, misplaced }: Found): boolean => misplaced !== undefined || root.problem !== undefined;

/** The skills of one session. A folder that two links lead to is loaded once, by the first of them. */
async function skillsInView(all: readonly Found[], view: SkillView, rules: AgentRules): Promise<Installed[]> {
  const seen = new Map<string, Installed>();
  const strays = all.filter((found) => isStray(found) && found.root.plugin?.enabled !== false);
  for (const found of [...all.filter((each) => !isStray(each)), ...strays]) {
    const first = seen.get(found.place.real_path)?.skill;
    if (first && (first.state !== 'disabled' || isStray(found))) continue;
    const installed = await install(found, view, rules);
    if (!first || installed.skill.state !== 'disabled') seen.set(found.place.real_path, installed);
  }
  const installed = [...seen.values()];
  const isTaken = (own: InstalledSkill): boolean =>
    installed.some(({ skill }) => skill !== own && skill.name === own.name);
  const named = installed.map(({ skill, root }) =>
    root.below && isTaken(skill) ? { ...skill, name: `${root.below}:${skill.name}` } : skill,
  );
  return resolveNameClashes(named, rules).map((resolved, at) => {
    const { root, broken } = installed[at] as Installed;
    const state = broken && resolved.state === 'active' ? 'invalid' : resolved.state;
    return { root, skill: { ...resolved, state, ...(root.profile && { profile: stableId(root.profile) }) } };
  });
}

/** One skill as sessions in two folders see it. */
function combine(a: InstalledSkill, b: InstalledSkill): InstalledSkill {
  const lead = STATES.indexOf(b.state) < STATES.indexOf(a.state) ? b : a;
  const [outer, inner] = [a.project ?? '', b.project ?? ''].sort() as [string, string];
  const shared = outer !== '' && isWithin(inner, outer) ? outer : null;
  const project = a.state === b.state ? shared : lead.project;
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

const asInEvents = (folder: string): string => (isWindowsPath(folder) ? resolvePath(folder) : folder);

/** Windows gives paths with backslashes, and the store joins them to the paths of events, which have slashes. */
const withEventPaths = (skill: InstalledSkill): InstalledSkill => ({
  ...skill,
  path: asInEvents(skill.path),
  real_path: asInEvents(skill.real_path),
  project: skill.project && asInEvents(skill.project),
  shadowed_by: skill.shadowed_by && asInEvents(skill.shadowed_by),
});

async function find(rules: AgentRules, search: ReportingSearch): Promise<InstalledSkill[]> {
  const settings = settingsReader(search.skipped);
  const searched = new Map<string, Found[]>();
  const skills = new Map<string, InstalledSkill>();
  const commands = new Map<string, InstalledSkill[]>();
  const nested = new Map<string, InstalledSkill>();
  for (const view of startingFolders(search.projects).flatMap((cwd) => rules.view(cwd, settings))) {
    const all: Found[] = [];
    for (const root of view.roots) {
      const key = `${root.path}\0${root.walk.depth}\0${root.problem?.code}`;
      const inRoot = searched.get(key) ?? (await searchRoot(root, search, rules.title));
      searched.set(key, inRoot);
      all.push(...inRoot.map((found) => ({ ...found, root })));
    }
    const inView = await skillsInView(all, view, rules);
    const taken = new Set(
      inView.filter(({ skill, broken }) => broken || skill.state !== 'invalid').map(({ skill }) => skill.name),
    );
    for (const root of view.commands ?? []) {
      const inRoot = commands.get(root.path) ?? (await commandsIn(root, rules.agent, search));
      commands.set(root.path, inRoot);
      for (const command of inRoot.filter(({ name }) => !taken.has(name))) {
        taken.add(command.name);
        skills.set(command.path, command);
      }
    }
    for (const { skill, root } of inView) {
      const into = root.below ? nested : skills;
      const known = into.get(skill.path);
      into.set(skill.path, known ? combine(known, skill) : skill);
    }
  }
  // Where sessions start in a nested folder, its skills are as those sessions see them.
  return [...skills.values(), ...[...nested.values()].filter((skill) => !skills.has(skill.path))].map(withEventPaths);
}

async function lintLayout(folder: string, rules: AgentRules): Promise<LintedSkill[]> {
  const { problems = [], root } = rules.layout?.(folder) ?? {};
  const misplaced = root ? await findMisplaced(root, rules.title) : [];
  return [
    ...(problems.length > 0 ? [{ name: path.basename(folder), path: folder, problems }] : []),
    ...misplaced.map(({ name, path, problem }) => ({ name, path, problems: [skippedBy(rules.agent, problem)] })),
  ];
}

/**
 * Makes a finder from an agent's rules. The finder gives one skill for each path, however many projects see it.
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
    const roots = startingFolders(projects)
      .flatMap((cwd) => rules.view(cwd, settings))
      .flatMap((view) => [...view.roots, ...(view.commands ?? [])]);
    return [...new Set(roots.map((root) => root.path))];
  },
  find: (search) => find(rules, search),
  lint: (folder) => lint(folder, rules),
  lintLayout: (folder) => lintLayout(folder, rules),
  profiles: rules.profiles?.map((folder) => stableId(folder)),
});
