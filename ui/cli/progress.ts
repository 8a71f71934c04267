// Shows the progress of long work on a terminal, and handles Ctrl-C.
import type { RequestOptions } from '../../pipelines/ingest/scan-report.js';

const REDRAW_MS = 100;
const INTERRUPTED = 130;
const CLEAR_LINE = '\r\x1b[2K';

const megabytes = (bytes: number): string => (bytes / 1e6).toFixed(0);

/** Clears the line of progress, so that something can be printed while the work goes on. */
export function clearProgress(): void {
  if (process.stderr.isTTY) process.stderr.write(CLEAR_LINE);
}

/** The first Ctrl-C stops the work at a safe point, and a second one stops it at once. */
export async function withProgress<Result>(
  doing: string,
  work: (controls: RequestOptions) => Promise<Result>,
): Promise<Result> {
  const stop = new AbortController();
  const interrupt = (): void => {
    process.exitCode = INTERRUPTED;
    stop.abort();
  };
  let drawnAt = Date.now();
  let drawn = false;
  const progress = (done: number, total: number): void => {
    if (!process.stderr.isTTY || (Date.now() - drawnAt < REDRAW_MS && !(drawn && done === total))) return;
    [drawnAt, drawn] = [Date.now(), true];
    // A total of 0 means that the size is not known.
    const share =
      total === 0
        ? `${megabytes(done)} MB`
        : `${Math.floor((100 * done) / total)}%, ${megabytes(done)} of ${megabytes(total)} MB`;
    process.stderr.write(`${CLEAR_LINE}${done < total || total === 0 ? `${doing}: ${share}` : 'Reconstructing runs…'}`);
  };
  process.once('SIGINT', interrupt);
  try {
    return await work({ signal: stop.signal, progress });
  } finally {
    process.off('SIGINT', interrupt);
    if (drawn) clearProgress();
  }
}
