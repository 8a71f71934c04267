// Puts the due session files in the order of reading, and reports their progress and the moment when the runs are read.
import type { LineFile, ScanObserver } from '../../../core/plugin/receiver.js';
import { type SessionFile, filesWithRuns } from './runs-first.js';

export interface Due extends SessionFile {
  /** Still to be read. */
  bytes: number;
}

export type Reading = Due & LineFile;

export const bytesOf = (files: readonly Due[]): number => files.reduce((sum, { bytes }) => sum + bytes, 0);

/** Returns a function that gives a file the callbacks that report its progress. `afterEnd` is awaited once it is read. */
function reporting(
  due: readonly Due[],
  observer: ScanObserver,
): (each: Due, afterEnd?: () => Promise<void> | undefined) => Reading {
  const total = bytesOf(due);
  let done = 0;
  return (each, afterEnd) => {
    const { file, folder } = each;
    let unread = each.bytes;
    const onBytes = (read: number): void => {
      done += Math.min(read, unread);
      unread -= Math.min(read, unread);
      observer.progress(done, total);
    };
    const onEnd = async (readError: string | undefined): Promise<void> => {
      done += unread;
      if (readError !== undefined) observer.skipped(file, readError);
      await afterEnd?.();
    };
    const onRejected = (line: number, reason: string): void => observer.rejected(file, line, reason);
    return { ...each, format: folder.format, onBytes, onRejected, onEnd };
  };
}

/** With `runsRead`, the files that may hold runs come first, each as soon as it is found. */
export async function* inReadingOrder(
  due: readonly Due[],
  upToDate: readonly SessionFile[],
  observer: ScanObserver,
  runsRead: ScanObserver['runsRead'],
): AsyncGenerator<Reading[]> {
  const readingOf = reporting(due, observer);
  if (!runsRead) return yield due.map((each) => readingOf(each));
  const rest = new Set(due.toSorted((a, b) => b.stat.mtimeMs - a.stat.mtimeMs));
  // The runs wait for the search, and for each file that it finds.
  let awaited = 1;
  let showingRuns: Promise<void> | undefined;
  const countDown = (): Promise<void> | undefined => {
    if (--awaited === 0 && rest.size > 0) showingRuns = runsRead();
    return showingRuns;
  };
  for await (const found of filesWithRuns([...rest], upToDate, observer.signal)) {
    for (const each of found) rest.delete(each);
    awaited += found.length;
    yield found.map((each) => readingOf(each, countDown));
  }
  await countDown();
  // The files of other threads wait too, or the answer would wait for what they store.
  yield [...rest].map((each) => readingOf(each, () => showingRuns));
}
