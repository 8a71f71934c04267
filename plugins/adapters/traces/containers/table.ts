// Reads CSV and other delimited tables, as vendors write them and as spreadsheets save them again.
import { Readable, pipeline } from 'node:stream';
import { type Info, type Options, parse } from 'csv-parse';
import { parse as parseAll } from 'csv-parse/sync';
import { UnreadableFile } from '../../../../core/files/json-lines.js';
import { parseExact } from '../../../receivers/otlp/exact-json.js';
import type { Chunks, Row } from './row.js';

const DELIMITERS = [',', '\t', ';', '|'];
const HEADER_WITHIN = 20;
const MAX_ROW_BYTES = 16 << 20;
const OPTIONS: Options = {
  bom: true,
  relax_column_count: true,
  relax_quotes: true,
  skip_records_with_error: true,
  record_delimiter: ['\r\n', '\n', '\r'],
};

const normalized = (name: string): string => name.toLowerCase().replace(/[\s_-]/g, '');

interface Layout {
  delimiter: string;
  /** How many rows come before the header. */
  skip: number;
  columns: string[];
  known: number;
}

/** The header is the row that has the most of the profile's keys, in any letter case. */
export function layoutOf(head: Buffer, keys: readonly string[]): Layout | undefined {
  const spellings = new Map(keys.toReversed().map((key) => [normalized(key), key]));
  const spelled = (part: string): string => spellings.get(normalized(part)) ?? part.trim().toLowerCase();
  const layouts = DELIMITERS.flatMap((delimiter) =>
    (parseAll(head, { ...OPTIONS, delimiter, to: HEADER_WITHIN }) as string[][]).map((cells, skip): Layout => {
      const parts = cells.map((cell) => cell.split('.'));
      const columns = parts.map((each) => each.map((part) => (keys.includes(part) ? part : spelled(part))).join('.'));
      return {
        delimiter,
        skip,
        columns,
        known: parts.filter(([first = '']) => spellings.has(normalized(first))).length,
      };
    }),
  );
  return layouts.filter(({ known }) => known >= 2).sort((a, b) => b.known - a.known)[0];
}

const decoded = (cell: string): string =>
  cell.startsWith('"') ? ((parseExact(cell) as string | undefined) ?? cell) : cell;

function rowOf(cells: readonly string[], columns: readonly string[], line: number, jsonCells: boolean): Row {
  const filled = cells.map((cell) => (jsonCells ? decoded(cell.trim()) : cell.trim()));
  if (filled.every((cell) => cell === '')) return { line, blank: true };
  const extra = filled.slice(columns.length).some(Boolean);
  if (extra || cells.length <= columns.findLastIndex(Boolean))
    return { line, error: `it has ${cells.length} columns, and the header has ${columns.length}` };
  const entries = columns
    .map((column, at) => [column, filled[at]])
    .filter(([, cell]) => cell && !/^(null|\\N)$/i.test(cell));
  return { line, value: Object.fromEntries(entries) };
}

export async function* tableRows(
  chunks: Chunks,
  { delimiter, skip, columns }: Layout,
  jsonCells: boolean,
): AsyncGenerator<Row[]> {
  let broken = false;
  const on_skip = (): undefined => {
    broken = true;
  };
  let [line, given, parsed] = [1, 0, 0];
  // The parser's own limit does not count empty cells.
  async function* bounded(): AsyncGenerator<Buffer> {
    for await (const chunk of chunks) {
      if (given - parsed > MAX_ROW_BYTES)
        throw new UnreadableFile(
          `reading stopped at line ${line}, where a row is longer than ${MAX_ROW_BYTES >> 20} MB or a quote is never closed`,
        );
      given += chunk.length;
      yield chunk;
    }
  }
  const source = Readable.from(bounded(), { objectMode: false });
  const parser = pipeline(source, parse({ ...OPTIONS, delimiter, info: true, on_skip }), () => undefined);
  let header: string | undefined;
  for await (const { record, info } of parser as AsyncIterable<{ record: string[]; info: Info }>) {
    // Exports that were joined into one file repeat their header.
    if (info.records === skip + 1) header = record.join();
    else if (header !== undefined)
      yield [record.join() === header ? { line, blank: true } : rowOf(record, columns, line, jsonCells)];
    [line, parsed] = [info.lines + 1, info.bytes];
  }
  if (broken) yield [{ line, error: 'a quote is never closed' }];
}
