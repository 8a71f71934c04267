// The Agent Skills specification. What it demands is an error; what it advises, or agents commonly allow, is a warning.
import { isFields } from '../util/json.js';
import { type SkillText, textOf } from './frontmatter.js';
import { error, type SkillError, warning } from './problems.js';
import { tokensIn } from './tokens.js';

const SPEC_KEYS = ['name', 'description', 'license', 'compatibility', 'allowed-tools', 'metadata'];

const LIMITS = { name: 64, description: 1024, compatibility: 500 };
const ADVISED = { lines: 500, tokens: 5000 };

type Rule = (skill: SkillText, folderName: string) => SkillError[];

const lineOf = ({ frontmatter }: SkillText, key: string): number => frontmatter.lines[key] ?? 1;

const required: Rule = (skill) =>
  Object.entries({ name: "the folder's name", description: 'what the skill does and when to use it' })
    .filter(([key]) => textOf(skill.frontmatter.values[key]) === null)
    .map(([key, content]) =>
      (skill.frontmatter.values[key] ?? '') instanceof Object
        ? error(`${key}_not_text`, lineOf(skill, key), `\`${key}\` is a list or a map. Put it in quotes.`)
        : error(`${key}_missing`, lineOf(skill, key), `\`${key}\` is missing or empty. Give ${content}.`),
    );

const lengths: Rule = (skill) =>
  Object.entries(LIMITS).flatMap(([key, limit]) => {
    const { length } = Array.from(textOf(skill.frontmatter.values[key]) ?? '');
    const message = `\`${key}\` has ${length} characters. Shorten it to ${limit}.`;
    return length > limit ? [error(`${key}_too_long`, lineOf(skill, key), message)] : [];
  });

const nameForm: Rule = (skill) => {
  const name = textOf(skill.frontmatter.values.name)?.normalize('NFKC');
  if (!name || (name === name.toLowerCase() && name.split('-').every((word) => /^[\p{L}\p{N}]+$/u.test(word))))
    return [];
  const message = '`name` may hold only lower-case letters and digits, with single hyphens between them.';
  return [error('name_invalid', lineOf(skill, 'name'), message)];
};

const nameMatchesFolder: Rule = (skill, folderName) => {
  const name = textOf(skill.frontmatter.values.name);
  if (!name || name.normalize('NFKC') === folderName.normalize('NFKC')) return [];
  const message = `\`name\` differs from the folder's name, ${folderName}, so agents disagree on what the skill is called. Rename one.`;
  return [error('name_mismatch', lineOf(skill, 'name'), message)];
};

const optionalTexts: Rule = (skill) =>
  ['license', 'compatibility']
    .filter((key) => skill.frontmatter.values[key] instanceof Object)
    .map((key) => warning(`${key}_not_text`, lineOf(skill, key), `\`${key}\` is a list or a map. Write it as text.`));

const metadataForm: Rule = (skill) => {
  const metadata = skill.frontmatter.values.metadata ?? {};
  const line = lineOf(skill, 'metadata');
  if (!isFields(metadata)) {
    return [error('metadata_not_map', line, '`metadata` is not a map. Put indented `key: value` lines under it.')];
  }
  if (Object.values(metadata).every((value) => typeof value === 'string')) return [];
  return [warning('metadata_not_text', line, 'Some values under `metadata` are not text. Put them in quotes.')];
};

const toolsForm: Rule = (skill) => {
  const tools = skill.frontmatter.values['allowed-tools'] ?? '';
  if (typeof tools === 'string' && !tools.replace(/\([^()]*\)/g, '').includes(',')) return [];
  const message = '`allowed-tools` should be one line of names with spaces between them, without commas.';
  return [warning('allowed_tools_form', lineOf(skill, 'allowed-tools'), message)];
};

const knownKeys: Rule = (skill) =>
  Object.entries(skill.frontmatter.lines)
    .filter(([key]) => !SPEC_KEYS.includes(key))
    .map(([key, line]) => {
      const meant = key.toLowerCase().replaceAll('_', '-');
      const advice = SPEC_KEYS.includes(meant)
        ? `Write \`${meant}\``
        : 'Unless your agent reads it, move it under `metadata`';
      return warning('unknown_key', line, `\`${key.slice(0, 40)}\` is not a key of the specification. ${advice}.`);
    });

const bodySize: Rule = ({ body, firstLine }) => {
  if (body.trim() === '') return [warning('body_empty', firstLine - 1, 'No instructions follow the frontmatter.')];
  const [lines, tokens] = [body.trimEnd().split('\n').length, tokensIn(body)];
  if (lines <= ADVISED.lines && tokens <= ADVISED.tokens) return [];
  const message = `The instructions have ${lines} lines and about ${tokens} tokens; ${ADVISED.lines} and ${ADVISED.tokens} are the advised most. Move detail into bundled files.`;
  return [warning('body_too_long', firstLine, message)];
};

const RULES = [
  required,
  lengths,
  nameForm,
  nameMatchesFolder,
  optionalTexts,
  metadataForm,
  toolsForm,
  knownKeys,
  bodySize,
];

export const specErrors: Rule = (skill, folderName) =>
  skill.frontmatter.status === 'absent' ? [] : RULES.flatMap((rule) => rule(skill, folderName));
