// One row of a Gemini CLI chat file, and what carries over from row to row.
import { readFileSync } from 'node:fs';
import path from 'node:path';
import type { Draft, Fact, ReadContext } from '../../../core/index.js';

export interface ChatState {
  session?: string;
  /** The session that a subagent's file lies under. */
  parent?: string;
  thread?: string;
  project?: string;
  /** The SHA-256 of the project's path. */
  projectHash?: string;
  /** Earlier messages are copies from another session, as `--session-file` makes them. */
  startedAt?: number;
  turn?: string;
  /** A typed skill's load has opened the turn, and its prompt is still to come. */
  typed?: boolean;
  /** A user's message that is a prompt only if the next row says so. */
  prompt?: { id: string; time?: number; hash: string; command?: string };
  /** The model's latest message, which is written again whole at each change, and what has been read of it. */
  message?: { id: string; counted?: boolean; calls: Record<string, 'started' | 'ended'> };
}

/** A chat file does not name its project. A marker in the folder above `chats` does. */
export function beginChat(uri: string): ChatState {
  const [, folder, parent] = /^(.+)[/\\]chats[/\\](?:([^/\\]+)[/\\])?[^/\\]+$/.exec(uri) ?? [];
  if (folder === undefined) return {};
  try {
    return { parent, project: readFileSync(path.join(folder, '.project_root'), 'utf8').trim() || undefined };
  } catch {
    return { parent };
  }
}

/** `key` names the message or call, and is the same in every copy of it. */
export type Emit = (key: string, fact: Fact, time: number | undefined, more?: Partial<Draft>) => void;

export const emitterOf =
  ({ state, emit }: ReadContext<ChatState>, session_id: string): Emit =>
  (key, fact, time, more) =>
    emit({
      key,
      fact,
      session_id,
      thread_id: state.thread,
      turn_id: state.turn,
      project: state.project,
      time,
      replayed: time !== undefined && time < (state.startedAt ?? 0),
      ...more,
    });
