// Finds the agents' session files, and reads those that have changed.
import path from 'node:path';
import { messageOf } from '../../../core/util/errors.js';
import type { SessionFolder } from '../../../core/plugin/agent.js';
import type { Intake, ScanObserver } from '../../../core/plugin/receiver.js';
import { isCompressed } from '../../../core/files/chunks.js';
import { cursorOf, isUpToDate } from '../../../core/files/cursor.js';
import { readErrorOf, readJsonLines } from '../../../core/files/json-lines.js';
import { filesBelow } from '../../../core/files/walk.js';
import { type Due, type Reading, bytesOf, inReadingOrder } from './reading-order.js';
import type { SessionFile } from './runs-first.js';

/** Starting a thread takes as long as reading about half of this. */
const LARGE_SCAN_BYTES = 32e6;

/** One agent's error stops no other agent. */
export async function sessionFolders(
  intake: Intake,
  observer?: ScanObserver,
): Promise<{ agent: string; folder: SessionFolder }[]> {
  const agents = intake.adapters.flatMap(({ agent }) => agent ?? []);
  const folders = agents.map(async (agent) => {
    try {
      return (await agent.sessionFolders()).map((folder) => ({ agent: agent.name, folder }));
    } catch (error) {
      observer?.skipped(`the sessions of ${agent.name}`, messageOf(error));
      return [];
    }
  });
  return (await Promise.all(folders)).flat();
}

/** Where to look in a folder. One with a reader of its own is read whole, since its files depend on each other. */
function placesIn(folder: SessionFolder, changed: ReadonlySet<string> | undefined): string[] {
  const root = folder.path;
  const inside = [...(changed ?? [root])].filter((each) => each === root || each.startsWith(root + path.sep));
  return folder.read && inside.length > 0 ? [root] : inside;
}

async function findFiles(intake: Intake, observer: ScanObserver): Promise<{ due: Due[]; upToDate: SessionFile[] }> {
  const due: Due[] = [];
  const upToDate: SessionFile[] = [];
  for (const { agent, folder } of await sessionFolders(intake, observer)) {
    try {
      const found = placesIn(folder, observer.changed).flatMap((place) =>
        filesBelow(
          place,
          (file) => folder.includes(file),
          (file, reason) => observer.skipped(file, reason),
          folder.flat,
        ),
      );
      const files = new Map(found.map(({ file, stat }) => [file, stat]));
      observer.searched(agent, folder.path, files.size);
      for (const [file, stat] of files) {
        const checkpoint = folder.read ? undefined : intake.checkpoint(folder.format, file);
        if (isUpToDate(checkpoint, stat)) {
          upToDate.push({ file, stat, folder });
          continue;
        }
        const read = checkpoint?.outdated === false && !isCompressed(file) ? (cursorOf(checkpoint)?.offset ?? 0) : 0;
        due.push({ file, stat, folder, bytes: read <= stat.size ? stat.size - read : stat.size });
      }
    } catch (error) {
      observer.skipped(`the sessions of ${agent}`, messageOf(error));
    }
  }
  return { due, upToDate };
}

const isJsonLines = ({ folder }: Due): boolean => folder.read === undefined;

async function readHere(files: readonly Reading[], intake: Intake, signal: AbortSignal): Promise<void> {
  for (const { file, folder, format, onBytes, onRejected, onEnd } of files) {
    if (signal.aborted) return;
    let readError: string | undefined;
    try {
      const reading = { signal, onBytes, onRejected };
      await (folder.read ? folder.read(file, intake, reading) : readJsonLines(file, format, intake, reading));
    } catch (error) {
      readError = readErrorOf(error, format);
    }
    await onEnd(readError);
  }
}

export async function scanSessions(intake: Intake, observer: ScanObserver, threads: number): Promise<void> {
  const { signal } = observer;
  const { due, upToDate } = await findFiles(intake, observer);
  const dueLines = due.filter(isJsonLines);
  const isLarge = bytesOf(dueLines) >= LARGE_SCAN_BYTES;
  if (isLarge) observer.progress(0, bytesOf(due));
  const ordered = inReadingOrder(due, upToDate, observer, isLarge ? observer.runsRead : undefined);
  if (!isLarge || threads === 0 || !intake.readAside) {
    for await (const files of ordered) await readHere(files, intake, signal);
    return;
  }
  const offered: Reading[] = [];
  /** Reads the files that have a reader of their own, and passes on the others. */
  async function* lineFiles(): AsyncGenerator<Reading[]> {
    for await (const files of ordered) {
      const lines = files.filter(isJsonLines);
      for (const each of lines) offered.push(each);
      yield lines;
      await readHere(
        files.filter((each) => !isJsonLines(each)),
        intake,
        signal,
      );
    }
  }
  const untaken = new Set(await intake.readAside(lineFiles(), Math.min(threads, dueLines.length), signal));
  await readHere(
    offered.filter((each) => untaken.has(each)),
    intake,
    signal,
  );
}
