// Stores what is queued. A file goes only once its events are durable, and the store ignores a second copy.
import fs from 'node:fs';
import { embedded } from '../../../core/util/json.js';
import type { Intake } from '../../../core/plugin/receiver.js';
import { type Submission, submit } from '../../../core/plugin/submit.js';
import { countLoss } from './dropped-events.js';
import { HOOK_SOURCE, hookFormat } from './message.js';
import { claimQueue, queuedLines } from './queue.js';

const BATCH_ENTRIES = 4096;

export async function replayQueue(state: string, intake: Intake): Promise<void> {
  for (const file of claimQueue(state)) {
    const submissions: Submission[] = [];
    let corrupt = 0;
    let unclaimed = 0;
    for (const line of queuedLines(file)) {
      const entry = embedded(line);
      const format = hookFormat(intake.adapters, entry.format);
      if (!Array.isArray(entry.events)) corrupt++;
      else if (!format) unclaimed++;
      else if (entry.rejected) submissions.push({ format, push: (feed) => feed.count('rejected') });
      else submissions.push({ format, push: (feed) => (corrupt += feed.restore(entry) === undefined ? 0 : 1) });
      if (submissions.length === BATCH_ENTRIES) await submit(intake, HOOK_SOURCE, submissions.splice(0));
    }
    await submit(intake, HOOK_SOURCE, submissions);
    fs.rmSync(file, { force: true });
    countLoss(state, 'corrupt', corrupt);
    countLoss(state, 'no_adapter', unclaimed);
  }
}
