// Reads trials from CSV or JSON Lines. One bad row stops the import: leaving trials out would bias the result.
import { CsvError, type Info, type Options, parse } from 'csv-parse/sync';
import { UserError } from '../../util/errors.js';
import type { Trial } from '../../store/write/experiments.js';

export interface FiledTrial extends Trial {
  file: string;
  line: number;
}

interface Row {
  line: number;
  cells: [name: string, value: unknown][];
}

/** Letter case, spaces and punctuation do not tell two names apart. */
export const squashed = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

/** The names of each column, the likeliest first. */
const COLUMNS = {
  task: ['task', 'taskid'],
  arm: ['arm', 'variant', 'condition'],
  passed: ['passed', 'pass', 'success'],
  session_id: ['sessionid', 'session'],
};
const REQUIRED = ['task', 'arm', 'passed'] as const;
const SHAPE = 'Each trial has a task, an arm and passed (true or false), and may have a session_id.';

const PASSED = /^(true|t|yes|y|pass|passed|1([.,]0+)?)$/i;
const FAILED = /^(false|f|no|n|fail|failed|0([.,]0+)?)$/i;
const NO_SESSION = /^(|-|—|null|none|nan|n\/?a|#n\/a|\\n)$/i;

const rowError = (file: string, line: number, cause: string, nextStep = SHAPE): UserError =>
  new UserError(`${file}:${line}: ${cause}. Nothing was imported.`, nextStep);

function jsonLines(text: string, file: string): Row[] {
  return text.split('\n').flatMap((source, at): Row[] => {
    if (source.trim() === '') return [];
    try {
      const value: unknown = JSON.parse(source);
      if (source.trimStart().startsWith('{')) return [{ line: at + 1, cells: Object.entries(value as object) }];
    } catch {
      // The parser's own message would quote the line, which may hold a prompt.
    }
    throw rowError(
      file,
      at + 1,
      'the line is not one whole JSON object',
      "Write one trial to a line. For an array: jq -c '.[]'",
    );
  });
}

const DELIMITERS = [',', ';', '\t', '|'];
const HEADER_WITHIN = 20;
const CSV: Options = { relax_column_count: true, relax_quotes: true, trim: true, record_delimiter: '\n' };

const lacking = (names: readonly string[]): string[] =>
  REQUIRED.filter((column) => !names.some((name) => COLUMNS[column].includes(squashed(name))));

/** The header is the first line that names the columns, by whichever separator. A title may come before it. */
function headerOf(text: string, file: string): { delimiter: string; line: number; names: string[] } {
  const candidates = text.split('\n', HEADER_WITHIN).flatMap((source, at) =>
    DELIMITERS.map((delimiter) => {
      const [names = []] = parse(source, { ...CSV, delimiter, skip_records_with_error: true });
      return { delimiter, line: at + 1, names, missing: lacking(names) };
    }),
  );
  const best = candidates.reduce((best, each) => (each.missing.length < best.missing.length ? each : best));
  if (best.missing.length === 0) return best;
  throw rowError(file, best.line, `the header has no column ${best.missing.map((name) => `"${name}"`).join(' or ')}`);
}

function csvRows(text: string, file: string): Row[] {
  const { delimiter, line: headerLine, names } = headerOf(text, file);
  const rows: Row[] = [];
  let next = headerLine + 1;
  const on_record = (cells: string[], { lines }: Pick<Info, 'lines'>): null => {
    const line = next;
    next = headerLine + lines + 1;
    // Files that were joined repeat their header.
    if (cells.every((cell) => cell === '') || lacking(cells).length === 0) return null;
    if (cells.slice(names.length).some(Boolean))
      throw rowError(
        file,
        line,
        `the row has ${cells.length} cells, and the header ${names.length}`,
        `Put quotes around a cell that holds a "${delimiter}".`,
      );
    rows.push({ line, cells: names.map((name, at) => [name, cells[at]]) });
    return null;
  };
  try {
    parse(text.split('\n').slice(headerLine).join('\n'), { ...CSV, delimiter, on_record });
  } catch (error) {
    throw error instanceof CsvError
      ? rowError(file, next, 'a quote is not closed where its cell ends', 'Inside quotes, write a quote twice.')
      : error;
  }
  return rows;
}

function trialOf({ line, cells }: Row, file: string): FiledTrial {
  const cell = (column: keyof typeof COLUMNS): string => {
    const named = COLUMNS[column].map((wanted) => cells.filter(([name]) => squashed(name) === wanted));
    const values = (named.find((found) => found.length > 0) ?? []).map(([, value]) => value ?? '');
    if (new Set(values).size > 1) throw rowError(file, line, `"${column}" is given twice, with different values`);
    const [value = ''] = values;
    if (typeof value === 'object') throw rowError(file, line, `"${column}" is a list or an object, not one value`);
    return `${value as string}`.normalize().replace(/\s+/g, ' ').trim();
  };
  const empty = REQUIRED.find((column) => cell(column) === '');
  if (empty) throw rowError(file, line, `"${empty}" has no value`);
  const [passed, session] = [cell('passed'), cell('session_id')];
  if (!PASSED.test(passed) && !FAILED.test(passed))
    throw rowError(
      file,
      line,
      `"passed" is "${passed.slice(0, 20)}"`,
      'Write true or false, yes or no, pass or fail, or 1 or 0.',
    );
  const session_id = NO_SESSION.test(session) ? null : session;
  return { file, line, task: cell('task'), arm: cell('arm'), session_id, passed: PASSED.test(passed) };
}

export function readTrials(bytes: Uint8Array, file: string): FiledTrial[] {
  const text = new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  if (text.includes('\0') || text.includes('\ufffd'))
    throw new UserError(
      `${file} is not UTF-8 text. Nothing was imported.`,
      'Save it as "CSV UTF-8", or as JSON Lines.',
    );
  const isJson = /^\s*[[{]/.test(text) || /^.*\n\{"/.test(text);
  const rows = text.trim() === '' ? [] : isJson ? jsonLines(text, file) : csvRows(text, file);
  if (rows.length === 0) throw new UserError(`${file} holds no trials.`, SHAPE);
  return rows.map((row) => trialOf(row, file));
}
