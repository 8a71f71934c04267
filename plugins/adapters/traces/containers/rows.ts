// Reads a file's rows, detecting its container by the first bytes and not by its name.
import type { ImportInput } from '../../../../core/plugin/importer.js';
import { MAX_LINE_BYTES } from '../../../../core/files/lines.js';
import type { Profile } from '../profile/compile.js';
import { splitKeysOf } from '../walk.js';
import { jsonRows } from './json.js';
import type { Chunks, Row } from './row.js';

export const HEAD_BYTES = 1 << 18;
const SAMPLE_ROWS = 200;

function containerOf(head: Buffer): 'parquet' | 'binary' | 'json' | 'text' {
  const start = head.subarray(0, 4096);
  if (start.toString('latin1', 0, 4) === 'PAR1') return 'parquet';
  // Every OTLP request has a field 2, whose tag is this control character.
  if (start.includes(0x12)) return 'binary';
  return /^\s*[{[]/.test(new TextDecoder().decode(start)) ? 'json' : 'text';
}

function* slices(bytes: Buffer): Generator<Buffer> {
  for (let at = 0; at < bytes.length; at += HEAD_BYTES) yield bytes.subarray(at, at + HEAD_BYTES);
}

/** With `sample`, only about that many bytes are looked at, and the input can still be read afterwards. */
export async function* rowsOf(input: ImportInput, profile: Profile, sample?: number): AsyncGenerator<Iterable<Row>> {
  const head = await input.head(sample ?? HEAD_BYTES);
  const container = containerOf(head);
  const chunks = (): Chunks => (sample === undefined ? input.chunks() : slices(head));
  if (container === 'json') yield* jsonRows(head, chunks(), splitKeysOf(profile));
  else if (container === 'text') {
    const { layoutOf, tableRows } = await import('./table.js');
    const layout = layoutOf(head.subarray(0, HEAD_BYTES), profile.keys);
    if (layout) yield* tableRows(chunks(), layout, profile.jsonCells);
    // JSON whose first line is damaged, or is a remark.
    else if (/^\s*[{[]/m.test(head.toString('latin1', 0, 4096))) yield* jsonRows(head, chunks(), splitKeysOf(profile));
  } else if (container === 'parquet') {
    const all =
      sample !== undefined && input.plainFile === undefined ? [await input.head(MAX_LINE_BYTES + 1)] : undefined;
    const { parquetRows } = await import('./parquet.js');
    yield* parquetRows(input.plainFile, () => all ?? input.chunks(), sample && SAMPLE_ROWS);
  } else if (profile.otlp) yield* (await import('./protobuf.js')).protobufRows(head, chunks());
}
