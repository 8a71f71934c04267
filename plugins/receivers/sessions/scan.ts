// Finds the agents' session files, and reads those that have changed.
import path from 'node:path';
import { messageOf } from '../../../core/util/errors.js';
import type { SessionFolder } from '../../../core/plugin/agent.js';
import type { Intake, LineFile, ScanObserver } from '../../../core/plugin/receiver.js';
import { isCompressed } from '../../../core/files/chunks.js';
import { cursorOf, isUpToDate } from '../../../core/files/cursor.js';
import { readErrorOf, readJsonLines } from '../../../core/files/json-lines.js';
import { filesBelow } from '../../../core/files/walk.js';

/** Starting a thread takes as long as reading about half of this. */
const WORTH_A_THREAD_BYTES = 32e6;

interface Due {
  file: string;
  folder: SessionFolder;
  /** Still to be read. */
  bytes: number;
}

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

async function dueFiles(intake: Intake, observer: ScanObserver): Promise<Due[]> {
  const due: Due[] = [];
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
        if (isUpToDate(checkpoint, stat)) continue;
        const read = checkpoint?.outdated === false && !isCompressed(file) ? (cursorOf(checkpoint)?.offset ?? 0) : 0;
        due.push({ file, folder, bytes: read <= stat.size ? stat.size - read : stat.size });
      }
    } catch (error) {
      observer.skipped(`the sessions of ${agent}`, messageOf(error));
    }
  }
  return due;
}

export async function scanSessions(intake: Intake, observer: ScanObserver, threads: number): Promise<void> {
  const { signal } = observer;
  const due = await dueFiles(intake, observer);
  const total = due.reduce((sum, { bytes }) => sum + bytes, 0);
  let done = 0;
  const files = due.map(({ file, folder, bytes }): Due & LineFile => {
    let unread = bytes;
    const onBytes = (read: number): void => {
      done += Math.min(read, unread);
      unread -= Math.min(read, unread);
      observer.progress(done, total);
    };
    const onEnd = (readError: string | undefined): void => {
      done += unread;
      if (readError !== undefined) observer.skipped(file, readError);
    };
    const onRejected = (line: number, reason: string): void => observer.rejected(file, line, reason);
    return { file, folder, bytes, format: folder.format, onBytes, onRejected, onEnd };
  });

  const lines = files.filter(({ folder }) => !folder.read);
  const isLarge = threads > 0 && lines.reduce((sum, { bytes }) => sum + bytes, 0) >= WORTH_A_THREAD_BYTES;
  if (isLarge) observer.progress(0, total);
  const left = new Set((isLarge && (await intake.readAside?.(lines, threads, signal))) || lines);
  const here = files.filter((each) => each.folder.read !== undefined || left.has(each));
  for (const { file, folder, format, onBytes, onRejected, onEnd } of here) {
    if (signal.aborted) return;
    try {
      const reading = { signal, onBytes, onRejected };
      await (folder.read ? folder.read(file, intake, reading) : readJsonLines(file, format, intake, reading));
      onEnd(undefined);
    } catch (error) {
      onEnd(readErrorOf(error, format));
    }
  }
}
