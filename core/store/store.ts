import fs from 'node:fs';
import { availableParallelism } from 'node:os';
import path from 'node:path';
import { type DuckDBConnection, DuckDBInstance } from '@duckdb/node-api';
import { UserError, causeOf, diskFault, messageOf } from '../util/errors.js';
import { Queue } from '../util/serial-queue.js';
import { type Reader, type Transaction, sqlOver } from './db/connection.js';
import { allowCopySql, copyFile, removeCopy, scratchFolder, syncFolder, writeCopy } from './maintenance/compact.js';
import { type Release, isLockConflict, tryLock } from './lock.js';
import { migrate, refuseNewer } from './migrate.js';
import { PreparingConnection } from './db/prepared.js';
import { Readers } from './db/active-reads.js';
import { snapshotFolder } from './team/snapshot.js';

const SETTINGS = {
  storage_compatibility_version: 'v1.4.0',
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  // One core is left to the thread that reads and reconstructs.
  threads: String(Math.max(1, Math.min(4, availableParallelism() - 1))),
  memory_limit: '256MB',
};

/** Users' SQL shares this instance, and both of the last two settings hold for all of it. */
const LOCK_DOWN = `set global TimeZone = 'UTC'; set allowed_configs = ['checkpoint_threshold'];
  set enable_external_access = false; set lock_configuration = true`;

export const storeFile = (stateFolder: string): string => path.join(stateFolder, 'data', 'panorama.duckdb');

/** The database and its one writer. What is written and read lives in the modules beside this one. */
export class Store {
  readonly file: string;
  #instance: DuckDBInstance;
  #writer: PreparingConnection;
  readonly #release: Release;
  readonly #readers = new Readers();
  readonly #copying = new Queue();
  readonly #writing = new Queue();
  #closing: Promise<void> | undefined;
  /** After a checkpoint has failed, as on a full disk, DuckDB refuses everything until it is opened again. */
  #invalid = false;

  private constructor(file: string, instance: DuckDBInstance, writer: PreparingConnection, release: Release) {
    this.file = file;
    this.#instance = instance;
    this.#writer = writer;
    this.#release = release;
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
      // Opening for writing would fold a log that a newer release left behind into the file.
      if (fs.existsSync(`${file}.wal`)) await peek(file, (db) => refuseNewer(db, file));
      fs.rmSync(scratchFolder(file), { recursive: true, force: true });
      store = new Store(file, ...(await connect(file)), release);
      await store.write((db) => migrate(db, file));
      return store;
    } catch (error) {
      if (store) await store.close();
      else release?.();
      throw explainOpenFailure(error, file);
    }
  }

  /** Runs `work` in one transaction, after all earlier writes. It is durable when this resolves. */
  write<Result>(work: (db: Transaction) => Promise<Result>): Promise<Result> {
    return this.#inTurn(() => transact(this.#writer, 'begin', work));
  }

  /** Runs `work` on a snapshot, beside the writer. */
  async read<Result>(work: (db: Reader, connection: DuckDBConnection) => Promise<Result>): Promise<Result> {
    if (this.#invalid) await this.#inTurn(() => Promise.resolve());
    return this.#readers.admit((onConnect) =>
      readFrom(this.#instance, (db, connection) => {
        onConnect(connection);
        return work(db, connection);
      }),
    );
  }

  /** Gives `use` a file with one moment of the store and no deleted row. Reads and writes go on meanwhile. */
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
    return source.#holdingCopy(() => this.#inTurn(replace));
  }

  /** Gives DuckDB's memory back to the system, which only closing it does. No snapshot may be under way. */
  dropCaches(): Promise<void> {
    const reopen = async (): Promise<void> => {
      await this.#writer.run('force checkpoint');
      // If it cannot be opened now, the next use tries again.
      this.#invalid = true;
      await this.#reopen();
    };
    return this.#holdingCopy(() => this.#inTurn(() => this.#readers.pause(reopen)));
  }

  close(): Promise<void> {
    this.#closing ??= this.#writing.run(async () => {
      this.#writer.close();
      this.#instance.closeSync();
      this.#release();
    });
    return this.#closing;
  }

  #inTurn<Result>(task: () => Promise<Result>): Promise<Result> {
    const mayReopen = !this.#closing;
    return this.#writing.run(async () => {
      try {
        if (this.#invalid && mayReopen) await this.#readers.pause(() => this.#reopen());
        return await task();
      } catch (error) {
        this.#invalid ||= messageOf(error).startsWith('FATAL Error');
        throw diskFault(error) ?? error;
      }
    });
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
      syncFolder(path.dirname(this.file));
      fs.rmSync(snapshotFolder(this.file), { recursive: true, force: true });
    } finally {
      [this.#instance, this.#writer] = await connect(this.file);
    }
  }
}

async function connect(file: string): Promise<[DuckDBInstance, PreparingConnection]> {
  const instance = await DuckDBInstance.create(file, SETTINGS);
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

/** Looks into a database's file without changing it. */
export async function peek<Result>(file: string, look: (db: Reader) => Promise<Result>): Promise<Result> {
  const instance = await DuckDBInstance.create(file, { ...SETTINGS, access_mode: 'READ_ONLY' });
  try {
    return await readFrom(instance, look);
  } finally {
    instance.closeSync();
  }
}

/** Opens a snapshot for reading, for as long as this process lasts. It never spills to the disk. */
export async function openCopy(file: string, megabytes: number): Promise<Pick<Store, 'read'>> {
  const limits = { access_mode: 'READ_ONLY', memory_limit: `${megabytes}MB`, temp_directory: '' };
  const instance = await DuckDBInstance.create(file, { ...SETTINGS, ...limits });
  await (await instance.connect()).run(LOCK_DOWN);
  return { read: (work) => readFrom(instance, work) };
}

function explainOpenFailure(error: unknown, file: string): UserError {
  if (error instanceof UserError) return error;
  if (isLockConflict(error)) {
    return new UserError(`Another program has ${file} open.`, 'Close it there, or query the store with `sri sql`.');
  }
  if (/newer version|can only read version/i.test(messageOf(error))) {
    return new UserError(`${file} was written by a newer release of sri. It is unchanged.`, 'Upgrade sri.');
  }
  return new UserError(
    `Cannot open the store ${file}: ${causeOf(error)}`,
    'Check that folder and its free space, or set SRI_HOME to another folder.',
  );
}
