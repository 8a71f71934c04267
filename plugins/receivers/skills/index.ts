// The receiver that records the skills on disk.
import { z } from 'zod';
import { causeOf, messageOf } from '../../../core/util/errors.js';
import { checkoutOnDisk } from '../../../core/files/git.js';
import type { SkillVersion } from '../../../core/model/skill.js';
import { configuredPath } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import type { Intake, ScanObserver } from '../../../core/plugin/receiver.js';
import type { ExtractionCache } from '../../../core/expectations/version.js';
import type { SkillFolder } from '../../../core/skills/finder-types.js';
import { readCommandFile, readSkillFolder } from '../../../core/skills/read-folder.js';
import type { ReportingSearch } from '../../../core/skills/skill-finder.js';
import { extractionCache } from '../../../core/store/write/skill-catalog.js';
import { unlistedSkills } from './loaded-folders.js';

/** A session in a worktree may load the skills of the main checkout, where no session need ever have started. */
const withMainCheckouts = (projects: readonly string[]): string[] => [
  ...new Set(
    projects.flatMap((project) => {
      const checkout = checkoutOnDisk(project);
      return checkout && checkout.path !== checkout.repository ? [project, checkout.repository] : project;
    }),
  ),
];

async function scan(
  intake: Intake,
  observer: ScanObserver,
  extraProjects: readonly string[],
  recall: ExtractionCache,
): Promise<void> {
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
      const skills = [...listed, ...(await unlistedSkills(agent, intake, listed, read))];
      // A list that was cut short would mark the rest as removed.
      if (observer.signal.aborted) return;
      const digests = new Set(skills.map((skill) => skill.digest));
      await intake.catalog(
        agent.name,
        skills,
        [...versions.values()].filter(({ digest }) => digests.has(digest)),
      );
    } catch (error) {
      observer.skipped(`the skills of ${agent.name}`, messageOf(error));
    }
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
    return {
      follows: true,
      async scan(intake, observer) {
        const projects = observer.cwd === undefined ? configured : [...configured, observer.cwd];
        await scan(intake, observer, projects, extractionCache(services.store));
      },
      async watches(intake) {
        const roots: string[] = [];
        for (const { agent } of intake.adapters) {
          try {
            if (agent?.skills)
              roots.push(
                ...agent.skills.roots(withMainCheckouts([...(await intake.projects(agent.name)), ...configured])),
              );
          } catch (error) {
            services.log.warn(`the skills of ${agent?.name} cannot be watched: ${messageOf(error)}`);
          }
        }
        return [...new Set(roots)];
      },
    };
  },
});
