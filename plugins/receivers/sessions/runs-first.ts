// Tells, by a search of their bytes, which session files have to be read before the runs can be shown.
import { fileChunks, isCompressed } from '../../../core/files/chunks.js';
import type { FoundFile } from '../../../core/files/walk.js';
import type { SessionFolder, SkillSigns } from '../../../core/plugin/agent.js';
import { groupBy } from '../../../core/util/lists.js';

export interface SessionFile extends FoundFile {
  folder: SessionFolder;
}

const HEAD_BYTES = 8192;
/** V8 makes a longer string several times more slowly. */
const PIECE_BYTES = 1 << 16;
/** Longer than any mark, and than the start of a line that `ignoredLines` is given. */
const EDGE = 256;

/** The line that goes on in the next piece. The middle of a long one has been searched, and is left out. */
function unfinishedLine(text: string): string {
  const line = text.slice(text.lastIndexOf('\n') + 1);
  return line.length > 2 * EDGE ? `${line.slice(0, EDGE)}\0${line.slice(-EDGE)}` : line;
}

function hasMark(text: string, mark: RegExp, ignoredLines: RegExp | undefined): boolean {
  for (let rest = text, at; (at = rest.search(mark)) >= 0; ) {
    const [start, end] = [rest.lastIndexOf('\n', at) + 1, rest.indexOf('\n', at)];
    if (!ignoredLines?.test(rest.slice(start, start + EDGE))) return true;
    rest = end < 0 ? '' : rest.slice(end + 1);
  }
  return false;
}

/** V8 tunes a pattern to the letters of the first text that it searches. Prose can make it four times slower for good. */
function compileMarks(files: readonly SessionFile[]): void {
  const blank = ' '.repeat(PIECE_BYTES);
  for (const mark of new Set(files.flatMap(({ folder }) => folder.skillSigns?.marks ?? []))) blank.search(mark);
}

async function mayHoldSkill({ file, stat }: FoundFile, { marks, ignoredLines }: SkillSigns): Promise<boolean> {
  // Inflating a file twice would cost more than it saves.
  if (isCompressed(file)) return true;
  let text = '';
  for await (const chunk of fileChunks(file, 0, stat.size)) {
    for (let at = 0; at < chunk.length; at += PIECE_BYTES) {
      text = unfinishedLine(text) + chunk.toString('latin1', at, at + PIECE_BYTES);
      if (marks.some((mark) => hasMark(text, mark, ignoredLines))) return true;
    }
  }
  return false;
}

async function sessionsOf({ file, stat, folder }: SessionFile): Promise<string[]> {
  for await (const chunk of fileChunks(file, 0, isCompressed(file) ? stat.size : HEAD_BYTES))
    return folder.skillSigns?.sessionsOf(file, chunk.toString('latin1', 0, HEAD_BYTES)) ?? [];
  return [];
}

/** Returns a function that gives the files that share a session with one, at any remove. It gives each file only once. */
async function sessionMates(
  files: readonly SessionFile[],
  signal: AbortSignal,
): Promise<(file: SessionFile) => SessionFile[]> {
  const untaken = new Map<SessionFile, string[]>();
  for (const each of files)
    untaken.set(each, each.folder.skillSigns && !signal.aborted ? await sessionsOf(each).catch(() => []) : []);
  const members = groupBy(
    [...untaken].flatMap(([file, sessions]) => sessions.map((session) => ({ file, session }))),
    ({ session }) => session,
  );
  return (first) => {
    const reached = new Set(untaken.has(first) ? [first] : []);
    // The set grows as it is walked, which reaches the subagents of subagents.
    for (const each of reached) {
      for (const session of untaken.get(each) ?? []) {
        for (const { file } of members.get(session) ?? []) reached.add(file);
        members.delete(session);
      }
      untaken.delete(each);
    }
    return [...reached];
  };
}

/**
 * Yields, session by session and in the order given, the due files in whose sessions a skill may have been used. A
 * subagent's file may hold the steps of its parent's run, so the files of one session stay together, and one that was
 * read earlier may have begun a run.
 */
export async function* filesWithRuns<File extends SessionFile>(
  due: readonly File[],
  readEarlier: readonly SessionFile[],
  signal: AbortSignal,
): AsyncGenerator<File[]> {
  const matesOf = await sessionMates([...due, ...readEarlier], signal);
  compileMarks(due);
  const left = new Set<SessionFile>(due);
  const take = (file: SessionFile): File[] => matesOf(file).filter((mate): mate is File => left.delete(mate));
  yield readEarlier.flatMap(take);
  for (const each of left) {
    if (signal.aborted) return;
    const signs = each.folder.skillSigns;
    // The full reading reports a file that cannot be read.
    if (!signs || (await mayHoldSkill(each, signs).catch(() => true))) yield take(each);
  }
}
