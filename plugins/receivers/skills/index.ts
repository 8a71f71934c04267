// The receiver that records the skills on disk.
import { z } from 'zod';
import { causeOf, messageOf } from '../../../core/util/errors.js';
import { isWithin } from '../../../core/util/paths.js';
import { checkoutOnDisk } from '../../../core/files/git.js';
import type { SkillVersion } from '../../../core/model/skill.js';
import { configuredPath } from '../../../core/plugin/host.js';
import { type Services, definePlugin } from '../../../core/plugin/plugin.js';
import type { Intake, ScanObserver } from '../../../core/plugin/receiver.js';
import { listStatedFiles, projectFolder, userFolder } from '../../../core/expectations/stated/locations.js';
import type { SkillFolder } from '../../../core/skills/finder-types.js';
import { readCommandFile, readSkillFolder } from '../../../core/skills/read-folder.js';
import type { ReportingSearch } from '../../../core/skills/skill-finder.js';
import { extractionCache } from '../../../core/store/write/skill-catalog.js';
import { loadStatedFiles } from '../../../core/store/write/stated-files.js';
import { unlistedSkills } from './loaded-folders.js';
import { statedFilesOf } from './stated-files.js';

/** A session in a worktree may load the skills of the main checkout, where no session need ever have started. */
const withMainCheckouts = (projects: readonly string[]): string[] => [
  ...new Set(
    projects.flatMap((project) => {
      const checkout = checkoutOnDisk(project);
      return checkout && checkout.path !== checkout.repository ? [project, checkout.repository] : project;
    }),
  ),
];

/** A team commits its expectations files at the root of the repository, wherever in it a session starts. */
const withRepositoryRoots = (projects: readonly string[]): string[] =>
  projects.flatMap((project) => [project, checkoutOnDisk(project)?.path ?? project]);

async function scan(
  intake: Intake,
  observer: ScanObserver,
  extraProjects: readonly string[],
  services: Services,
): Promise<void> {
  const recall = extractionCache(services.store);
  const stored = await services.store.read((db) => loadStatedFiles(db, null));
  const matched = new Set<string>();
  // Agents share folders, and each is read and reported once.
  const folders = new Map<string, SkillFolder | undefined>();
  const versions = new Map<string, SkillVersion>();
  const reported = new Set<string>();
  const skipped = (file: string, reason: string): void => {
    if (!reported.has(file)) observer.skipped(file, reason);
    reported.add(file);
  };
  const reading =
    (reader: typeof readSkillFolder) =>
    async (path: string): Promise<SkillFolder | undefined> => {
      if (folders.has(path) || observer.signal.aborted) return folders.get(path);
      const folder = await reader(path, recall).catch((cause: unknown) => {
        skipped(path, causeOf(cause));
        return undefined;
      });
      folders.set(path, folder);
      if (folder) versions.set(folder.version.digest, folder.version);
      return folder;
    };
  const [read, readCommand] = [reading(readSkillFolder), reading(readCommandFile)];

  for (const { agent } of intake.adapters) {
    if (!agent?.skills) continue;
    try {
      const projects = withMainCheckouts([...(await intake.projects(agent.name)), ...extraProjects]);
      const search: ReportingSearch = { projects, read, readCommand, skipped };
      const listed = await agent.skills.find(search);
      const { skills, files } = await statedFilesOf(
        {
          agent,
          stored: stored.filter((file) => file.agent === agent.name),
          skills: [...listed, ...(await unlistedSkills(agent, intake, listed, read))],
          folderOf: ({ path, digest }) =>
            folders.get(path) ?? [...folders.values()].find((each) => each?.version.digest === digest),
          projects: withRepositoryRoots(projects),
        },
        services,
      );
      for (const { path, removed } of files) if (!removed) matched.add(path);
      // A list that was cut short would mark the rest as removed.
      if (observer.signal.aborted) return;
      const digests = new Set(skills.map((skill) => skill.digest));
      await intake.catalog(
        agent.name,
        skills,
        [...versions.values()].filter(({ digest }) => digests.has(digest)),
      );
      await intake.statedFiles?.(agent.name, files);
    } catch (error) {
      observer.skipped(`the skills of ${agent.name}`, messageOf(error));
    }
  }
  for (const { path, name } of await listStatedFiles(userFolder(services.paths.state))) {
    if (!matched.has(path))
      observer.skipped(
        path,
        `no skill, or more than one, is called ${name}. Name the file SKILL.yaml or PLUGIN/SKILL.yaml`,
      );
  }
}

export const skillsReceiver = definePlugin({
  kind: 'receiver',
  type: 'skills',
  description: "Finds each agent's skills, and keeps every version's expectations.",
  config: z.strictObject({
    projects: z
      .array(z.string().min(1))
      .default([])
      .describe('More projects to search, beside the current folder and those in which sessions were started.'),
  }),
  create(config, services) {
    const configured = config.projects.map((project) => configuredPath(project, services));
    const extraProjects = (cwd: string | undefined): string[] =>
      cwd === undefined ? configured : [...configured, cwd];
    return {
      follows: true,
      scan: (intake, observer) => scan(intake, observer, extraProjects(observer.cwd), services),
      async watches(intake, cwd) {
        const roots = [userFolder(services.paths.state)];
        for (const { agent } of intake.adapters) {
          try {
            if (!agent?.skills) continue;
            const projects = withMainCheckouts([...(await intake.projects(agent.name)), ...extraProjects(cwd)]);
            roots.push(...agent.skills.roots(projects), ...withRepositoryRoots(projects).map(projectFolder));
            for (const { dir } of (await intake.loadedFolders?.(agent)) ?? [])
              if (!roots.some((root) => isWithin(dir, root))) roots.push(`${dir}/*`);
          } catch (error) {
            services.log.warn(`the skills of ${agent?.name} cannot be watched: ${messageOf(error)}`);
          }
        }
        return [...new Set(roots)];
      },
    };
  },
});
