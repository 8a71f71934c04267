// Finds and compiles the expectations files of one agent's skills: in their folders, the user's, and the projects'.
import { existsSync } from 'node:fs';
import path from 'node:path';
import { applyStated } from '../../../core/expectations/stated/fit.js';
import {
  listStatedFiles,
  projectFolder,
  skillsCalled,
  userFolder,
} from '../../../core/expectations/stated/locations.js';
import { compileText, readStatedText } from '../../../core/expectations/stated/read-file.js';
import { filesFor } from '../../../core/expectations/stated/select.js';
import { DECLARED_FILE, EXTRACTOR_VERSION } from '../../../core/expectations/version.js';
import { stableId } from '../../../core/model/ids.js';
import type { InstalledSkill, SkillVersion } from '../../../core/model/skill.js';
import { NO_ENTRIES, type StatedFile } from '../../../core/model/stated-file.js';
import type { Agent } from '../../../core/plugin/agent.js';
import type { Services } from '../../../core/plugin/plugin.js';
import type { SkillFolder } from '../../../core/skills/finder-types.js';
import { mergeProblems } from '../../../core/skills/problems.js';
import { latestSessionVersions } from '../../../core/store/read/session-versions.js';
import { unique } from '../../../core/util/lists.js';
import { isWithin, resolvePath } from '../../../core/util/paths.js';

export interface StatedSearch {
  agent: Agent;
  /** The agent's files as the last scan left them. */
  stored: readonly StatedFile[];
  skills: readonly InstalledSkill[];
  folderOf(this: void, skill: InstalledSkill): SkillFolder | undefined;
  projects: readonly string[];
}

/** A file, with the version that it is compiled against. */
type Found = Pick<StatedFile, 'path' | 'scope' | 'skill' | 'folder'> & { version: SkillVersion };

const idOfFolder = ({ scope, folder }: Pick<StatedFile, 'scope' | 'folder'>): string => stableId(scope, folder);

function inSkillFolders({ skills, folderOf }: StatedSearch): Found[] {
  return skills.flatMap((skill): Found[] => {
    const read = folderOf(skill);
    if (!read?.stated) return [];
    const file = path.join(skill.path, DECLARED_FILE);
    return [{ path: file, scope: 'skill', skill: skill.name, folder: skill.path, version: read.version }];
  });
}

/** The copy that runs in the project, or else the nearest to that. */
function installedVersion(name: string, project: string | null, search: StatedSearch): SkillVersion | undefined {
  const rank = (skill: InstalledSkill): number =>
    4 * Number(skill.state === 'removed') +
    2 * Number(skill.project !== null && !(project !== null && isWithin(project, skill.project))) +
    Number(skill.state === 'shadowed');
  return search.skills
    .filter((skill) => skill.name === name)
    .sort((a, b) => rank(a) - rank(b) || b.changed_at - a.changed_at)
    .flatMap((skill) => search.folderOf(skill)?.version ?? [])[0];
}

async function outsideSkillFolders(search: StatedSearch, { paths, store }: Services): Promise<Found[]> {
  const found: Found[] = [];
  let fromSessions: Map<string, SkillVersion> | undefined;
  const installed = unique(search.skills.map(({ name }) => name));
  for (const folder of [null, ...search.projects]) {
    for (const file of await listStatedFiles(folder === null ? userFolder(paths.state) : projectFolder(folder))) {
      if (skillsCalled(file.name, installed).length === 0)
        fromSessions ??= await store.read((db) => latestSessionVersions(db, search.agent));
      const [skill, other] = skillsCalled(file.name, unique([...installed, ...(fromSessions?.keys() ?? [])]));
      if (skill === undefined || other !== undefined) continue;
      const version = installedVersion(skill, folder, search) ?? fromSessions?.get(skill);
      if (version) found.push({ path: file.path, scope: folder === null ? 'user' : 'project', skill, folder, version });
    }
  }
  return found;
}

async function compiled({ version, ...place }: Found, stored: readonly StatedFile[], now: number): Promise<StatedFile> {
  const file_id = stableId(place.path);
  const previous = stored.find((each) => each.file_id === file_id);
  const read = await readStatedText(place.path);
  const digest = stableId(JSON.stringify(read), place.skill, version.digest, EXTRACTOR_VERSION);
  if (previous?.digest === digest) return previous;
  const { extract, entries, ignored, line_words, problems } = await compileText(read, version, previous);
  const ids = { file_id, folder_id: idOfFolder(place), digest };
  return { extract, entries, ignored, line_words, problems, ...place, ...ids, changed_at: now };
}

/** A file goes on holding for past runs when its skill or its whole folder is gone, as a worktree's may be. */
function missing(
  stored: readonly StatedFile[],
  fresh: readonly StatedFile[],
  search: StatedSearch,
  now: number,
): StatedFile[] {
  const searched = new Set([
    idOfFolder({ scope: 'user', folder: null }),
    ...search.skills.filter(search.folderOf).map((skill) => idOfFolder({ scope: 'skill', folder: skill.path })),
    ...search.projects.filter(existsSync).map((folder) => idOfFolder({ scope: 'project', folder })),
  ]);
  return stored
    .filter((file) => !fresh.some(({ file_id }) => file_id === file.file_id))
    .map((file) =>
      file.removed || !searched.has(file.folder_id) || existsSync(file.path)
        ? file
        : { ...file, ...NO_ENTRIES, digest: '', applied: undefined, removed: true, changed_at: now },
    );
}

/** The agent's files, and its skills with the problems that those files have for them. */
export async function statedFilesOf(
  given: StatedSearch,
  services: Services,
): Promise<{ files: StatedFile[]; skills: InstalledSkill[] }> {
  const search = { ...given, projects: unique(given.projects.map((project) => resolvePath(project))) };
  const all = [...inSkillFolders(search), ...(await outsideSkillFolders(search, services))];
  const found = [...new Map(all.map((each) => [each.path, each])).values()];
  const { stored } = search;
  const now = services.clock();
  const fresh = await Promise.all(found.map((each) => compiled(each, stored, now)));
  const files = fresh.map((file, at): StatedFile => {
    const { version } = found[at] as Found;
    const earlier = fresh.filter((own, other) => own.scope === 'skill' && found[other]?.version === version);
    const layers = file.scope === 'skill' ? [file] : [...earlier.slice(0, 1), file];
    return {
      ...file,
      applied: { digest: version.digest, expectations: applyStated(version, layers).version.expectations },
    };
  });

  const skills = search.skills.map((skill): InstalledSkill => {
    const version = search.folderOf(skill)?.version;
    const ofProjects = files.filter(
      ({ scope, skill: name, folder }) =>
        scope === 'project' && name === skill.name && (skill.project === null || isWithin(folder ?? '', skill.project)),
    );
    const own = [...filesFor(files, { skill: skill.name, folders: [skill.path], project: null }), ...ofProjects];
    // The lines of an old or a shadowed copy may rightly differ from those that an outside file was written for.
    const isInUse = skill.state !== 'removed' && skill.state !== 'shadowed';
    const problems = own.flatMap((file) =>
      version && (isInUse || file.scope === 'skill') ? applyStated(version, [file]).problems : [],
    );
    return problems.length > 0 ? { ...skill, problems: mergeProblems([...skill.problems, ...problems]) } : skill;
  });
  return { files: [...files, ...missing(stored, files, search, now)], skills };
}
