// What passes between a scan and its reading threads. No raw record does: a thread sends only what it has redacted.
import type { Json } from '../../core/util/json.js';
import type { Services } from '../../core/plugin/plugin.js';
import type { Checkpoint, Continuity } from '../../core/plugin/receiver.js';
import type { Portion } from '../feed.js';

/** A built-in component. */
export interface Named {
  id: string;
  type: string;
  options: unknown;
}

/** How to make an adapter and its redactors again. */
export interface Recipe extends Pick<Services, 'host' | 'paths'> {
  adapter: Named;
  redactors: Named[];
  digest: string;
}

export interface Task {
  file: string;
  format: string;
  recipe: Recipe;
  checkpoint: Checkpoint | undefined;
  /** The adapter's state at the checkpoint, if it can go on from there. */
  saved: { value: unknown } | undefined;
}

export interface Assignment {
  tasks: Task[];
  /** The first task that no thread has taken. Like `room`, it is one number in shared memory. */
  next: Int32Array;
  /** Falls by the `weightOf` each portion until the scan takes it. The thread waits while there is none. */
  room: Int32Array;
}

export const weightOf = ({ events }: Portion): number => events.length + 1;

/** What has happened in a task since its last report. */
export interface Report {
  task: number;
  bytes: number;
  rejections: [line: number, reason: string][];
  opened?: Continuity;
  advance?: { portion: Portion; cursor: Json | undefined };
  /** Only in the last report. */
  end?: { fault: string | undefined };
}
