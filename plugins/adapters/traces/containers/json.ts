// Reads one JSON document, several in a row, or JSON Lines. A damaged record does not affect the others.
import { excessOf } from '../../../../core/util/json-limits.js';
import { LineSplitter, MAX_LINE_BYTES, TOO_LONG } from '../../../../core/files/lines.js';
import { parseExact } from '../../../receivers/otlp/exact-json.js';
import { type SplitKeys, JsonSplitter, type Limits, type Piece } from './json-splitter.js';
import { type Chunks, type Row, tooLong } from './row.js';

const PIECES: Limits = { first: 16 << 20, next: 1 << 17 };
const ONE_BY_ONE: Limits = { first: 0, next: 0 };
const SAMPLE_LINES = 20;
const SAMPLE_BYTES = 1 << 18;
const RECOVERY_BYTES = 1 << 16;

const decoder = new TextDecoder();
const parse = (bytes: Buffer): unknown => parseExact(decoder.decode(bytes));

function* recoverRows({ bytes, line }: Piece, keys: SplitKeys): Generator<Row> {
  const splitter = new JsonSplitter(keys, ONE_BY_ONE, line);
  const rowOf = (piece: Piece): Row => {
    const value = parse(piece.bytes);
    if (value !== undefined) return { line: piece.line, value };
    // The piece begins just after a comma, which may be the end of the line before.
    const text = piece.bytes.toString('latin1');
    const own = piece.line + Number(/^[^\n]*[[ ]\r?\n/.test(text));
    return { line: own, error: excessOf(text) ?? (piece.unfinished ? 'the JSON breaks off' : 'not valid JSON') };
  };
  for (let at = 0; at < bytes.length; at += RECOVERY_BYTES)
    for (const piece of splitter.push(bytes.subarray(at, at + RECOVERY_BYTES))) yield rowOf(piece);
  yield* splitter.end().map(rowOf);
}

function rowsOf(piece: Piece, keys: SplitKeys): Iterable<Row> {
  const value = piece.unfinished ? undefined : parse(piece.bytes);
  return value === undefined ? recoverRows(piece, keys) : [{ line: piece.line, value }];
}

async function* documentRows(chunks: Chunks, keys: SplitKeys, limits: Limits): AsyncGenerator<Iterable<Row>> {
  const splitter = new JsonSplitter(keys, limits);
  for await (const chunk of chunks) {
    for (const piece of splitter.push(chunk)) yield rowsOf(piece, keys);
    const { bytes, line } = splitter.waiting;
    if (bytes <= MAX_LINE_BYTES) continue;
    // The records before the long one wait with it.
    for (const piece of splitter.end())
      yield recoverRows({ line, bytes: piece.bytes.subarray(0, 2 * limits.first) }, keys);
    throw tooLong('reading stopped where a record');
  }
  for (const piece of splitter.end()) yield rowsOf(piece, keys);
}

async function* lineRows(chunks: Chunks, keys: SplitKeys): AsyncGenerator<Iterable<Row>> {
  const splitter = new LineSplitter(0);
  const rows: Iterable<Row>[] = [];
  let line = 0;
  const onLine = (bytes: Buffer | undefined): void => {
    line++;
    if (!bytes) rows.push([{ line, error: TOO_LONG }]);
    else if (bytes.length < 200 && decoder.decode(bytes).trim() === '') rows.push([{ line, blank: true }]);
    else rows.push(rowsOf({ bytes, line }, keys));
  };
  for await (const chunk of chunks) {
    splitter.push(chunk, onLine);
    yield* rows.splice(0);
  }
  splitter.end(onLine);
  yield* rows;
}

/** In a document, a line that is a whole value is followed by a comma or a closing bracket, and never by another. */
function isLines(head: Buffer): boolean {
  const lines = decoder
    .decode(head.subarray(0, SAMPLE_BYTES))
    .split('\n')
    .map((line) => line.trim())
    .filter(Boolean)
    .slice(0, SAMPLE_LINES);
  const isWhole = (line: string): boolean => /^[{[]/.test(line) && parseExact(line) !== undefined;
  return lines.length > 1 && lines.some((line, at) => !/^[,}\]]/.test(lines[at + 1] ?? '') && isWhole(line));
}

export const jsonRows = (
  head: Buffer,
  chunks: Chunks,
  keys: SplitKeys,
  limits = PIECES,
): AsyncGenerator<Iterable<Row>> => (isLines(head) ? lineRows(chunks, keys) : documentRows(chunks, keys, limits));
