// Keeps the copy of the store that remote SQL reads.
import fs from 'node:fs';
import path from 'node:path';
import { SerialQueue } from '../../../core/util/serial-queue.js';
import { messageOf } from '../../../core/util/errors.js';
import { type CopyRequest, snapshotFolder, takeSnapshot } from '../../../core/store/team/snapshot.js';
import type { Store } from '../../../core/store/store.js';
import { inChild } from './child.js';

/** A copy that takes longer is not made anew for each change. */
const QUICK_MS = 5000;
/** A slow copy is kept for this many times as long as it took to make. */
const REUSE = 10;
const IDLE_MS = 600_000;

interface Snapshot {
  file: string;
  /** Of the store's files, just before the copy. */
  stamp: string;
  good_until: number;
  users: number;
}

function stampOf(store: string): string {
  const stats = [store, `${store}.wal`].map((file) => fs.statSync(file, { throwIfNoEntry: false }));
  return stats.map((each) => `${each?.ino} ${each?.size} ${each?.mtimeMs}`).join();
}

/** Keeps one recent copy of the store while queries come, and older ones only while they are read. */
export class Snapshots {
  readonly #store: Store;
  readonly #signal: AbortSignal;
  readonly #turns = new SerialQueue();
  #current: Snapshot | undefined;
  #idle: NodeJS.Timeout | undefined;

  constructor(store: Store, signal: AbortSignal) {
    this.#store = store;
    this.#signal = signal;
    // A service that was killed leaves its copies behind.
    fs.rmSync(snapshotFolder(store.file), { recursive: true, force: true });
  }

  async use<Result>(work: (file: string) => Promise<Result>): Promise<Result> {
    const snapshot = await this.#turns.run(async () => {
      if (!this.#isGood()) {
        this.#retire();
        this.#current = await this.#take();
      }
      const current = this.#current as Snapshot;
      current.users++;
      return current;
    });
    clearTimeout(this.#idle);
    this.#idle = setTimeout(() => void this.discard(), IDLE_MS).unref();
    try {
      return await work(snapshot.file);
    } finally {
      snapshot.users--;
      if (snapshot !== this.#current) this.#remove(snapshot);
    }
  }

  discard(): Promise<void> {
    return this.#turns.run(async () => this.#retire());
  }

  #isGood(): boolean {
    const current = this.#current;
    if (!current || !fs.existsSync(current.file)) return false;
    return current.stamp === stampOf(this.#store.file) || performance.now() < current.good_until;
  }

  async #take(): Promise<Snapshot> {
    const began = performance.now();
    const parent = snapshotFolder(this.#store.file);
    fs.mkdirSync(parent, { recursive: true, mode: 0o700 });
    // The copy keeps its name, which is also that of its catalog in SQL.
    const file = path.join(fs.mkdtempSync(parent + path.sep), path.basename(this.#store.file));
    const snapshot = { file, stamp: stampOf(this.#store.file), good_until: 0, users: 0 };
    const copy = async (order: CopyRequest): Promise<void> => {
      if (!(await inChild({ copy: order }, this.#signal))) throw new Error('its process was ended');
    };
    try {
      await takeSnapshot(this.#store, file, copy);
    } catch (error) {
      this.#remove(snapshot);
      throw new Error(`the store could not be copied for SQL: ${messageOf(error)}`, { cause: error });
    }
    const took = performance.now() - began;
    return { ...snapshot, good_until: took < QUICK_MS ? 0 : performance.now() + REUSE * took };
  }

  #retire(): void {
    if (this.#current) this.#remove(this.#current);
    this.#current = undefined;
  }

  #remove({ file, users }: Snapshot): void {
    if (users === 0) fs.rmSync(path.dirname(file), { recursive: true, force: true });
  }
}
