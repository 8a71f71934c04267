import path from 'node:path';
import { isWithin, resolvePath } from '../util/paths.js';
import type { Problem } from '../model/skill.js';
import { isLitter } from './bundled-files.js';
import type { SkillFinder, SkillFolder } from './finder-types.js';
import { mergeProblems, unreadableProblem } from './problems.js';
import { readSkillFolder } from './read-folder.js';
import { foldersUp, type Skipped, type WalkRule, walkSkills } from './walk.js';

export interface LintedSkill {
  name: string;
  path: string;
  problems: Problem[];
}

const WHOLE_TREE: WalkRule = { depth: Infinity, self: true, links: true, skips: isLitter, limit: 200_000 };

function searches(finder: SkillFinder, folder: SkillFolder): boolean {
  const paths = [folder.path, folder.real_path];
  return finder
    .roots(paths.flatMap(foldersUp))
    .some((root) => paths.some((spelling) => isWithin(resolvePath(spelling), resolvePath(root))));
}

/** An agent's own rules give errors for a skill in its folders or in no agent's. Elsewhere they only warn. */
export function lintFolder(folder: SkillFolder, finders: readonly SkillFinder[]): LintedSkill {
  const strict = finders.map((finder) => ({ finder, problems: finder.lint(folder) }));
  const anyError = strict.some(({ problems }) => problems.some(({ severity }) => severity === 'error'));
  const owners = anyError ? finders.filter((finder) => searches(finder, folder)) : [];
  const byAgents = strict.flatMap(({ finder, problems }) =>
    owners.length === 0 || owners.includes(finder)
      ? problems
      : problems.map((problem): Problem => ({ ...problem, severity: 'warning' })),
  );
  return {
    name: folder.version.name ?? path.basename(folder.path),
    path: folder.path,
    problems: mergeProblems([...folder.problems, ...byAgents]),
  };
}

/** Every skill at or under `root`, once, in the order of their paths. */
export async function lintTree(
  root: string,
  finders: readonly SkillFinder[],
  skipped: Skipped,
): Promise<LintedSkill[]> {
  const skills: LintedSkill[] = [];
  for (const place of await walkSkills(root, WHOLE_TREE, skipped)) {
    const folder = await readSkillFolder(place.path).catch(() => undefined);
    skills.push(
      folder
        ? lintFolder(folder, finders)
        : { name: path.basename(place.path), path: place.path, problems: [unreadableProblem(place)] },
    );
  }
  return skills.sort((a, b) => (a.path < b.path ? -1 : 1));
}
