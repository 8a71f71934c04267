// Reads agents' settings files for their skill rules.
import fs from 'node:fs';
import { type ParseError, parse } from 'jsonc-parser';
import { causeOf } from '../util/errors.js';
import { type Fields, fields, integer } from '../util/json.js';
import { isAbsence, type Skipped } from './walk.js';

export interface Syntax {
  name: string;
  parse(text: string): unknown;
}

/** Gives an empty object for a file that is absent, and for one that is broken, which it reports. */
export type SettingsReader = (file: string, syntax?: Syntax) => Fields;

const JSON_SYNTAX: Syntax = { name: 'JSON', parse: (text) => JSON.parse(text) };

/** For settings that may have comments and trailing commas. */
export const JSONC_SYNTAX: Syntax = {
  name: 'JSON',
  parse(source) {
    const errors: ParseError[] = [];
    const value: unknown = parse(source, errors, { allowTrailingComma: true });
    if (errors[0]) throw Object.assign(new Error(), { line: source.slice(0, errors[0].offset).split('\n').length });
    return value;
  },
};

function readSettings(file: string, syntax: Syntax, skipped?: Skipped): Fields {
  let text = '';
  try {
    if (fs.statSync(file, { throwIfNoEntry: false })?.isFile()) text = new TextDecoder().decode(fs.readFileSync(file));
  } catch (cause) {
    if (!isAbsence(cause)) skipped?.(file, causeOf(cause));
  }
  try {
    return text.trim() === '' ? {} : fields(syntax.parse(text));
  } catch (cause) {
    // A parser's own message quotes the file, which may hold credentials.
    const line = integer(fields(cause).line);
    skipped?.(file, `not valid ${syntax.name}${line ? ` at line ${line}` : ''}, so what it says of skills is ignored`);
    return {};
  }
}

/** Reads agents' settings and manifests, each file once. Make a new one for each search. */
export function settingsReader(skipped?: Skipped): SettingsReader {
  const known = new Map<string, Fields>();
  return (file, syntax = JSON_SYNTAX) => {
    const settings = known.get(file) ?? readSettings(file, syntax, skipped);
    known.set(file, settings);
    return settings;
  };
}
