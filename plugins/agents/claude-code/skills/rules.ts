// How Claude Code reads one skill. Claude Code loads nearly anything, and ignores bad frontmatter silently.
import { existsSync } from 'node:fs';
import path from 'node:path';
import {
  type Offer,
  type SkillFolder,
  type SkillProblem,
  type SkillRoot,
  hasProblem,
  skillWarning,
  skippedBy,
} from '../../../../core/agents.js';
import { type Fields, text } from '../../../../core/index.js';

export const AGENT = 'claude-code';

const SWITCHES = ['disable-model-invocation', 'user-invocable'];

export const OWN_KEYS = [
  ...SWITCHES,
  'when_to_use',
  'argument-hint',
  'arguments',
  'model',
  'effort',
  'context',
  'agent',
  'hooks',
  'paths',
  'shell',
  'disallowed-tools',
  'background',
];

const MAX_ENTRY = 1536;
/** Without a description, Claude Code lists the body's first line, cut to this length. */
const FIRST_LINE = 100;
/** Claude Code repairs unquoted top-level values, tabs and doubled keys, but not these. */
const UNREAD = ['yaml_invalid', 'yaml_unquoted_nested', 'frontmatter_late', 'frontmatter_unclosed', 'line_ends'];

const valuesOf = (folder: SkillFolder): Fields => (hasProblem(folder, UNREAD) ? {} : folder.frontmatter.values);

/** Claude Code opens the file by name, so letter case matters only on a case-sensitive file system. */
const opens = (folder: SkillFolder): boolean => existsSync(path.join(folder.path, 'SKILL.md'));

const isOn = (value: unknown): boolean => /^(true|yes|on|1)$/i.test(String(value));
const isOff = (value: unknown): boolean => /^(false|no|off|0)$/i.test(String(value));

const summaryOf = (values: Fields): string =>
  [text(values.description)?.trim() ?? ' '.repeat(FIRST_LINE), text(values.when_to_use)].filter(Boolean).join(' - ');

export function lintForClaude(folder: SkillFolder): SkillProblem[] {
  const values = valuesOf(folder);
  const problems: SkillProblem[] = [];
  const warn = (code: string, line: number | null | undefined, message: string): void =>
    void problems.push({ ...skillWarning(code, line ?? null, message), file: folder.file_name });
  const { lines } = folder.frontmatter;

  const misnamed = folder.problems.find(({ code }) => code === 'file_name_case');
  if (misnamed && !opens(folder)) problems.push(skippedBy(AGENT, misnamed));
  const unread = folder.problems.find(({ code }) => UNREAD.includes(code));
  if (unread) {
    const message = `Claude Code ignores all of this frontmatter, and offers the skill with its first line in place of the description. ${unread.message}`;
    problems.push(skippedBy(AGENT, { ...unread, code: 'frontmatter_ignored', message }));
  }
  if (summaryOf(values).length > MAX_ENTRY) {
    const message = `Claude Code cuts \`description\` and \`when_to_use\` at ${MAX_ENTRY} characters in all. Shorten them.`;
    warn('listing_cut', lines.description, message);
  }
  for (const key of SWITCHES) {
    if (!(key in values) || isOn(values[key]) || isOff(values[key])) continue;
    warn('not_boolean', lines[key], `\`${key}\` should be true or false.`);
  }
  if (isOn(values['disable-model-invocation']) && isOff(values['user-invocable'])) {
    const message = 'In Claude Code neither the model nor the user can invoke this skill. Allow one of them.';
    warn('never_invocable', lines['user-invocable'], message);
  }
  return problems;
}

/** `overrides` is `skillOverrides` from the settings, which does not reach plugins' skills. */
export function claudeOffer(folder: SkillFolder, root: SkillRoot, overrides: Fields): Offer {
  const values = valuesOf(folder);
  const folderName = path.basename(folder.path);
  // A plugin that is one skill lies in a folder named after its version.
  const isPlugin = root.plugin !== undefined && existsSync(path.join(folder.path, '.claude-plugin'));
  const name = (isPlugin && text(values.name)) || folderName;
  const override = root.plugin ? undefined : overrides[name];
  const broken = hasProblem(folder, UNREAD) && opens(folder);
  if (override === 'off') return { name, state: 'disabled', broken };
  if (override === 'user-invocable-only' || isOn(values['disable-model-invocation'])) {
    return { name, state: 'user_only', broken };
  }
  // With `paths` it is listed only once a matching file is touched.
  if (values.paths) return { name, state: 'active' };
  const summary = override === 'name-only' ? '' : `: ${summaryOf(values).slice(0, MAX_ENTRY)}`;
  return { name, state: 'active', broken, entry: (listed) => `- ${listed}${summary}\n` };
}
