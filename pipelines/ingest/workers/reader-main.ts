// The entry point of a worker. It reads one file after another through a feed, and sends the scan what is to be stored.
import { on } from 'node:events';
import { type MessagePort, parentPort, workerData } from 'node:worker_threads';
import type { Format } from '../../../core/plugin/adapter.js';
import { packEvents } from '../../../core/store/write/packing.js';
import { type LineIntake, readErrorOf, readJsonLines } from '../../../core/files/json-lines.js';
import { type Sink, SourceFeed } from '../feed.js';
import { stateToResume } from '../resume-point.js';
import { type Assignment, type MoreTasks, type Report, type Task, type WorkerConfig, weightOf } from './protocol.js';
import { type WorkerComponents, createComponents } from './worker-config.js';

const { configs, next, room } = workerData as Assignment;

function waitForRoom(): void {
  for (let left; (left = Atomics.load(room, 0)) < 0; ) Atomics.wait(room, 0, left);
}

async function read(number: number, task: Task, { adapter, redaction, hashPrompt }: WorkerComponents): Promise<void> {
  const format = adapter.formats.find(({ name }) => name === task.format) as Format<unknown>;
  let report: Report = { task: number, bytes: 0, rejections: [] };
  const send = (more: Partial<Report>): void => {
    parentPort?.postMessage({ ...report, ...more });
    report = { task: number, bytes: 0, rejections: [] };
  };
  const sink: Sink = {
    write(redacted, progress, cursor) {
      const batch = {
        redacted: { ...redacted, events: packEvents(redacted.events, format.mirrors) },
        progress,
        cursor,
      };
      Atomics.sub(room, 0, weightOf(batch));
      send({ batch });
      waitForRoom();
    },
  };
  const intake: LineIntake = {
    checkpoint: () => task.resumePoint.checkpoint,
    open(_, uri, continuity) {
      const saved = stateToResume(task.resumePoint, continuity);
      report.opened = { continuity, resumed: saved !== undefined };
      return new SourceFeed({ format, uri, redaction, hashPrompt, saved }, sink);
    },
  };
  try {
    await readJsonLines(task.file, format, intake, {
      // Only built-in adapters run here.
      linesAtOnce: 64,
      onBytes: (bytes) => void (report.bytes += bytes),
      onRejected: (line, reason) => void report.rejections.push([line, reason]),
    });
    send({ end: { error: undefined } });
  } catch (error) {
    send({ end: { error: readErrorOf(error, format) } });
  }
}

/** Yields each task that this worker is the first to claim, with its number. */
async function* claimedTasks(): AsyncGenerator<[number, Task]> {
  const tasks: Task[] = [];
  for await (const [more] of on(parentPort as MessagePort, 'message') as AsyncIterable<[MoreTasks]>) {
    if (!more) return;
    for (const task of more) tasks.push(task);
    for (let number; (number = Atomics.load(next, 0)) < tasks.length; )
      if (Atomics.compareExchange(next, 0, number, number + 1) === number) yield [number, tasks[number] as Task];
  }
}

const made = new Map<string, WorkerComponents>();
for await (const [number, task] of claimedTasks()) {
  const id = task.adapter;
  if (!made.has(id))
    made.set(id, await createComponents(configs.find(({ adapter }) => adapter.id === id) as WorkerConfig));
  await read(number, task, made.get(id) as WorkerComponents);
}
