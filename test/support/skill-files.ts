import fs from 'node:fs';
import os from 'node:os';
import path from 'node:path';
import type { SkillFinder } from '../../core/skills/finder-types.js';
import { readSkillFolder } from '../../core/skills/read-folder.js';

export const skillText = (name: string, more = '') =>
  `---\nname: ${name}\ndescription: About ${name}.\n${more}---\nGreet the user.\n`;

/** A new folder under the test's scratch home, with helpers that take paths inside it. */
export function skillDisk() {
  const root = fs.mkdtempSync(path.join(os.homedir(), 'disk-'));
  const at = (inside = '') => path.resolve(root, inside);
  const ready = (inside: string) => {
    fs.mkdirSync(path.dirname(at(inside)), { recursive: true });
    return at(inside);
  };
  const put = (inside: string, content: string | Buffer | object) =>
    fs.writeFileSync(
      ready(inside),
      typeof content === 'string' || Buffer.isBuffer(content) ? content : JSON.stringify(content),
    );
  return {
    at,
    put,
    link: (inside: string, target: string) => fs.symlinkSync(at(target), ready(inside)),
    skill: (inside: string, more = '') => put(`${inside}/SKILL.md`, skillText(path.basename(inside), more)),
    host: (env = {}) => ({ home: at('home'), env }),
    /** The state of each skill that a finder finds, by path inside the disk. */
    async states(finder: SkillFinder, ...projects: string[]): Promise<Record<string, string>> {
      const found = Object.entries(await this.find(finder, ...projects));
      return Object.fromEntries(found.map(([inside, { state }]) => [inside, state]));
    },
    /** What a finder finds, by path inside the disk. */
    async find(finder: SkillFinder, ...projects: string[]) {
      const skills = await finder.find({ projects: projects.map(at), read: readSkillFolder });
      const byPath = Object.fromEntries(skills.map((skill) => [path.relative(root, skill.path), skill]));
      if (Object.keys(byPath).length !== skills.length) throw new Error('a path was found twice');
      return byPath;
    },
  };
}

const clean = skillText('x');
const described = (yaml: string) => `---\nname: x\n${yaml}\n---\nGreet the user.\n`;

/**
 * Files for a skill in a folder `x`, with the problem that each has, and what Claude Code 2.1.358 and Codex 0.177.3
 * did with it: whether the first read the frontmatter, and whether the second loaded the skill.
 */
export const FLAWED_SKILLS = [
  { code: 'byte_order_mark', line: 1, claude: true, codex: false, text: `\ufeff${clean}` },
  { code: 'line_ends', line: 1, claude: false, codex: false, text: clean.replaceAll('\n', '\r') },
  { code: 'frontmatter_late', line: 1, claude: false, codex: false, text: `\n${clean}` },
  { code: 'frontmatter_missing', line: 1, claude: true, codex: false, text: '# Title\n' },
  { code: 'frontmatter_missing', line: 1, claude: true, codex: false, text: '' },
  { code: 'frontmatter_unclosed', line: 1, claude: false, codex: false, text: '---\nname: x\nGreet the user.\n' },
  { code: 'yaml_unquoted', line: 3, claude: true, codex: true, text: described('description: Do this: then that') },
  { code: 'yaml_unquoted', line: 3, claude: true, codex: true, text: described('description: `x` first') },
  { code: 'yaml_unquoted', line: 4, claude: true, codex: true, text: skillText('x', 'argument-hint: [a] [b]\n') },
  { code: 'yaml_reserved_mark', line: 3, claude: true, codex: false, text: described('description: *Bold* first') },
  { code: 'yaml_unquoted_nested', line: 5, claude: false, codex: true, text: skillText('x', 'metadata:\n  a: b: c\n') },
  { code: 'yaml_tab', line: 5, claude: true, codex: false, text: skillText('x', 'metadata:\n\ta: b\n') },
  { code: 'yaml_invalid', line: 3, claude: false, codex: false, text: described('description: Do: this\n  and that') },
  { code: 'yaml_invalid', line: 3, claude: false, codex: false, text: described('description: "Open') },
  { code: 'yaml_invalid', line: 4, claude: false, codex: false, text: skillText('x', 'just words\n') },
  { code: 'yaml_duplicate_key', line: 4, claude: true, codex: false, text: skillText('x', 'description: B\n') },
  { code: 'yaml_duplicate_key', line: 5, claude: true, codex: true, text: skillText('x', 'license: a\nlicense: b\n') },
  { code: 'name_missing', line: 1, claude: true, codex: true, text: '---\ndescription: D\n---\nGreet the user.\n' },
  { code: 'name_invalid', line: 2, claude: true, codex: true, text: skillText('Other Name') },
  { code: 'name_mismatch', line: 2, claude: true, codex: true, text: skillText('y') },
  { code: 'name_too_long', line: 2, claude: true, codex: false, text: skillText('n'.repeat(65)) },
  { code: 'description_missing', line: 1, claude: true, codex: false, text: described('') },
  { code: 'description_not_text', line: 3, claude: true, codex: false, text: described('description: [a, b]') },
  {
    code: 'description_too_long',
    line: 3,
    claude: true,
    codex: true,
    text: described(`description: ${'d'.repeat(1025)}`),
  },
  { code: 'metadata_not_map', line: 4, claude: true, codex: false, text: skillText('x', 'metadata: words\n') },
  {
    code: 'not_utf8',
    line: 3,
    claude: true,
    codex: false,
    text: Buffer.from(described('description: café'), 'latin1'),
  },
  { code: 'not_utf8', line: null, claude: true, codex: false, text: Buffer.from(`\ufeff${clean}`, 'utf16le') },
];
