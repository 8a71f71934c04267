// Where Qoder looks for skills, and how it names them.
import { existsSync } from 'node:fs';
import path from 'node:path';
import type { Host, Offer, SkillFinder, SkillFolder, SkillRoot, SkillScope } from '../../../core/agents.js';
import { fields, skillFinder, text } from '../../../core/index.js';
import { qoderFolder } from './folder.js';

const skillsIn = (folder: string, scope: SkillScope, project: string | null = null): SkillRoot => ({
  path: path.join(folder, 'skills'),
  scope,
  project,
  walk: { depth: 1, self: false, links: true },
});

/** Qoder accepts any frontmatter, or none. */
function offer(folder: SkillFolder): Offer {
  const description = text(folder.frontmatter.values.description) ?? '';
  const name = folder.version.name ?? path.basename(folder.path);
  return { name, state: 'active', entry: (listed) => `- ${listed}: ${description}\n` };
}

export function qoderSkills(host: Host): SkillFinder {
  const home = qoderFolder(host);
  return skillFinder({
    agent: 'qoder',
    title: 'Qoder',
    clash: 'first_wins',
    linkedFiles: true,
    keys: [],
    lint: () => [],
    profiles: [home],
    view(cwd, settings) {
      const projects = cwd === undefined || cwd === path.resolve(host.home) ? [] : [cwd];
      const layers = [
        path.join(home, 'settings.json'),
        ...projects.flatMap((at) =>
          ['settings.json', 'settings.local.json'].map((file) => path.join(at, '.qoder', file)),
        ),
      ].map((file) => fields(settings(file).skills).loadFromAgentsDirectory);
      // `.agents` is other agents' too, so its skills are Qoder's only where Qoder has been run.
      const shared = layers.findLast((value) => value !== undefined) !== false && existsSync(home);
      return {
        roots: [
          ...projects.map((at) => skillsIn(path.join(at, '.qoder'), 'project', at)),
          ...(shared ? projects.map((at) => skillsIn(path.join(at, '.agents'), 'project', at)) : []),
          { ...skillsIn(home, 'user'), profile: home },
          ...(shared ? [skillsIn(path.join(host.home, '.agents'), 'user')] : []),
        ],
        offer,
      };
    },
  });
}
