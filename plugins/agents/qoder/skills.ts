import { existsSync } from 'node:fs';
import path from 'node:path';
import { fields, text } from '../../../core/util/json.js';
import type { SkillScope } from '../../../core/model/skill.js';
import type { Host } from '../../../core/plugin/host.js';
import type { Offer, SkillRoot } from '../../../core/skills/agent-rules.js';
import type { SkillFinder, SkillFolder } from '../../../core/skills/finder-types.js';
import { skillFinder } from '../../../core/skills/skill-finder.js';
import { qoderFolder } from './folder.js';

const skillsIn = (folder: string, scope: SkillScope, project: string | null = null): SkillRoot => ({
  path: path.join(folder, 'skills'),
  scope,
  project,
  walk: { depth: 1, self: false, links: true },
});

/** It takes any frontmatter, or none. */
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
          skillsIn(home, 'user'),
          ...(shared ? [skillsIn(path.join(host.home, '.agents'), 'user')] : []),
        ],
        offer,
      };
    },
  });
}
