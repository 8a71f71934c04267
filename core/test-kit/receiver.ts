import fs from 'node:fs';
import type { Adapter } from '../plugin/adapter.js';
import type { Plugin, Services } from '../plugin/plugin.js';
import type { Intake, Receiver } from '../plugin/receiver.js';
import { MemoryStore } from './memory-store.js';
import { Trial, type TrialOptions, inTime, must, rejects } from './assertions.js';

interface ReceiverOptions extends TrialOptions {
  /** The adapters of its pipeline, with their default options. */
  adapters: readonly Plugin<'adapter'>[];
  /** Writes what it is to find. It is called for each attempt, with the home folder empty. */
  prepare?(this: void, services: Services): unknown;
  /** For a receiver that listens: sends it the same records each time, and tells whether it acknowledged them. */
  send?(this: void, receiver: Receiver, intake: Intake, services: Services): Promise<boolean>;
}

const MOST_WRITES = 16;

/** The lives of one receiver. Each starts it anew, has it scan and sends to it, as the service would. */
class Lives {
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
  async live(store: MemoryStore, { send = true, faulty = false, aborted = false } = {}): Promise<boolean> {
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
      await inTime<unknown>(faulty ? rejects(work) : work(), 'receiving');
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
    const lives = new Lives(trial, options);
    const sound = new MemoryStore();
    const mustHaveAll = (store: MemoryStore, when: string): void => {
      const lost = [...sound.kept].filter((id) => !store.kept.has(id)).length;
      must(lost === 0, `${lost} of ${sound.kept.size} events were lost ${when}`);
    };

    await trial.that('stores its samples', async () => {
      await lives.reset();
      must((await lives.live(sound)) || !options.send, 'it did not acknowledge them');
      must(sound.kept.size > 0, 'nothing was committed');
    });
    await trial.that('checkpoints and acknowledges only what is durable', async () => {
      for (let at = 0; at < sound.writes; at += Math.ceil(sound.writes / MOST_WRITES)) {
        for (const eager of [false, true]) {
          const store = new MemoryStore({ at, eager });
          await lives.reset();
          const acknowledged = await lives.live(store, { faulty: true });
          store.restart();
          await lives.live(store, { send: !acknowledged });
          mustHaveAll(store, `when write ${at + 1} failed`);
        }
      }
    });
    await trial.that('goes on after an aborted scan', async () => {
      const store = new MemoryStore();
      await lives.reset();
      await lives.live(store, { send: false, faulty: true, aborted: true });
      await lives.live(store);
      mustHaveAll(store, 'after it');
      await lives.live(store);
      must(store.kept.size === sound.kept.size, 'a second reading gave new ids');
    });
    await trial.that('stops twice safely', async () => {
      await lives.reset();
      const receiver = await trial.create();
      await receiver.start?.(new MemoryStore().intake([]));
      await inTime(receiver.stop?.(), 'stop()');
      await inTime(receiver.stop?.(), 'a second stop()');
      // The service also stops a receiver that it could not start.
      await inTime((await trial.create()).stop?.(), 'stop()');
    });
  });
