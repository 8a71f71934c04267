// How Codex reads one skill. Codex skips a skill whose frontmatter it cannot parse.
import { existsSync, realpathSync } from 'node:fs';
import fs from 'node:fs/promises';
import path from 'node:path';
import {
  type Offer,
  type SkillFolder,
  type SkillProblem,
  type SkillRoot,
  skillWarning,
  skippedBy,
} from '../../../core/agents.js';
import { type Fields, fields, list, text } from '../../../core/index.js';

export const AGENT = 'codex';

const POLICY_FILE = 'agents/openai.yaml';

/** Codex repairs an unquoted one-line value, names a nameless skill after its folder, and takes a long description. */
const FATAL = new Set([
  'file_name_case',
  'not_utf8',
  'byte_order_mark',
  'line_ends',
  'frontmatter_missing',
  'frontmatter_unclosed',
  'frontmatter_late',
  'yaml_invalid',
  'yaml_reserved_mark',
  'yaml_tab',
  'name_not_text',
  'name_too_long',
  'description_missing',
  'description_not_text',
  'metadata_not_map',
]);

export function lintForCodex(folder: SkillFolder): SkillProblem[] {
  const { name, description, metadata } = folder.frontmatter.lines;
  const isFatal = ({ code, line }: SkillProblem): boolean =>
    FATAL.has(code) || (code === 'yaml_duplicate_key' && [name, description, metadata].includes(line ?? 0));
  return folder.problems
    .filter((problem) => problem.file === folder.file_name && isFatal(problem))
    .map((problem) => skippedBy(AGENT, problem));
}

const policies = new WeakMap<SkillFolder['version'], Promise<Pick<Offer, 'state' | 'problems'>>>();

async function readPolicy(folder: SkillFolder): Promise<Pick<Offer, 'state' | 'problems'>> {
  if (!folder.version.files.includes(POLICY_FILE)) return { state: 'active' };
  const { parse } = await import('yaml');
  try {
    const yaml = await fs.readFile(path.join(folder.path, POLICY_FILE), 'utf8');
    const policy = fields(fields(parse(yaml, { logLevel: 'error' })).policy);
    return { state: policy.allow_implicit_invocation === false ? 'user_only' : 'active' };
  } catch {
    const message = 'The file is not readable YAML, so Codex ignores it and offers the skill to the model.';
    return { state: 'active', problems: [{ ...skillWarning('policy_ignored', null, message), file: POLICY_FILE }] };
  }
}

/** An entry of `[[skills.config]]`, which picks a skill by the path of its SKILL.md or by its name. */
export interface SkillSwitch {
  file: string | undefined;
  name: unknown;
  enabled: boolean;
}

export const switchesIn = (config: Fields): SkillSwitch[] =>
  list(fields(config.skills).config)
    .map(fields)
    .map((entry) => {
      const file = text(entry.path);
      return {
        file: file && existsSync(file) ? realpathSync(file) : file,
        name: entry.name,
        enabled: entry.enabled !== false,
      };
    });

function isDisabled(folder: SkillFolder, name: string, switches: readonly SkillSwitch[]): boolean {
  const file = path.join(folder.real_path, folder.file_name);
  return switches.findLast((entry) => (entry.file ? entry.file === file : entry.name === name))?.enabled === false;
}

export async function codexOffer(
  folder: SkillFolder,
  root: SkillRoot,
  switches: readonly SkillSwitch[],
): Promise<Offer> {
  const name = folder.version.name?.replace(/\s+/g, ' ') ?? path.basename(folder.path);
  if (isDisabled(folder, root.plugin ? `${root.plugin.name}:${name}` : name, switches)) {
    return { name, state: 'disabled' };
  }
  const policy = policies.get(folder.version) ?? readPolicy(folder);
  policies.set(folder.version, policy);
  // Codex's listing gives the path under a short alias of the root, and no description.
  const file = path.join('r0', path.relative(root.path, folder.path), folder.file_name);
  return { name, ...(await policy), entry: (listed) => `- ${listed}: (file: ${file})\n` };
}
