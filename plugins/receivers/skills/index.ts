import { z } from 'zod';
import { causeOf, messageOf } from '../../../core/util/errors.js';
import type { SkillVersion } from '../../../core/model/skill.js';
import { configuredPath } from '../../../core/plugin/host.js';
import { definePlugin } from '../../../core/plugin/plugin.js';
import type { Intake, ScanObserver } from '../../../core/plugin/receiver.js';
import type { Recall } from '../../../core/skills/expectations/extraction.js';
import type { SkillFolder } from '../../../core/skills/finder-types.js';
import { readSkillFolder } from '../../../core/skills/read-folder.js';
import type { ReportingSearch } from '../../../core/skills/skill-finder.js';
import { recallFrom } from '../../../core/store/write/skill-catalog.js';

async function scan(
  intake: Intake,
  observer: ScanObserver,
  extraProjects: readonly string[],
  recall: Recall,
): Promise<void> {
  // Agents share folders, and each is read and reported once.
  const folders = new Map<string, SkillFolder | undefined>();
  const versions = new Map<string, SkillVersion>();
  const reported = new Set<string>();
  const skipped = (file: string, reason: string): void => {
    if (!reported.has(file)) observer.skipped(file, reason);
    reported.add(file);
  };
  const read = async (path: string): Promise<SkillFolder | undefined> => {
    if (folders.has(path) || observer.signal.aborted) return folders.get(path);
    const folder = await readSkillFolder(path, recall).catch((cause: unknown) => {
      skipped(path, causeOf(cause));
      return undefined;
    });
    folders.set(path, folder);
    if (folder) versions.set(folder.version.digest, folder.version);
    return folder;
  };

  for (const { agent } of intake.adapters) {
    if (!agent?.skills) continue;
    try {
      const projects = [...new Set([...(await intake.projects(agent.name)), ...extraProjects])];
      const search: ReportingSearch = { projects, read, skipped };
      const skills = await agent.skills.find(search);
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
        await scan(intake, observer, projects, recallFrom(services.store));
      },
      async watches(intake) {
        const roots: string[] = [];
        for (const { agent } of intake.adapters) {
          try {
            if (agent?.skills)
              roots.push(...agent.skills.roots([...(await intake.projects(agent.name)), ...configured]));
          } catch (error) {
            services.log.warn(`the skills of ${agent?.name} cannot be watched: ${messageOf(error)}`);
          }
        }
        return [...new Set(roots)];
      },
    };
  },
});
