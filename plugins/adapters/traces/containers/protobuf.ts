// Reads saved OTLP requests in protobuf.
import { MAX_LINE_BYTES } from '../../../../core/files/lines.js';
import { decodeAnyRequest } from '../../../receivers/otlp/protobuf.js';
import { type Chunks, type Row, tooLong, whole } from './row.js';

const FIRST_FIELD = 0x0a;
const PREFIX_BYTES = 4;

function rowOf(bytes: Buffer, line: number): Row {
  const value = decodeAnyRequest(bytes);
  return typeof value === 'object'
    ? { line, value }
    : { line, error: value ?? 'not an OTLP request for traces or logs' };
}

/** One saved request, or the Collector's file of them, in which each follows its length. */
export async function* protobufRows(head: Buffer, chunks: Chunks): AsyncGenerator<Row[]> {
  if (head[0] === FIRST_FIELD) return yield [rowOf(await whole(chunks, 'the request'), 1)];
  if (head[PREFIX_BYTES] !== FIRST_FIELD || head.readUInt32BE() > MAX_LINE_BYTES) return;
  let held: Buffer[] = [];
  let [length, wanted, line] = [0, PREFIX_BYTES, 0];
  for await (const chunk of chunks) {
    held.push(chunk);
    if ((length += chunk.length) < wanted) continue;
    let rest = Buffer.concat(held);
    for (;;) {
      wanted = PREFIX_BYTES + (rest.length < PREFIX_BYTES ? 0 : rest.readUInt32BE());
      if (wanted > MAX_LINE_BYTES) throw tooLong(`reading stopped at request ${line + 1}, which is damaged or`);
      if (rest.length < wanted) break;
      yield [rowOf(rest.subarray(PREFIX_BYTES, wanted), ++line)];
      rest = rest.subarray(wanted);
    }
    [held, length] = [[rest], rest.length];
  }
  if (length > 0) yield [{ line: line + 1, error: 'the request breaks off' }];
}
