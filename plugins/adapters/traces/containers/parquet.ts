// Reads the rows of a Parquet file.
import { brotliDecompressSync, gunzipSync } from 'node:zlib';
import { decompress } from 'fzstd';
import { type AsyncBuffer, asyncBufferFromFile, parquetMetadataAsync, parquetReadObjects } from 'hyparquet';
import { decompressLz4, decompressLz4Raw } from 'hyparquet-compressors';
import { UnreadableFile } from '../../../../core/files/json-lines.js';
import { MAX_LINE_BYTES } from '../../../../core/files/lines.js';
import { type Chunks, type Row, whole } from './row.js';

const ROWS_AT_ONCE = 2000;
const BOUNDED = { maxOutputLength: MAX_LINE_BYTES };

const compressors = {
  GZIP: (input: Uint8Array) => gunzipSync(input, BOUNDED),
  BROTLI: (input: Uint8Array) => brotliDecompressSync(input, BOUNDED),
  ZSTD: (input: Uint8Array) => decompress(input),
  LZ4: decompressLz4,
  LZ4_RAW: decompressLz4Raw,
};

/** Timestamps are read as nanoseconds, which a Date would round. */
const parsers = {
  timestampFromMilliseconds: (time: bigint) => String(time * 1_000_000n),
  timestampFromMicroseconds: (time: bigint) => String(time * 1000n),
  timestampFromNanoseconds: String,
};

/** Parquet's index is at its end, so compressed or piped input is held in memory. */
async function open(file: string | undefined, chunks: () => Chunks): Promise<AsyncBuffer> {
  return file === undefined
    ? new Uint8Array(await whole(chunks(), 'Parquet that is compressed or piped must fit in memory, and this')).buffer
    : asyncBufferFromFile(file);
}

async function* groups(path: string | undefined, chunks: () => Chunks, most = Infinity): AsyncGenerator<Row[]> {
  const file = await open(path, chunks);
  const metadata = await parquetMetadataAsync(file, { parsers });
  if (metadata.row_groups.some(({ columns }) => columns.some((column) => column.meta_data?.codec === 'LZO')))
    throw new UnreadableFile('it is Parquet with LZO compression: write it again with Snappy, gzip, zstd or LZ4');
  let rowStart = 0;
  for (const group of metadata.row_groups) {
    const rowEnd = Math.min(most, rowStart + Number(group.num_rows));
    const values =
      rowEnd > rowStart ? await parquetReadObjects({ file, metadata, compressors, parsers, rowStart, rowEnd }) : [];
    for (let at = 0; at < values.length; at += ROWS_AT_ONCE)
      yield values.slice(at, at + ROWS_AT_ONCE).map((value, next) => ({ line: rowStart + at + next + 1, value }));
    rowStart = rowEnd;
  }
}

export async function* parquetRows(...source: Parameters<typeof groups>): AsyncGenerator<Row[]> {
  try {
    yield* groups(...source);
  } catch (error) {
    if (error instanceof UnreadableFile) throw error;
    // The library's message may quote a value.
    throw new UnreadableFile('it is Parquet that is cut short, damaged or encrypted');
  }
}
