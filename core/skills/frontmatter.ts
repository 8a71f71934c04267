// Splits a SKILL.md into frontmatter and body, and reads as much of invalid YAML as it can.
import { type Document, isMap, isScalar, LineCounter, parseDocument } from 'yaml';
import { type Fields, fields } from '../util/json.js';
import type { SkillFolder } from './finder-types.js';
import { error, type SkillError, warning } from './problems.js';

export interface SkillText {
  frontmatter: SkillFolder['frontmatter'];
  body: string;
  firstLine: number;
  errors: SkillError[];
}

interface Reading {
  values: Fields;
  lines: Record<string, number>;
  errors: SkillError[];
}

const FENCE = /^---[ \t]*$/;
const ENTRY = /^([\w-]+)\s*:(?:\s+|$)/;
/** YAML reads `name: 1.10` as a number, but agents take these as text. */
const TEXT_KEYS = ['name', 'description', 'license', 'compatibility'];

/** The YAML parser is quadratic in the number of keys. */
const MAX_LENGTH = 2 ** 16;

const shown = (key: string): string => `\`${key.slice(0, 40)}\``;

/** Undefined for an alias without an anchor, which is how YAML reads `*bold*`. */
function valuesOf(document: Document): Fields | undefined {
  try {
    return fields(document.toJS());
  } catch {
    return undefined;
  }
}

/** The reading, or the line at which the YAML goes wrong. */
function readYaml(lines: readonly string[], first: number): Reading | number {
  const lineCounter = new LineCounter();
  const document = parseDocument(lines.join('\n'), { lineCounter, prettyErrors: false, logLevel: 'error' });
  const lineAt = (offset: number): number => first + lineCounter.linePos(offset).line - 1;
  const { contents, errors } = document;
  if (errors[0]) return lineAt(errors[0].pos[0]);
  if (contents === null) return { values: {}, lines: {}, errors: [] };
  const parsed = valuesOf(document);
  if (!isMap(contents) || !parsed) return first;
  const values = { ...parsed };
  const reading: Reading = { values, lines: {}, errors: [] };
  for (const { key, value } of contents.items) {
    if (!isScalar(key)) continue;
    const name = String(key.value);
    const line = lineAt(key.range[0]);
    reading.lines[name] = line;
    if (!TEXT_KEYS.includes(name) || !isScalar(value) || value.value === null) continue;
    values[name] = value.source;
    if (value.type === 'PLAIN' && /^\S/.test(value.comment ?? '')) {
      reading.errors.push(
        warning('value_cut', line, `YAML drops all from " #" on in ${shown(name)}. Quote the value.`),
      );
    }
  }
  return reading;
}

/** Quotes the value of a line like `shape`, if YAML cannot read it bare. */
const quoting =
  (shape: RegExp) =>
  (line: string): string => {
    const [, key, value] = shape.exec(line) ?? [];
    return key && value && typeof readYaml([line], 1) === 'number' ? key + JSON.stringify(value.trim()) : line;
  };

