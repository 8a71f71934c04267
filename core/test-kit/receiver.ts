// The contract test for receivers.
import fs from 'node:fs';
import type { Adapter } from '../plugin/adapter.js';
import type { Plugin, Services } from '../plugin/plugin.js';
import type { Intake, Receiver } from '../plugin/receiver.js';
import { MemoryStore } from './memory-store.js';
import { Trial, type TrialOptions, inTime, must, rejects } from './assertions.js';

interface ReceiverOptions extends TrialOptions {
  /** The adapters of its pipeline, with their default options. */
  adapters: readonly Plugin<'adapter'>[];
  /** Writes the files that the receiver should find. Called for each attempt, with the home folder empty. */
  prepare?(this: void, services: Services): unknown;
  /** For a receiver that listens: sends it the same records each time, and tells whether it acknowledged them. */
  send?(this: void, receiver: Receiver, intake: Intake, services: Services): Promise<boolean>;
}

const MOST_WRITES = 16;

/** Runs a receiver as the service would: each run starts a new instance, has it scan, and sends to it. */
class ReceiverRunner {
  readonly #trial: Trial<'receiver'>;
  readonly #options: ReceiverOptions;

  constructor(trial: Trial<'receiver'>, options: ReceiverOptions) {
    this.#trial = trial;
    this.#options = options;
  }

  async reset(): Promise<void> {
    const { home, services } = this.#trial;
    fs.rmSync(home, { recursive: true, force: true });
    fs.mkdirSync(services.paths.state, { recursive: true, mode: 0o700 });
    await this.#options.prepare?.(services);
  }

  /** Resolves to whether what was sent was acknowledged. */
  async run(store: MemoryStore, { send = true, mayFail = false, aborted = false } = {}): Promise<boolean> {
    const { services } = this.#trial;
    const adapters: Adapter[] = [];
    for (const each of this.#options.adapters)
      adapters.push(await each.create(await each.config.parseAsync({}), services));
    const intake = store.intake(adapters);
    const receiver = await this.#trial.create();
    const ignore = (): void => undefined;
    const signal = aborted ? AbortSignal.abort() : new AbortController().signal;
    let acknowledged = false;
    const work = async (): Promise<void> => {
      await receiver.start?.(intake);
      await receiver.scan?.(intake, { searched: ignore, progress: ignore, skipped: ignore, rejected: ignore, signal });
      await store.commit();
      if (send) acknowledged = (await this.#options.send?.(receiver, intake, services)) ?? false;
    };
    try {
      await inTime<unknown>(mayFail ? rejects(work) : work(), 'receiving');
    } finally {
      await inTime(receiver.stop?.(), 'stop()');
    }
    return acknowledged;
  }
}

/**
 * Checks that a receiver loses nothing, whichever write to the store fails, and that it is safe to stop twice.
 *
 * @example
 * await checkReceiver(inbox, {
 *   adapters: [acme],
 *   prepare: ({ host }) => fs.cpSync('samples', `${host.home}/inbox`, { recursive: true }),
 * });
 */
export const checkReceiver = (plugin: Plugin<'receiver'>, options: ReceiverOptions): Promise<void> =>
  Trial.run(plugin, options, async (trial) => {
    const runner = new ReceiverRunner(trial, options);
    const healthy = new MemoryStore();
    const mustHaveAll = (store: MemoryStore, when: string): void => {
      const lost = [...healthy.kept].filter((id) => !store.kept.has(id)).length;
      must(lost === 0, `${lost} of ${healthy.kept.size} events were lost ${when}`);
    };

    await trial.that('stores its samples', async () => {
      await runner.reset();
      must((await runner.run(healthy)) || !options.send, 'it did not acknowledge them');
      must(healthy.kept.size > 0, 'nothing was committed');
    });
    await trial.that('checkpoints and acknowledges only what is durable', async () => {
      for (let at = 0; at < healthy.writes; at += Math.ceil(healthy.writes / MOST_WRITES)) {
        for (const eager of [false, true]) {
          const store = new MemoryStore({ at, eager });
          await runner.reset();
          const acknowledged = await runner.run(store, { mayFail: true });
          store.restart();
          await runner.run(store, { send: !acknowledged });
          mustHaveAll(store, `when write ${at + 1} failed`);
        }
      }
    });
    await trial.that('goes on after an aborted scan', async () => {
      const store = new MemoryStore();
      await runner.reset();
      await runner.run(store, { send: false, mayFail: true, aborted: true });
      await runner.run(store);
      mustHaveAll(store, 'after it');
      await runner.run(store);
      must(store.kept.size === healthy.kept.size, 'a second reading gave new ids');
    });
    await trial.that('stops twice safely', async () => {
      await runner.reset();
      const receiver = await trial.create();
      await receiver.start?.(new MemoryStore().intake([]));
      await inTime(receiver.stop?.(), 'stop()');
      await inTime(receiver.stop?.(), 'a second stop()');
      // The service also stops a receiver that it could not start.
      await inTime((await trial.create()).stop?.(), 'stop()');
    });
  });
