// Opens the DuckDB database, and runs its reads and its one writer. The queries are in read/ and write/.
import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { UserError, messageOf } from '../util/errors.js';
import { SerialQueue } from '../util/serial-queue.js';
import { type Reader, type Transaction, sqlOver } from './db/connection.js';
import { allowCopySql, copyFile, removeCopy, scratchFolder, syncFolder, writeCopy } from './maintenance/compact.js';
import { explainOpenFailure, isUnfinished, storeError } from './db/damage.js';
import { databasePath, storeFile } from './db/file-path.js';
import { type Release, tryLock } from './db/lock.js';
import { migrate, refuseNewer } from './migrate.js';
import { PreparingConnection } from './db/prepared.js';
import { ActiveReads } from './db/active-reads.js';
import { snapshotFolder } from './team/snapshot.js';
import { upgradeRuns } from './write/upgrade-runs.js';

const SETTINGS = {
  storage_compatibility_version: 'v1.4.0',
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  // One core is left to the thread that reads and reconstructs.
  threads: String(Math.max(1, Math.min(4, availableParallelism() - 1))),
  memory_limit: '256MB',
};

/** Users' SQL shares this instance, so external access is turned off and the configuration is locked for all of it. */
const LOCK_DOWN = `set global TimeZone = 'UTC'; set allowed_configs = ['checkpoint_threshold'];
  set enable_external_access = false; set lock_configuration = true`;

export class Store {
  readonly file: string;
  #instance: DuckDBInstance;
  #writer: PreparingConnection;
  readonly #release: Release;
  readonly #readers = new ActiveReads();
  readonly #copying = new SerialQueue();
  readonly #writing = new SerialQueue();
  #closing: Promise<void> | undefined;
  /** After a checkpoint has failed, as on a full disk, DuckDB refuses everything until it is opened again. */
  #invalid = false;
  #inode: bigint | undefined;

  private constructor(file: string, instance: DuckDBInstance, writer: PreparingConnection, release: Release) {
    this.file = file;
    this.#instance = instance;
    this.#writer = writer;
    this.#release = release;
    this.#inode = inodeOf(file);
  }

  /** Whether the open file was deleted, moved or replaced. Writes to it would succeed, and nobody could read them. */
  get isGone(): boolean {
    return inodeOf(this.file) !== this.#inode;
  }

  /** Opens the store, making or migrating it if need be. Undefined means that another sri process owns it now. */
  static async tryOpen(stateFolder: string): Promise<Store | undefined> {
    const file = storeFile(stateFolder);
    let release: Release | undefined;
    let store: Store | undefined;
    try {
      fs.mkdirSync(path.dirname(file), { recursive: true, mode: 0o700 });
      release = await tryLock(path.dirname(file));
      if (!release) return undefined;
      if (isUnfinished(file)) fs.rmSync(file);
      // Opening for writing would fold a log that a newer release left behind into the file.
      if (fs.existsSync(`${file}.wal`)) await peek(file, (db) => refuseNewer(db, file));
      fs.rmSync(scratchFolder(file), { recursive: true, force: true });
      store = new Store(file, ...(await connect(file)), release);
      await store.write((db) => migrate(db, file));
      // One transaction for each batch bounds the memory that a large store needs.
      for (let more = true; more; ) more = await store.write(upgradeRuns);
      return store;
    } catch (error) {
      if (store) await store.close();
      else release?.();
      throw explainOpenFailure(error, file);
    }
  }

  /** Runs `work` in one transaction, after all earlier writes. The write is durable when this resolves. */
  write<Result>(work: (db: Transaction) => Promise<Result>): Promise<Result> {
    return this.#enqueue(() => transact(this.#writer, 'begin', work));
  }

  /** Runs `work` on a snapshot, beside the writer. */
  async read<Result>(work: (db: Reader, connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    if (this.#invalid) await this.#enqueue(() => Promise.resolve());
    try {
      return await this.#readers.admit((onConnect) =>
        readFrom(this.#instance, (db, connection) => {
          onConnect(connection);
          return work(db, connection);
        }),
      );
    } catch (error) {
      throw storeError(error, this.file) ?? error;
    }
  }