/** Mistakes that some agents repair. Each has its own code, so that an agent's rules can tell them apart. */
const REPAIRS = [
  {
    code: 'yaml_reserved_mark',
    repair: quoting(/^([\w-]+:[ \t]+)([*&!%](?!.*: ).*)$/),
    cause: 'it starts with a mark that YAML reserves. Quote it',
  },
  {
    code: 'yaml_unquoted',
    repair: quoting(/^([\w-]+:[ \t]+)([^\s'"|>].*)$/),
    cause: 'it holds ": ", or starts with a bracket or a mark. Quote it',
  },
  {
    code: 'yaml_unquoted_nested',
    repair: quoting(/^( +[\w-]+:[ \t]+)([^\s'"|>].*)$/),
    cause: 'a value under it holds ": ", or starts with a bracket or a mark. Quote that',
  },
  {
    code: 'yaml_tab',
    repair: (line: string): string => line.replace(/^\t+/, (tabs) => '  '.repeat(tabs.length)),
    cause: 'it is indented with a tab. Use spaces',
  },
  {
    code: 'yaml_invalid',
    repair: (line: string): string => line.replace(/[^\S\t ]/g, ' '),
    cause: 'a no-break space stands for a space, as after pasting from a page. Type the spaces again',
  },
];

/** One top-level key with the lines under it. */
function readEntry(lines: readonly string[], first: number): Reading {
  const reading = readYaml(lines, first);
  if (typeof reading !== 'number') return reading;
  const [start, key] = ENTRY.exec(lines[0] ?? '') ?? [];
  if (start === undefined || key === undefined) {
    const problem = error(
      'yaml_invalid',
      reading,
      'The frontmatter is not valid YAML. Write this line as `key: value`.',
    );
    return { values: {}, lines: {}, errors: [problem] };
  }
  const invalid = `The value of ${shown(key)} is not valid YAML`;
  for (const { code, repair, cause } of REPAIRS) {
    const repaired = readYaml(lines.map(repair), first);
    if (typeof repaired !== 'number') return { ...repaired, errors: [error(code, reading, `${invalid}: ${cause}.`)] };
  }
  const words = lines.join(' ').slice(start.length).replace(/\s+/g, ' ').trim();
  const advice = 'Check its quotes and indentation, or write it as an indented block under `>-`';
  return {
    values: { [key]: words },
    lines: { [key]: first },
    errors: [error('yaml_invalid', reading, `${invalid}. ${advice}.`)],
  };
}

/** Reads key by key, so that one bad value costs no other. */
function readLeniently(lines: readonly string[], first: number, badLine: number): Reading {
  const starts = lines.flatMap((line, at) => (at === 0 || ENTRY.test(line) ? [at] : []));
  const values = {};
  const whole: Reading = { values, lines: {}, errors: [] };
  for (const [at, start] of starts.entries()) {
    const entry = readEntry(lines.slice(start, starts[at + 1]), first + start);
    for (const [key, line] of Object.entries(entry.lines)) {
      if (!Object.hasOwn(whole.lines, key)) continue;
      whole.errors.push(error('yaml_duplicate_key', line, `${shown(key)} is given twice. Remove one.`));
    }
    Object.assign(values, entry.values);
    Object.assign(whole.lines, entry.lines);
    whole.errors.push(...entry.errors);
  }
  if (!whole.errors.some(({ severity }) => severity === 'error')) {
    whole.errors.push(error('yaml_invalid', badLine, 'The frontmatter is not valid YAML. Check its indentation.'));
  }
  return whole;
}

export function splitSkill(text: string): SkillText {
  const lines = text.split('\n');
  const open = lines.findIndex((line) => line.trim() !== '');
  const opened = FENCE.test(lines[open] ?? '');
  const close = opened ? lines.findIndex((line, at) => at > open && FENCE.test(line)) : -1;
  if (close < 0) {
    const problem = opened
      ? error('frontmatter_unclosed', open + 1, 'The frontmatter never ends. Close it with a line of `---`.')
      : error(
          'frontmatter_missing',
          1,
          `${open < 0 ? 'The file is empty' : 'There is no frontmatter'}. Start with \`name\` and \`description\` between two lines of \`---\`.`,
        );
    return { frontmatter: { status: 'absent', values: {}, lines: {} }, body: text, firstLine: 1, errors: [problem] };
  }
  const whole = lines.slice(open + 1, close).join('\n');
  const yaml = whole.slice(0, MAX_LENGTH).split('\n');
  const strict = readYaml(yaml, open + 2);
  const { errors, ...reading } = typeof strict === 'number' ? readLeniently(yaml, open + 2, strict) : strict;
  if (whole.length > MAX_LENGTH)
    errors.push(
      error('file_too_large', open + 1, 'The frontmatter is over 64 KiB, and only that much was read. Shorten it.'),
    );
  if (open > 0) {
    errors.push(error('frontmatter_late', 1, 'Blank lines come before the frontmatter, which hides it. Remove them.'));
  }
  return {
    frontmatter: { status: typeof strict === 'number' || open > 0 ? 'broken' : 'valid', ...reading },
    body: lines.slice(close + 1).join('\n'),
    firstLine: close + 2,
    errors,
  };
}

export const textOf = (value: unknown): string | null =>
  (typeof value === 'string' && value.trim().replace(/ +(?=\s)/g, '')) || null;

/** `allowed-tools` as people write it: a list, or words split by spaces or commas, but not inside `Bash(git add:*)`. */
export const toolsOf = (value: unknown): string[] =>
  [value].flat().flatMap((item) => textOf(item)?.match(/[^\s,()]+(?:\([^()]*\))?/g) ?? []);
