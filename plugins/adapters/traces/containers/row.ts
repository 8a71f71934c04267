// The types and size limit that the container readers share.
import { UnreadableFile } from '../../../../core/files/json-lines.js';
import { MAX_LINE_BYTES, TOO_LONG } from '../../../../core/files/lines.js';

/** A document, a piece of one, or a row of a table. */
export interface Row {
  /** The line where the row begins. In Parquet, the number of the row. */
  line: number;
  value?: unknown;
  /** Why the row could not be read. */
  error?: string;
  blank?: boolean;
}

export type Chunks = AsyncIterable<Buffer> | Iterable<Buffer>;

export const tooLong = (what: string): UnreadableFile => new UnreadableFile(`${what} is ${TOO_LONG}`);

export async function whole(chunks: Chunks, what: string): Promise<Buffer> {
  const parts: Buffer[] = [];
  let length = 0;
  for await (const chunk of chunks) {
    if ((length += chunk.length) > MAX_LINE_BYTES) throw tooLong(what);
    parts.push(chunk);
  }
  return Buffer.concat(parts);
}
