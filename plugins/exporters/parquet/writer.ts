// Appends batches of runs to the lake. Each write has a higher revision, and the views show the highest of each run
// and day, so neither a retry nor a revised run counts twice.
import { DuckDBInstance } from '@duckdb/node-api';
import { causeOf } from '../../../core/util/errors.js';
import { groupBy, unique } from '../../../core/util/lists.js';
import { SerialQueue } from '../../../core/util/serial-queue.js';
import type { RunDetail } from '../../../core/model/run-detail.js';
import { type Erasure, ExportFailure } from '../../../core/plugin/exporter.js';
import type { Services } from '../../../core/plugin/plugin.js';
import { type Transaction, packRows, sqlOver, unpack } from '../../../core/store/db/connection.js';
import { databasePath } from '../../../core/store/db/file-path.js';
import { DayFolder, daysIn, literal } from './day-folder.js';
import { rememberLake } from './known-lakes.js';
import {
  DAY_MS,
  type Entry,
  dayOf,
  recordRuns,
  nextRevision,
  sessionsOf,
  deleteEntries,
  deleteEntriesBefore,
} from './write-log.js';
import { ROWS, linkedEvents, rowParams } from './rows.js';

const SETTINGS = {
  autoinstall_known_extensions: 'false',
  autoload_known_extensions: 'false',
  storage_compatibility_version: 'v1.4.0',
  threads: '1',
  // A merge holds a few thousand runs at a time, with their events.
  memory_limit: '2GB',
  preserve_insertion_order: 'false',
};

/** Two exporters may name one lake, and a process must not open a database twice. */
const writes = new SerialQueue();

/** The row that withdraws a run has neither a session nor a project. */
const IS_FORGOTTEN = `coalesce(session_id in (select session from forgotten) or len(list_filter(
  getvariable('folders'), lambda folder: starts_with(project || '/', rtrim(folder, '/') || '/'))) > 0, false)`;

type Folders = (day: string) => DayFolder;

export class LakeWriter {
  readonly #lake: string;
  readonly #retentionDays: number | undefined;
  readonly #services: Services;
  #tidiedOn = '';

  constructor(lake: string, retentionDays: number | undefined, services: Services) {
    this.#lake = lake;
    this.#retentionDays = retentionDays;
    this.#services = services;
  }

  write(runs: readonly RunDetail[], signal: AbortSignal): Promise<void> {
    return writes.run(async () => {
      signal.throwIfAborted();
      await this.#withWriteLog((db) => this.#write(db, runs, signal)).catch((error: unknown) => {
        throw new ExportFailure('permanent', `Cannot write to the lake ${this.#lake}: ${causeOf(error)}.`);
      });
    });
  }

  /** Searches every day, since the lake may hold runs that the store has long pruned. */
  erase({ session_ids, folders, dry_run }: Erasure): Promise<number> {
    const erase = async (db: Transaction): Promise<number> => {
      const { writer } = await nextRevision(db, this.#services.clock());
      await db.run(`create temp table forgotten as from ${unpack({ session: 'varchar' })}`, [
        packRows(session_ids.map((session) => ({ session }))),
      ]);
      await db.run(`set variable folders = from_json(${literal(JSON.stringify(folders))}, '["varchar"]')`);
      const ids: string[][] = [];
      for (const day of await daysIn(this.#lake))
        ids.push(await new DayFolder(this.#lake, day, writer, db).erase(IS_FORGOTTEN, dry_run));
      return unique(ids.flat()).length;
    };
    return writes.run(() => this.#withWriteLog(erase));
  }

  /** The store's own database may not touch files, so the write log's database does the writing. */
  async #withWriteLog<Result>(work: (db: Transaction) => Promise<Result>): Promise<Result> {
    const file = rememberLake(this.#lake, this.#services.paths);
    const instance = await DuckDBInstance.create(databasePath(file), SETTINGS);
    const connection = await instance.connect();
    try {
      return await work(sqlOver(connection));
    } finally {
      connection.closeSync();
      instance.closeSync();
    }
  }

  async #write(db: Transaction, given: readonly RunDetail[], signal: AbortSignal): Promise<void> {
    const { store, clock } = this.#services;
    const firstDay = this.#retentionDays === undefined ? '' : dayOf(clock() - this.#retentionDays * DAY_MS);
    const runs = given.filter((run) => dayOf(run.started_at) >= firstDay);
    const [events, sessions] = await store.read(
      async (own) => [await linkedEvents(own, runs), await sessionsOf(own, given)] as const,
    );
    const { writer, revision } = await nextRevision(db, clock());
    const folders: Folders = (day) => new DayFolder(this.#lake, day, writer, db);
    await db.run(`create temp table batch as ${ROWS}`, rowParams(runs, events, revision));

    // Withdrawals go first: in between, a reader may miss a run that has moved, but never sees it twice.
    const outdated = await recordRuns(db, given, sessions);
    for (const [day, entries] of groupBy(outdated, (entry) => entry.day))
      if (day >= firstDay) await withdraw(db, folders(day), entries, revision);
    await deleteEntries(db, outdated);
    const days = unique(runs.map((run) => dayOf(run.started_at)));
    for (const day of days) await folders(day).publish(`from batch where started_at::date = '${day}'`);

    for (const day of days) await this.#orWarn(day, folders(day).mergeBatches());
    await this.#tidy(db, folders, firstDay, signal);
  }

  /** The runs are already written, and an error in one day must not keep the others from being merged or expiring. */
  #orWarn(day: string, upkeep: Promise<void>): Promise<void> {
    return upkeep.catch((error: unknown) =>
      this.#services.log.warn(`the day ${day} in ${this.#lake} could not be tidied: ${causeOf(error)}`),
    );
  }

  /** Merges and expires old days, once a day. Yesterday stays open, as runs that began before midnight still arrive. */
  async #tidy(db: Transaction, folders: Folders, firstDay: string, signal: AbortSignal): Promise<void> {
    const yesterday = dayOf(this.#services.clock() - DAY_MS);
    if (this.#tidiedOn === yesterday) return;
    this.#tidiedOn = yesterday;
    const days = (await daysIn(this.#lake)).sort();
    for (const day of days) {
      if (signal.aborted) return;
      if (day < firstDay) await this.#orWarn(day, folders(day).expire());
      else if (day < yesterday) await this.#orWarn(day, folders(day).close());
    }
    await deleteEntriesBefore(db, firstDay);
  }
}

async function withdraw(db: Transaction, folder: DayFolder, entries: Entry[], revision: number): Promise<void> {
  await db.run(
    `create or replace temp table withdrawn as (from batch limit 0) union all by name
     select *, ${revision}::bigint as revision, true as removed from ${unpack({ id: 'varchar', sender: 'varchar' })}`,
    [packRows(entries)],
  );
  await folder.publish('from withdrawn');
}
