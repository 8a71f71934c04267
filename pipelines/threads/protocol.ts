// What passes between a scan and its reading threads. No raw record does: a thread sends only what it has redacted.
import type { Json } from '../../core/model/json.js';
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
  /** In shared memory, at the places below. */
  counters: Int32Array;
}

/** The first task that no thread has taken. */
export const NEXT_TASK = 0;
/** The `weightOf` all the portions that the scan has yet to take. */
export const UNTAKEN = 1;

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