  /** Gives `use` a consistent copy of the store without deleted rows. Reads and writes go on meanwhile. */
  withCopy<Result>(use: (file: string) => Promise<Result>): Promise<Result> {
    return this.#holdingCopy(async () => {
      await writeCopy(this.#instance, this.file);
      return use(copyFile(this.file));
    });
  }

  /**
   * Swaps the file for a fresh copy of `source`, which may be this store. Writes wait from `first` until the end.
   * A kill at any point leaves either file whole.
   */
  replaceWith(source: Store, first?: (db: Transaction) => Promise<void>): Promise<void> {
    const replace = async (): Promise<void> => {
      if (first) await transact(this.#writer, 'begin', first);
      await writeCopy(source.#instance, source.file);
      await this.#readers.pause(() => this.#swap(copyFile(source.file)));
    };
    return source.#holdingCopy(() => this.#enqueue(replace));
  }

  close(): Promise<void> {
    this.#closing ??= this.#writing.run(async () => {
      this.#writer.close();
      this.#instance.closeSync();
      this.#release();
    });
    return this.#closing;
  }

  #enqueue<Result>(task: () => Promise<Result>): Promise<Result> {
    const mayReopen = !this.#closing;
    return this.#writing.run(async () => {
      try {
        this.#assertInPlace();
        if (this.#invalid && mayReopen) await this.#readers.pause(() => this.#reopen());
        const result = await task();
        this.#assertInPlace();
        return result;
      } catch (error) {
        this.#invalid ||= messageOf(error).startsWith('FATAL Error');
        throw storeError(error, this.file) ?? error;
      }
    });
  }

  #assertInPlace(): void {
    if (this.isGone) throw new UserError(`The store ${this.file} was deleted or replaced while sri had it open.`);
  }

  async #reopen(): Promise<void> {
    this.#writer.close();
    this.#instance.closeSync();
    [this.#instance, this.#writer] = await connect(this.file);
    this.#invalid = false;
  }

  #holdingCopy<Result>(task: () => Promise<Result>): Promise<Result> {
    return this.#copying.run(() => task().finally(() => removeCopy(this.file)));
  }

  async #swap(fresh: string): Promise<void> {
    // The old file's log must be empty, or it would be played into the new one.
    await this.#writer.run('force checkpoint');
    this.#writer.close();
    this.#instance.closeSync();
    try {
      fs.rmSync(`${this.file}.wal`, { force: true });
      fs.renameSync(fresh, this.file);
      this.#inode = inodeOf(this.file);
      syncFolder(path.dirname(this.file));
      fs.rmSync(snapshotFolder(this.file), { recursive: true, force: true });
    } finally {
      [this.#instance, this.#writer] = await connect(this.file);
    }
  }
}

function inodeOf(file: string): bigint | undefined {
  return fs.existsSync(file) ? fs.statSync(file, { bigint: true, throwIfNoEntry: false })?.ino : undefined;
}

async function connect(file: string): Promise<[DuckDBInstance, PreparingConnection]> {
  const instance = await DuckDBInstance.create(databasePath(file), SETTINGS);
  const writer = new PreparingConnection(await instance.connect());
  await writer.run(`${allowCopySql(file)}; ${LOCK_DOWN}`);
  return [instance, writer];
}

async function transact<Result>(
  db: Transaction,
  begin: string,
  work: (db: Transaction) => Promise<Result>,
): Promise<Result> {
  await db.run(begin);
  try {
    const result = await work(db);
    await db.run('commit');
    return result;
  } catch (error) {
    // A failed commit has rolled back already.
    await db.run('rollback').catch(() => undefined);
    throw error;
  }
}

async function readFrom<Result>(
  instance: DuckDBInstance,
  work: (db: Reader, connection: DuckDBConnection) => Promise<Result>,
): Promise<Result> {
  const connection = await instance.connect();
  try {
    return await transact(sqlOver(connection), 'begin transaction read only', (db) => work(db, connection));
  } finally {
    connection.closeSync();
  }
}

/** Reads a database's file without changing it. */
export async function peek<Result>(file: string, look: (db: Reader) => Promise<Result>): Promise<Result> {
  const instance = await DuckDBInstance.create(databasePath(file), { ...SETTINGS, access_mode: 'READ_ONLY' });
  try {
    return await readFrom(instance, look);
  } finally {
    instance.closeSync();
  }
}

/** Opens a snapshot read-only, for as long as this process lasts. Queries never spill to the disk. */
export async function openCopy(file: string, megabytes: number): Promise<Pick<Store, 'read'>> {
  const limits = { access_mode: 'READ_ONLY', memory_limit: `${megabytes}MB`, temp_directory: '' };
  const instance = await DuckDBInstance.create(databasePath(file), { ...SETTINGS, ...limits });
  await (await instance.connect()).run(LOCK_DOWN);
  return { read: (work) => readFrom(instance, work) };
}
