// Settings of DuckDB's allocator and of V8, which hold for the whole process and so are made by the executable alone.
import { setFlagsFromString } from 'node:v8';

/** These work hard for some seconds, and then end. `sri` is the bare command. */
const READERS = ['sri', 'scan', 'import'];

export function tuneProcessFor(command: string): void {
  const readsMuch = READERS.includes(command);
  // DuckDB's allocator would keep the peak memory of each thread of Node's pool, and keep freed pages until its next use.
  // A scan or an import does use them again soon, and giving them back at once would take a tenth of its time.
  process.env.DUCKDB_JE_MALLOC_CONF = `narenas:1,dirty_decay_ms:${readsMuch ? 100 : 0},muzzy_decay_ms:0`;
  // V8 would let the heap grow to four times what is in use.
  setFlagsFromString('--heap-growing-percent=40');
  // V8's optimizer would take a quarter of a first scan's CPU time, mostly for inlining that pays back only later.
  if (readsMuch) setFlagsFromString('--max-inlined-bytecode-size-cumulative=200 --no-turbo-inline-array-builtins');
}

/** Leaves the heap's growth to V8 again. After its first scan, a busy service needs that room for its throughput. */
export const letHeapGrow = (): void => setFlagsFromString('--heap-growing-percent=0');
