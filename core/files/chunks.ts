// Reads a file in chunks, and decompresses it where its name says so.
import fs from 'node:fs';
import { pipeline } from 'node:stream';
import { setImmediate as nextTurn } from 'node:timers/promises';
import { createGunzip } from 'node:zlib';

const CHUNK_BYTES = 1 << 20;
const ZSTD_CHUNK_BYTES = 1 << 14;
/** So many bytes are inflated at once, and they can grow 32,000 times. */
const ZSTD_STEP_BYTES = 1 << 11;

export const isCompressed = (file: string): boolean => /\.(zst|gz)$/i.test(file);

const spare: Buffer[] = [];

/** Reads on this thread, which is quicker than the pool, and yields between chunks. Each chunk overwrites the last. */
export async function* plainChunks(
  file: string,
  start: number,
  end: number,
  size = CHUNK_BYTES,
): AsyncGenerator<Buffer> {
  const descriptor = fs.openSync(file, 'r');
  const chunk = spare.pop() ?? Buffer.allocUnsafe(CHUNK_BYTES);
  try {
    for (let position = start; position < end; ) {
      const length = fs.readSync(descriptor, chunk, 0, Math.min(size, end - position), position);
      if (length === 0) return;
      position += length;
      yield chunk.subarray(0, length);
      await nextTurn();
    }
  } finally {
    spare.push(chunk);
    fs.closeSync(descriptor);
  }
}

export async function* unzstd(chunks: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
  const { Decompress } = await import('fzstd');
  const inflated: Buffer[] = [];
  const inflater = new Decompress((chunk) => void inflated.push(Buffer.from(chunk)));
  for await (const chunk of chunks) {
    for (let at = 0; at < chunk.length; at += ZSTD_STEP_BYTES) {
      inflater.push(Buffer.from(chunk.subarray(at, at + ZSTD_STEP_BYTES)));
      yield* inflated.splice(0);
    }
  }
  inflater.push(new Uint8Array(), true);
  yield* inflated;
}

/** A file's content, inflated where its name says that it is compressed. Only a plain file can be read from `start`. */
export function fileChunks(file: string, start: number, size: number): AsyncIterable<Buffer> {
  if (!isCompressed(file)) return plainChunks(file, start, size);
  if (/\.zst$/i.test(file)) return unzstd(plainChunks(file, 0, size, ZSTD_CHUNK_BYTES));
  return pipeline(fs.createReadStream(file), createGunzip({ chunkSize: CHUNK_BYTES }), () => undefined);
}
