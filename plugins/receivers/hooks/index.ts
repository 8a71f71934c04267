import { z } from 'zod';
import { UserError, messageOf } from '../../../core/util/errors.js';
import { Queue } from '../../../core/util/serial-queue.js';
import { type Services, definePlugin } from '../../../core/plugin/plugin.js';
import type { Intake, Receiver } from '../../../core/plugin/receiver.js';
import { socketPath } from '../../../core/util/sockets.js';
import { HookBatch } from './batch.js';
import { countLoss } from './dropped-events.js';
import { type Message, hookFormat, payloadsOf } from './message.js';
import { queueFolder } from './queue.js';
import { replayQueue } from './replay.js';
import { type Listener, listen } from './socket.js';

const config = z.strictObject({
  queue_megabytes: z
    .number()
    .positive()
    .max(400)
    .default(64)
    .describe('The most that may wait on disk while the service is down. Newer events are dropped, and counted.'),
});

export type HooksOptions = z.output<typeof config>;

async function store(messages: readonly Message[], intake: Intake, state: string): Promise<void> {
  const batch = new HookBatch(intake);
  let unclaimed = 0;
  for (const message of messages) {
    const format = hookFormat(intake.adapters, message.format);
    for (const { record, arrival } of payloadsOf(message)) {
      if (format) await batch.add(format, (feed) => feed.push(record, arrival));
      else unclaimed++;
    }
  }
  await batch.commit();
  countLoss(state, 'no_adapter', unclaimed);
}

function receiver({ paths: { state }, log }: Services): Receiver {
  let listener: Listener | undefined;
  const inTurn = new Queue();
  return {
    scan: (intake) => inTurn.run(() => replayQueue(state, intake)),
    watches: () => Promise.resolve([queueFolder(state)]),
    async start(intake) {
      const file = socketPath(state, 'hook');
      listener = await listen(file, (messages) =>
        inTurn
          .run(() => store(messages, intake, state))
          .catch((error: unknown) => {
            log.warn(`events could not be stored, and go to the queue: ${messageOf(error)}`);
            throw error;
          }),
      );
      if (!listener) throw new UserError(`${file} is in use.`, 'Declare only one hooks receiver.');
    },
    async stop() {
      await listener?.close();
      listener = undefined;
    },
  };
}

export const hooksReceiver = definePlugin({
  kind: 'receiver',
  type: 'hooks',
  description: "Takes the agents' hook events, from a private socket and from the queue.",
  config,
  create: (_, services) => receiver(services),
});
