// The receiver of hook events, live and from the queue.
import { z } from 'zod';
import { UserError, messageOf } from '../../../core/util/errors.js';
import { SerialQueue } from '../../../core/util/serial-queue.js';
import { type Services, definePlugin } from '../../../core/plugin/plugin.js';
import type { Intake, Receiver } from '../../../core/plugin/receiver.js';
import { socketPath } from '../../../core/util/sockets.js';
import { type Submission, submit } from '../../../core/plugin/submit.js';
import { countLoss } from './dropped-events.js';
import { HOOK_SOURCE, type Message, hookFormat, payloadsOf } from './message.js';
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
  const payloads = messages.flatMap((message) =>
    payloadsOf(message).map((payload) => ({ ...payload, format: hookFormat(intake.adapters, message.format) })),
  );
  // Each payload is read alone, so that it gives the same events live and from the queue.
  const known = payloads.flatMap(({ format, record, arrival }): Submission[] =>
    format ? [{ format, push: (feed) => feed.push(record, arrival) }] : [],
  );
  await submit(intake, HOOK_SOURCE, known);
  countLoss(state, 'no_adapter', payloads.length - known.length);
}

function receiver({ paths: { state }, log }: Services): Receiver {
  let listener: Listener | undefined;
  const inTurn = new SerialQueue();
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
