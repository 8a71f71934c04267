import fs from 'node:fs';
import { embedded } from '../../../core/util/json.js';
import type { Intake } from '../../../core/plugin/receiver.js';
import { HookBatch } from './batch.js';
import { countLoss } from './dropped-events.js';
import { hookFormat } from './message.js';
import { claimQueue, queuedLines } from './queue.js';

const BATCH_ENTRIES = 4096;

/** Stores what is queued. A file goes only once its events are durable, and the store ignores a second copy. */
export async function replayQueue(state: string, intake: Intake): Promise<void> {
  for (const file of claimQueue(state)) {
    let batch = new HookBatch(intake);
    let corrupt = 0;
    let unclaimed = 0;
    for (const [at, line] of queuedLines(file).entries()) {
      if (at % BATCH_ENTRIES === BATCH_ENTRIES - 1) {
        await batch.commit();
        batch = new HookBatch(intake);
      }
      const entry = embedded(line);
      const format = hookFormat(intake.adapters, entry.format);
      if (!Array.isArray(entry.events)) corrupt++;
      else if (!format) unclaimed++;
      else if (entry.rejected) await batch.add(format, (feed) => feed.count('rejected'));
      else if (!(await batch.add(format, (feed) => feed.restore(entry)))) corrupt++;
    }
    await batch.commit();
    fs.rmSync(file, { force: true });
    countLoss(state, 'corrupt', corrupt);
    countLoss(state, 'no_adapter', unclaimed);
  }
}
