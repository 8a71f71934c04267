// Writes and merges one day of the lake. No lock is needed: visible files never change, and a server merges only its own.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '../../../core/util/errors.js';
import type { Transaction } from '../../../core/store/db/connection.js';
import { linkedPath } from '../../../core/store/db/file-path.js';

const DAY_FOLDER = /^day=(\d{4}-\d\d-\d\d)$/;
/** Readers skip a name that starts with a dot. */
const LAKE_FILE = /^(\.?)([\da-f]{8})-(batch|merged)-[\da-f]{16}\.(?:parquet|tmp)$/;
const MAX_BATCHES = 64;

export const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const toRead = (file: string): string => literal(linkedPath(file).replace(/[*?[]/g, '[$&]'));

async function flush(file: string, flags: string): Promise<void> {
  const handle = await fs.open(file, flags);
  await handle.sync().finally(() => handle.close());
}

/** Another server may have deleted the folder. */
const namesIn = (folder: string): Promise<string[]> =>
  fs.readdir(folder).catch((error: unknown) => (codeOf(error) === 'ENOENT' ? [] : Promise.reject(error)));

export const daysIn = async (lake: string): Promise<string[]> =>
  (await namesIn(lake)).flatMap((name) => DAY_FOLDER.exec(name)?.[1] ?? []);

export class DayFolder {
  readonly #folder: string;
  readonly #writer: string;
  readonly #db: Transaction;

  constructor(lake: string, day: string, writer: string, db: Transaction) {
    this.#folder = path.join(lake, `day=${day}`);
    this.#writer = writer;
    this.#db = db;
  }

  /** The file appears whole and durable, or not at all. */
  async publish(query: string, kind: 'batch' | 'merged' = 'batch'): Promise<void> {
    const name = `${this.#writer}-${kind}-${randomBytes(8).toString('hex')}`;
    const hidden = path.join(this.#folder, `.${name}.tmp`);
    await fs.mkdir(this.#folder, { recursive: true });
    try {
      await this.#db.run(
        `copy (${query}) to ${literal(linkedPath(hidden))} (format parquet, compression zstd, row_group_size 2048)`,
      );
      await flush(hidden, 'r+');
      await fs.rename(hidden, path.join(this.#folder, `${name}.parquet`));
    } finally {
      await fs.rm(hidden, { force: true });
    }
    // Windows and some network file systems cannot flush a folder.
    await flush(this.#folder, 'r').catch(() => undefined);
  }

  /** Merges a day that is still being written, once it has many files. */
  async mergeBatches(): Promise<void> {
    const batches = (await this.#files()).filter(({ own, hidden, kind }) => own && !hidden && kind === 'batch');
    if (batches.length >= MAX_BATCHES) await this.#merge(batches.map(({ file }) => file));
  }

  /** Merges a finished day into one file, and deletes what a crash left half written. */
  async close(): Promise<void> {
    const own = (await this.#files()).filter((each) => each.own);
    for (const { file } of own.filter(({ hidden }) => hidden)) await fs.rm(file, { force: true });
    const visible = own.filter(({ hidden }) => !hidden).map(({ file }) => file);
    if (visible.length > 1) await this.#merge(visible);
  }

  /** Replaces each of this server's files that has rows which meet `condition`. Resolves to the ids of those rows. */
  async erase(condition: string, dryRun: boolean): Promise<string[]> {
    const ids: string[][] = [];
    for (const { file, hidden, kind } of (await this.#files()).filter(({ own }) => own)) {
      const rows = `read_parquet(${toRead(file)}, hive_partitioning = false)`;
      const found = hidden ? [] : await this.#db.all<{ id: string }>(`select id from ${rows} where ${condition}`);
      ids.push(found.map(({ id }) => id));
      if (dryRun || (!hidden && found.length === 0)) continue;
      const rest = `from ${rows} where not ${condition}`;
      if (!hidden && (await this.#db.all(`select id ${rest} limit 1`)).length > 0)
        await this.publish(rest, kind === 'merged' ? kind : 'batch');
      await fs.rm(file, { force: true });
    }
    return ids.flat();
  }

  /** Removes the files of every server, and nothing that someone else put here. */
  async expire(): Promise<void> {
    for (const { file } of await this.#files()) await fs.rm(file, { force: true });
    await fs.rmdir(this.#folder).catch(() => undefined);
  }

  async #files(): Promise<{ file: string; own: boolean; hidden: boolean; kind: string }[]> {
    return (await namesIn(this.#folder)).flatMap((name) => {
      const [, dot, writer, kind] = LAKE_FILE.exec(name) ?? [];
      return kind ? { file: path.join(this.#folder, name), own: writer === this.#writer, hidden: !!dot, kind } : [];
    });
  }

  /** Rows keep their revisions, so until the old files are gone a reader takes the copies for one. */
  async #merge(files: readonly string[]): Promise<void> {
    const list = files.map(toRead).join(', ');
    const rows = `read_parquet([${list}], hive_partitioning = false, union_by_name = true, filename = true)`;
    // A table of its own, so that the planner knows which side is small, and streams the rows with their events past it.
    await this.#db.run(`create or replace temp table newest as
      select id, max(revision) as revision, arg_max(filename, revision) as filename from ${rows} group by id, sender`);
    await this.publish(
      `select * exclude (filename) from ${rows} semi join newest using (id, revision, filename)`,
      'merged',
    );
    for (const file of files) await fs.rm(file, { force: true });
  }
}
