// A file or standard input as bytes. Standard input is raw evidence, so it is only ever held in memory.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { Readable, pipeline } from 'node:stream';
import { createGunzip } from 'node:zlib';
import { causeOf } from '../../core/util/errors.js';
import type { ImportInput } from '../../core/plugin/importer.js';
import { unzstd } from '../../core/files/chunks.js';
import type { FoundFile } from '../../core/files/walk.js';

export const STDIN = '-';
const CHUNK_BYTES = 1 << 19;

type Compression = 'gzip' | 'zstd' | undefined;

function compressionOf(start: Buffer): Compression {
  const magic = start.toString('hex', 0, 4);
  return magic.startsWith('1f8b') ? 'gzip' : magic === '28b52ffd' ? 'zstd' : undefined;
}

/** `last` is set for the reading after which no other follows. */
type Raw = (last: boolean) => AsyncIterable<Buffer>;

function replayable(stream: AsyncIterable<Buffer>): Raw {
  const iterator = stream[Symbol.asyncIterator]();
  const held: Promise<IteratorResult<Buffer>>[] = [];
  return async function* (last) {
    for (let at = 0; ; at++) {
      const next = await (last ? (held.shift() ?? iterator.next()) : (held[at] ??= iterator.next()));
      if (next.done) return;
      yield next.value;
    }
  };
}

async function firstBytes(chunks: AsyncIterable<Buffer>, bytes: number): Promise<Buffer> {
  const parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    parts.push(chunk);
    if ((length += chunk.length) >= bytes) break;
  }
  return Buffer.concat(parts, Math.min(length, bytes));
}

export class Input implements ImportInput {
  readonly uri: string;
  readonly time: number;
  /** Undefined for a stream. */
  readonly size: number | undefined;
  /** Why its bytes stopped coming. */
  readError: string | undefined;
  onBytes = (_: number): void => undefined;
  readonly #raw: Raw;
  #compression: Compression;
  #head: [bytes: number, head: Promise<Buffer>] | undefined;
  #digest: string | undefined;

  private constructor(uri: string, raw: Raw, stat?: fs.Stats) {
    this.uri = uri;
    this.#raw = raw;
    this.time = Math.floor(stat?.mtimeMs ?? Date.now());
    this.size = stat?.size;
  }

  static ofFile({ file, stat }: FoundFile): Promise<Input> {
    return new Input(file, () => fs.createReadStream(file, { highWaterMark: CHUNK_BYTES }), stat).#sniffed();
  }

  static ofStream(stream: AsyncIterable<Buffer>): Promise<Input> {
    return new Input('stdin', replayable(stream)).#sniffed();
  }

  get plainFile(): string | undefined {
    return this.size === undefined || this.#compression ? undefined : this.uri;
  }

  head(bytes: number): Promise<Buffer> {
    if (this.#head?.[0] !== bytes) this.#head = [bytes, firstBytes(this.#inflated(this.#raw(false)), bytes)];
    return this.#head[1];
  }

  /** Lets go of the head, since many inputs may wait their turn. */
  rest(): void {
    this.#head = undefined;
  }

  chunks(): AsyncIterable<Buffer> {
    return this.#inflated(this.#measured());
  }

  /** Of the bytes as they were given. A file that its importer opened by itself is read once more. */
  async digest(): Promise<string | null> {
    if (this.#digest !== undefined || this.size === undefined) return this.#digest ?? null;
    const hash = createHash('sha256');
    for await (const chunk of this.#raw(true)) hash.update(chunk);
    return hash.digest('hex');
  }

  async #sniffed(): Promise<Input> {
    this.#compression = compressionOf(await firstBytes(this.#raw(false), 4));
    return this;
  }

  async *#measured(): AsyncGenerator<Buffer> {
    const hash = createHash('sha256');
    for await (const chunk of this.#raw(true)) {
      hash.update(chunk);
      this.onBytes(chunk.length);
      yield chunk;
    }
    this.#digest = hash.digest('hex');
  }

  /** A read error ends the bytes quietly, so that the records before it are kept. */
  async *#inflated(raw: AsyncIterable<Buffer>): AsyncGenerator<Buffer> {
    try {
      if (this.#compression === 'gzip')
        yield* pipeline(
          Readable.from(raw, { objectMode: false }),
          createGunzip({ chunkSize: CHUNK_BYTES }),
          () => undefined,
        );
      else yield* this.#compression ? unzstd(raw) : raw;
    } catch (error) {
      this.readError = this.#compression ? `it could not be decompressed (${causeOf(error)})` : causeOf(error);
    }
  }
}
