// A reading thread. It takes one file after another, and does all to it that needs no store.
import { parentPort, workerData } from 'node:worker_threads';
import type { Format } from '../../core/plugin/adapter.js';
import { Adaptation } from '../../core/privacy/record-processor.js';
import { packEvents } from '../../core/store/write/packing.js';
import { type LineIntake, faultOf, readJsonLines } from '../../core/files/json-lines.js';
import { type Assignment, type Recipe, type Report, type Task, weightOf } from './protocol.js';
import { type Made, makeFrom } from '../ingest/workers/worker-config.js';

const { tasks, next, room } = workerData as Assignment;

function waitForRoom(): void {
  for (let left; (left = Atomics.load(room, 0)) < 0; ) Atomics.wait(room, 0, left);
}

async function read(number: number, task: Task, { adapter, redaction, hashPrompt }: Made): Promise<void> {
  const format = adapter.formats.find(({ name }) => name === task.format) as Format<unknown>;
  let report: Report = { task: number, bytes: 0, rejections: [] };
  const send = (more: Partial<Report>): void => {
    parentPort?.postMessage({ ...report, ...more });
    report = { task: number, bytes: 0, rejections: [] };
  };
  const intake: LineIntake = {
    checkpoint: () => task.checkpoint,
    open(_, uri, continuity) {
      report.opened = continuity;
      const saved = continuity === 'resume' ? task.saved : undefined;
      const adaptation = new Adaptation(format, saved ? saved.value : format.begin(uri), redaction, hashPrompt);
      return {
        resumed: saved !== undefined,
        push: (record, arrival) => adaptation.push(record, arrival),
        skips: (lineStart) => adaptation.skips(lineStart),
        count: (outcome) => adaptation.count(outcome),
        async advance(cursor) {
          const adapted = adaptation.take();
          const portion = { ...adapted, ...adaptation.standing(), events: packEvents(adapted.events, format.mirrors) };
          Atomics.sub(room, 0, weightOf(portion));
          send({ advance: { portion, cursor } });
          waitForRoom();
        },
      };
    },
  };
  try {
    await readJsonLines(task.file, format, intake, {
      onBytes: (bytes) => void (report.bytes += bytes),
      onRejected: (line, reason) => void report.rejections.push([line, reason]),
    });
    send({ end: { fault: undefined } });
  } catch (error) {
    send({ end: { fault: faultOf(error, format) } });
  }
}

const made = new Map<Recipe, Made>();
for (let number; (number = Atomics.add(next, 0, 1)) < tasks.length; ) {
  const task = tasks[number] as Task;
  if (!made.has(task.recipe)) made.set(task.recipe, await makeFrom(task.recipe));
  await read(number, task, made.get(task.recipe) as Made);
}
