// Lints skill folders against the specification and each agent's rules, for `sri skills lint`.
import path from 'node:path';
import { withOwnFile } from '../expectations/stated/read-file.js';
import { isWithin, resolvePath } from '../util/paths.js';
import type { SkillProblem } from '../model/skill.js';
import { isIgnoredFile } from './bundled-files.js';
import type { LintedSkill, SkillFinder, SkillFolder } from './finder-types.js';
import { mergeProblems, unreadableProblem } from './problems.js';
import { readSkillFolder } from './read-folder.js';
import { foldersUp, type Skipped, type WalkRule, walkSkills } from './walk.js';

const WHOLE_TREE: WalkRule = { depth: Infinity, self: true, links: true, skips: isIgnoredFile, limit: 200_000 };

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
      : problems.map((problem): SkillProblem => ({ ...problem, severity: 'warning' })),
  );
  return {
    name: folder.version.name ?? path.basename(folder.path),
    path: folder.path,
    problems: mergeProblems([...folder.problems, ...byAgents]),
  };
}

/** Every skill, misplaced file and faulty manifest at or under `root`, once, in the order of their paths. */
export async function lintTree(
  root: string,
  finders: readonly SkillFinder[],
  skipped: Skipped,
): Promise<LintedSkill[]> {
  const skills: LintedSkill[] = [];
  // The skills folder in which `root` lies too deep is above it.
  const folders = foldersUp(root).slice(1);
  const places = await walkSkills(root, WHOLE_TREE, skipped, (folder) => folders.push(folder) > 0);
  for (const place of places) {
    const folder = await readSkillFolder(place.path).catch(() => undefined);
    skills.push(
      folder
        ? lintFolder(await withOwnFile(folder), finders)
        : { name: path.basename(place.path), path: place.path, problems: [unreadableProblem(place)] },
    );
  }
  for (const folder of folders) {
    for (const finder of finders) {
      for (const found of (await finder.lintLayout?.(folder)) ?? []) {
        if (!isWithin(resolvePath(found.path), resolvePath(root))) continue;
        const known = skills.find((skill) => skill.path === found.path);
        if (known) known.problems = mergeProblems([...known.problems, ...found.problems]);
        else skills.push({ ...found, problems: mergeProblems(found.problems) });
      }
    }
  }
  return skills.sort((a, b) => (a.path < b.path ? -1 : 1));
}
