// Left to themselves, V8 and DuckDB both keep several times the memory that is in use.
import { setFlagsFromString } from 'node:v8';

/** Each is 200 below what that work may take in all. */
export const SCAN_MEGABYTES = 200;
export const IMPORT_MEGABYTES = 400;
const LOOK_MS = 250;

/** The flag is the whole process's, and a scan may overlap an import. */
let readings = 0;

/**
 * Statements run on whichever thread of Node's pool is free, and DuckDB's allocator would keep each thread's peak.
 * It reads this when the library loads.
 */
export function shareDuckDbMemory(): void {
  process.env.DUCKDB_JE_MALLOC_CONF ??= 'narenas:1';
}

/**
 * Reading makes much garbage and keeps little. Collecting sooner costs a twentieth of the time, so it begins only once
 * the process has grown to `megabytes`, and ends with `work`.
 */
export async function sparingMemory<Result>(megabytes: number, work: () => Promise<Result>): Promise<Result> {
  const looking = setInterval(() => {
    if (process.memoryUsage.rss() < megabytes * 1e6) return;
    setFlagsFromString('--heap-growing-percent=30');
    clearInterval(looking);
  }, LOOK_MS).unref();
  readings++;
  try {
    return await work();
  } finally {
    clearInterval(looking);
    if (--readings === 0) setFlagsFromString('--heap-growing-percent=0');
  }
}
