// What passes between a scan and its workers. No raw record does: a worker sends only what it has redacted.
import type { Json } from '../../../core/util/json.js';
import type { Services } from '../../../core/plugin/plugin.js';
import type { Continuity } from '../../../core/plugin/receiver.js';
import type { ReadProgress, Redacted } from '../../../core/privacy/record-processor.js';
import type { Packed } from '../../../core/store/write/packing.js';
import type { ResumePoint } from '../resume-point.js';

/** A built-in component. */
export interface Named {
  id: string;
  type: string;
  options: unknown;
}

/** How to make an adapter and its redactors again. */
export interface WorkerConfig extends Pick<Services, 'host' | 'paths'> {
  adapter: Named;
  redactors: Named[];
  digest: string;
}

export interface Task {
  file: string;
  format: string;
  /** The id of the adapter in one of the worker's `configs`. */
  adapter: string;
  resumePoint: ResumePoint;
}

/** Every worker is sent all the tasks, a few at a time, and null when there are no more. */
export type MoreTasks = Task[] | null;

/** What a worker starts with. */
export interface Assignment {
  /** Sent once and not with each task, since each holds the whole environment. */
  configs: readonly WorkerConfig[];
  /** The first task that no worker has taken. Like `room`, it is one number in shared memory. */
  next: Int32Array;
  /** Falls by the `weightOf` each batch until the scan takes it. The worker waits while there is none. */
  room: Int32Array;
}

/** The arguments of one `Sink.write`. */
export interface WorkerBatch {
  redacted: Omit<Redacted, 'events'> & { events: Packed };
  progress: ReadProgress;
  cursor: Json | undefined;
}

export const weightOf = ({ redacted }: WorkerBatch): number => redacted.events.length + 1;

/** What has happened in a task since its last report. */
export interface Report {
  task: number;
  bytes: number;
  rejections: [line: number, reason: string][];
  opened?: { continuity: Continuity; resumed: boolean };
  batch?: WorkerBatch;
  /** Only in the last report. */
  end?: { error: string | undefined };
}
