// One day of the lake. Files never change once they are visible, and a server merges only its own, so none needs a lock.
import { randomBytes } from 'node:crypto';
import fs from 'node:fs/promises';
import path from 'node:path';
import { codeOf } from '../../../core/util/errors.js';
import type { Transaction } from '../../../core/store/db/connection.js';

const DAY_FOLDER = /^day=(\d{4}-\d\d-\d\d)$/;
/** Readers pass over a name that starts with a dot. */
const LAKE_FILE = /^(\.?)([\da-f]{8})-(batch|merged)-[\da-f]{16}\.(?:parquet|tmp)$/;
const MOST_BATCHES = 64;

const literal = (text: string): string => `'${text.replaceAll("'", "''")}'`;
const withoutWildcards = (file: string): string => file.replace(/[*?[]/g, '[$&]');

async function flush(file: string, flags: string): Promise<void> {
  const handle = await fs.open(file, flags);
  await handle.sync().finally(() => handle.close());
}

/** Another server may have expired it. */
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
        `copy (${query}) to ${literal(hidden)} (format parquet, compression zstd, row_group_size 2048)`,
      );
      await flush(hidden, 'r+');
      await fs.rename(hidden, path.join(this.#folder, `${name}.parquet`));
    } finally {
      await fs.rm(hidden, { force: true });
    }
    // Windows and some network file systems cannot flush a folder.
    await flush(this.#folder, 'r').catch(() => undefined);
  }

  /** For a day that is still being written. */
  async mergeBatches(): Promise<void> {
    const batches = (await this.#files()).filter(({ own, hidden, kind }) => own && !hidden && kind === 'batch');
    if (batches.length >= MOST_BATCHES) await this.#merge(batches.map(({ file }) => file));
  }

  /** For a day that is over. It also clears away what a crash left half written. */
  async close(): Promise<void> {
    const own = (await this.#files()).filter((each) => each.own);
    for (const { file } of own.filter(({ hidden }) => hidden)) await fs.rm(file, { force: true });
    const visible = own.filter(({ hidden }) => !hidden).map(({ file }) => file);
    if (visible.length > 1) await this.#merge(visible);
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
    const list = files.map((file) => literal(withoutWildcards(file))).join(', ');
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
