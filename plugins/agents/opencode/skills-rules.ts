// How OpenCode reads one skill. OpenCode silently skips a skill whose frontmatter gives it no name.
import path from 'node:path';
import {
  type Offer,
  type SkillFolder,
  type SkillProblem,
  availableSkillEntry,
  skillWarning,
  skippedBy,
} from '../../../core/agents.js';
import { type Fields, fields, text } from '../../../core/index.js';
import { AGENT } from './folders.js';

/** OpenCode repairs an unquoted value with a colon, and accepts a byte order mark and any name. */
const FATAL = new Set([
  'file_name_case',
  'line_ends',
  'frontmatter_missing',
  'frontmatter_unclosed',
  'frontmatter_late',
  'yaml_invalid',
  'yaml_reserved_mark',
  'yaml_unquoted_nested',
  'yaml_duplicate_key',
  'name_missing',
  'name_not_text',
  'description_not_text',
]);

export function lintForOpencode(folder: SkillFolder): SkillProblem[] {
  const { values, lines } = folder.frontmatter;
  const valueAt = (line: number | null): string =>
    text(values[Object.keys(lines).find((key) => lines[key] === line) ?? '']) ?? '';
  const isFatal = ({ code, line }: SkillProblem): boolean =>
    FATAL.has(code) ||
    (code === 'yaml_unquoted' && !valueAt(line).includes(':')) ||
    // OpenCode accepts a skill with no `description` key, but not one whose key has no value.
    (code === 'description_missing' && values.description === null);
  return folder.problems
    .filter((problem) => problem.file === folder.file_name && isFatal(problem))
    .map((problem) => skippedBy(AGENT, problem));
}

const matches = (pattern: string, name: string): boolean =>
  new RegExp(
    `^${pattern
      .replace(/[.+^${}()|[\]\\]/g, '\\$&')
      .replace(/\*+/g, '.*')
      .replaceAll('?', '.')}$`,
    's',
  ).test(name);

const asRules = (value: unknown): [string, unknown][] =>
  Object.entries(typeof value === 'string' ? { '*': value } : fields(value));

/** `permission` maps tools to an action, or to patterns with an action each. The last rule that matches stands. */
function isDenied(name: string, configs: readonly Fields[]): boolean {
  const rules = configs.flatMap(({ permission, tools }) => [
    ...(fields(tools).skill === false ? asRules('deny') : []),
    ...asRules(permission).flatMap(([tool, rule]) => (matches(tool, 'skill') ? asRules(rule) : [])),
  ]);
  return rules.findLast(([pattern]) => matches(pattern, name))?.[1] === 'deny';
}

/** Every skill is also a slash command, even one that is kept from the model. `configs` come lowest priority first. */
export function opencodeOffer(folder: SkillFolder, configs: readonly Fields[]): Offer {
  const name = folder.version.name ?? path.basename(folder.path);
  const { description } = folder.frontmatter.values;
  if (isDenied(name, configs)) return { name, state: 'user_only' };
  if (typeof description !== 'string') {
    const message = 'OpenCode does not offer the model a skill that has no description. Add one.';
    const problems = lintForOpencode(folder).length === 0 ? [skillWarning('not_offered', null, message)] : [];
    return { name, state: 'user_only', problems: problems.map((problem) => ({ ...problem, file: folder.file_name })) };
  }
  const location = path.join(folder.path, folder.file_name);
  return { name, state: 'active', entry: (listed) => availableSkillEntry(listed, description, location) };
}
