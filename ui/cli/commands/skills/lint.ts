// `sri skills inspect` and `sri skills lint`: read skill folders directly, without the store.
import fs from 'node:fs/promises';
import path from 'node:path';
import { withOwnFile } from '../../../../core/expectations/stated/read-file.js';
import { causeOf, UserError } from '../../../../core/util/errors.js';
import { shortVersion } from '../../../../core/model/short-ids.js';
import { plural } from '../../../../core/util/lists.js';
import { isSkillFile } from '../../../../core/util/paths.js';
import { expectationNames } from '../../../../core/model/expectation-names.js';
import { type Access, accessOf } from '../../../../core/skills/access.js';
import type { LintedSkill, SkillFinder } from '../../../../core/skills/finder-types.js';
import { lintFolder, lintTree } from '../../../../core/skills/lint.js';
import { readSkillFolder } from '../../../../core/skills/read-folder.js';
import { loadAgents } from '../../agents.js';
import type { GlobalOptions } from '../../options.js';
import { expectationTable } from '../../render/expectation-table.js';
import { problemLine } from '../../render/problem-line.js';
import { color, plain, print, printJson, terminalLog } from '../../terminal.js';

const NAMES_SHOWN = 3;

const findersOf = async (options: GlobalOptions): Promise<SkillFinder[]> =>
  (await loadAgents(options)).flatMap((agent) => agent.skills ?? []);

const cannotRead = (given: string, cause: unknown): UserError =>
  new UserError(`Cannot read ${given}: ${causeOf(cause)}.`, "Give a skill's folder, or its SKILL.md.");

async function folderNamed(given: string): Promise<string> {
  const target = path.resolve(given);
  const stats = await fs.stat(target).catch((cause: unknown) => Promise.reject(cannotRead(given, cause)));
  if (stats.isDirectory()) return target;
  if (isSkillFile(path.basename(target))) return path.dirname(target);
  throw new UserError(`${given} is neither a folder nor a SKILL.md.`, "Give a skill's folder, or its SKILL.md.");
}

function accessLine({ kind, through }: Access): string {
  const more = through.length > NAMES_SHOWN ? ` and ${through.length - NAMES_SHOWN} more` : '';
  return plain(`Asks for ${kind} use: ${through.slice(0, NAMES_SHOWN).join(', ')}${more}.`);
}

export async function inspectSkill(dir: string, options: GlobalOptions): Promise<void> {
  const target = await folderNamed(dir);
  const read = await readSkillFolder(target).catch((cause: unknown) => Promise.reject(cannotRead(dir, cause)));
  if (!read) {
    throw new UserError(`There is no SKILL.md in ${dir}.`, `To search the folders below it: sri skills lint ${dir}`);
  }
  const folder = await withOwnFile(read);
  const skill = lintFolder(folder, await findersOf(options));
  const { description, license, compatibility, allowed_tools, keys, digest, files, expectations } = folder.version;
  const access = accessOf(folder.version);
  if (options.json) {
    const frontmatter = { description, license, compatibility, allowed_tools, keys };
    const names = expectationNames(expectations);
    const named = expectations.map((expectation, at) => ({ ...expectation, name: names[at] }));
    return printJson({ ...skill, ...frontmatter, digest, files, access, expectations: named });
  }
  const facts = `version ${shortVersion(digest)} · ${plural(files.length, 'bundled file')}`;
  print(
    `${color.bold(plain(skill.name))}  ${color.dim(facts)}`,
    ...(description === null ? [] : [plain(description.replace(/\s+/g, ' '))]),
    '',
    expectations.length > 0
      ? expectationTable(expectations)
      : 'The skill asks for nothing that can be observed. State expectations in expectations.yaml, beside SKILL.md.',
    '',
    ...(access.length > 0 ? [...access.map(accessLine), ''] : []),
    ...(skill.problems.length > 0
      ? skill.problems.map((problem) => problemLine(problem, skill.path))
      : ['No problems.']),
  );
}

function printLint(skills: readonly LintedSkill[], errors: number): void {
  const lines = skills.flatMap((skill) => skill.problems.map((problem) => problemLine(problem, skill.path)));
  const plugins = skills.filter(({ problems }) => problems[0] && problems.every(({ file }) => file.endsWith('.json')));
  const checked = plural(skills.length - plugins.length, 'skill');
  if (lines.length === 0) print(`${checked}, no problems.`);
  else print(...lines, '', `${checked}, ${plural(errors, 'error')}, ${plural(lines.length - errors, 'warning')}.`);
}

export async function lintSkills(
  given: string | undefined,
  options: GlobalOptions & { schema?: boolean },
): Promise<void> {
  if (options.schema) {
    const { editorSchema } = await import('../../../../core/expectations/yaml/schema.js');
    return print(JSON.stringify(editorSchema(), null, 2));
  }
  const root = await folderNamed(given ?? '.');
  const skills = await lintTree(root, await findersOf(options), (folder, reason) =>
    terminalLog.warn(`${folder}: ${reason}`),
  );
  if (skills.length === 0) {
    throw new UserError(`There is no SKILL.md in or under ${root}.`, 'Give the folder that holds your skills.');
  }
  const errors = skills.flatMap(({ problems }) => problems).filter(({ severity }) => severity === 'error').length;
  if (options.json) printJson(skills);
  else printLint(skills, errors);
  if (errors > 0) process.exitCode = 1;
}
