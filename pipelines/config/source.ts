// Parses the config's YAML, and collects problems with their lines and columns.
import fs from 'node:fs';
import YAML from 'yaml';
import { causeOf, messageOf, UserError } from '../../core/util/errors.js';
import { type Fields, isFields } from '../../core/util/json.js';
import { ConfigError, type ConfigProblem } from './problems.js';

/** The keys and indexes that lead to a value. */
export type ConfigPath = readonly PropertyKey[];

const SYNTAX_ADVICE: Partial<Record<YAML.ErrorCode, string>> = {
  MULTIPLE_DOCS: 'a second YAML document starts here; remove this "---"',
  BAD_DQ_ESCAPE: 'a backslash is an escape in double quotes; put the value in single quotes',
  TAB_AS_INDENT: 'YAML is indented with spaces, not tabs',
};

const keyName = (pair: YAML.Pair): string => String(YAML.isScalar(pair.key) ? pair.key.source : pair.key);

const startOf = (node: unknown): number | undefined => (YAML.isNode(node) ? node.range?.[0] : undefined);

function readText(file: string): string {
  try {
    return new TextDecoder().decode(fs.readFileSync(file)).replace(/\r\n?/g, '\n');
  } catch (error) {
    throw new UserError(
      `Cannot read the config ${file}: ${causeOf(error)}.`,
      'Check --config and SRI_CONFIG. `sri config init` writes a config to start from.',
    );
  }
}

export class ConfigSource {
  readonly file: string;
  readonly value: unknown;
  readonly #problems: ConfigProblem[] = [];
  readonly #lines = new YAML.LineCounter();
  readonly #document: YAML.Document;

  /** Throws if the file is not YAML, since nothing more can then be said of it. */
  constructor(file: string) {
    this.file = file;
    const text = readText(file);
    const options = { lineCounter: this.#lines, prettyErrors: false, uniqueKeys: false, merge: true };
    this.#document = YAML.parseDocument(text, { ...options, logLevel: 'error' });
    // A no-break space pasted from a web page looks like a space, but YAML takes it as part of a word.
    const pasted = /(?<=^ *(?:-|[\w./-]+:)?)\u00a0/m.exec(text);
    if (text.includes('\0')) this.#add(0, 'this is not UTF-8 text; save the file as UTF-8');
    else if (pasted) this.#add(pasted.index, 'this is a no-break space; replace it with a plain one');
    else this.#checkSyntax(text);
    this.throwIfInvalid();
    this.#checkKeys();
    try {
      this.value = this.#document.toJS();
    } catch (error) {
      this.#add(0, messageOf(error));
      this.throwIfInvalid();
    }
  }

  report(place: ConfigPath, message: string, choices?: readonly string[]): void {
    this.#add(this.#offset(place, 'value'), message, choices);
  }

  reportKey(place: ConfigPath, message: string, choices?: readonly string[]): void {
    this.#add(this.#offset(place, 'key'), message, choices);
  }

  /** The value as a map, where a key with no value is an empty one. */
  map(place: ConfigPath, value: unknown, example: string): Fields {
    if (isFields(value)) return value;
    if (value != null) this.report(place, `${place.join('.') || 'the config'} must be a map, as in "${example}"`);
    return {};
  }

  /** The value as a list, where a key with no value is an empty one. */
  list(place: ConfigPath, value: unknown, example: string): readonly unknown[] {
    if (Array.isArray(value)) return value;
    if (value != null) this.report(place, `${place.join('.')} must be a list, as in [${example}]`);
    return [];
  }

  allowKeys(place: ConfigPath, map: Fields, what: string, choices: readonly string[]): void {
    for (const key of Object.keys(map)) {
      if (!choices.includes(key)) this.reportKey([...place, key], `unknown ${what} "${key}"`, choices);
    }
  }

  throwIfInvalid(): void {
    if (this.#problems.length > 0) throw new ConfigError(this.#problems);
  }

  #add(offset: number, message: string, choices?: readonly string[]): void {
    const { line, col } = this.#lines.linePos(offset);
    this.#problems.push({ file: this.file, line: line || 1, column: col || 1, message, ...(choices && { choices }) });
  }

  #checkSyntax(text: string): void {
    for (const { code, message, pos } of [...this.#document.errors, ...this.#document.warnings]) {
      // One mistake causes several errors in its line.
      if (this.#problems.some(({ line }) => line === this.#lines.linePos(pos[0]).line)) continue;
      const unquoted = text.startsWith('${', pos[0] - 1) && 'inside [ ] or { }, put ${env:NAME} in quotes';
      // The parser may quote the file, where a credential can stand.
      this.#add(pos[0], unquoted || (SYNTAX_ADVICE[code] ?? `invalid YAML: ${message.replace(/: .*/s, '')}`));
    }
    YAML.visit(this.#document, {
      Alias: (_, alias, ancestors) => {
        const target = alias.resolve(this.#document);
        if (!target) this.#add(startOf(alias) ?? 0, 'this alias has no anchor; quote a value that starts with "*"');
        else if (ancestors.includes(target)) this.#add(startOf(alias) ?? 0, 'this alias contains itself');
      },
    });
  }

  #checkKeys(): void {
    YAML.visit(this.#document, {
      Map: (_, map) => {
        const firstLines = new Map<string, number>();
        for (const pair of map.items) {
          const [name, offset] = [keyName(pair), startOf(pair.key) ?? 0];
          const first = firstLines.get(name);
          if (first) this.#add(offset, `duplicate key "${name}", first given in line ${first}`);
          else firstLines.set(name, this.#lines.linePos(offset).line);
        }
      },
    });
  }

  /** For a value that is missing, the offset of the nearest key above it. */
  #offset(place: ConfigPath, part: 'key' | 'value'): number {
    let node: unknown = this.#document.contents;
    let key = startOf(node) ?? 0;
    for (const step of place) {
      if (YAML.isAlias(node)) node = node.resolve(this.#document);
      const pair = YAML.isMap(node) ? node.items.findLast((item) => keyName(item) === step) : undefined;
      node = YAML.isSeq(node) ? node.items[Number(step)] : pair?.value;
      key = startOf(pair ? pair.key : node) ?? key;
    }
    const empty = YAML.isScalar(node) && node.value === null;
    return part === 'key' || empty ? key : (startOf(node) ?? key);
  }
}
