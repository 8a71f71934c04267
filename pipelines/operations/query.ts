// Makes an operation that only reads the store.
import type { Reader } from '../../core/store/db/connection.js';
import type { RequestOptions } from '../ingest/scan-report.js';
import type { Runtime } from '../runtime/runtime.js';

/** A query first finishes any reconstruction that an interrupted scan left. */
export const query =
  <Request, Answer>(
    ask: (db: Reader, request: Request, runtime: Runtime, options: RequestOptions) => Promise<Answer>,
  ) =>
  async (runtime: Runtime, request: Request, options: RequestOptions): Promise<Answer> => {
    await runtime.scanner.waitForRuns(options);
    return runtime.store.read((db) => ask(db, request, runtime, options));
  };
