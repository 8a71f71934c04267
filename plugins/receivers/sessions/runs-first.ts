// Tells, by a search of their bytes, which session files can wait until the runs have been shown.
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

/**
 * The due files in whose sessions no skill was used. A subagent's file may hold the steps of its parent's run, so the
 * files of one session stay together, and one that was read earlier may have begun a run.
 */
export async function filesWithoutRuns<File extends SessionFile>(
  due: readonly File[],
  readEarlier: readonly SessionFile[],
  signal: AbortSignal,
): Promise<Set<File>> {
  const without = new Set<SessionFile>();
  // The full reading reports a file that cannot be read.
  for (const each of due) {
    const signs = each.folder.skillSigns;
    if (signs && !signal.aborted && !(await mayHoldSkill(each, signs).catch(() => true))) without.add(each);
  }
  const sessions = new Map<SessionFile, string[]>();
  for (const each of without.size > 0 ? [...due, ...readEarlier] : [])
    if (each.folder.skillSigns && !signal.aborted) sessions.set(each, await sessionsOf(each).catch(() => []));
  const members = groupBy(
    [...without].flatMap((file) => sessions.get(file)?.map((session) => ({ file, session })) ?? []),
    ({ session }) => session,
  );
  const first = [...sessions.keys()].filter((each) => !without.has(each));
  // The list grows as it is walked, which reaches the subagents of subagents.
  for (const each of first)
    for (const { file } of sessions.get(each)?.flatMap((session) => members.get(session) ?? []) ?? [])
      if (without.delete(file)) first.push(file);
  return new Set(due.filter((each) => without.has(each)));
}
