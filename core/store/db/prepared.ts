// Caches the writer's prepared statements. The writer runs the same few for every batch, and as plain text each is
// planned twice and takes three round trips to a thread that may be busy.
import type { DuckDBConnection, DuckDBPreparedStatement } from '@duckdb/node-api';
import { type Params, type Transaction, sqlOver } from './connection.js';

const MAX_KEPT = 100;
/** A statement holds on to several copies of its last parameters. */
const LONGEST_KEPT_TEXT = 100_000;

const isLong = (param: unknown): boolean => typeof param === 'string' && param.length > LONGEST_KEPT_TEXT;

export class PreparingConnection implements Transaction {
  readonly #connection: DuckDBConnection;
  readonly #plain: Transaction;
  /** The idle statements, the least recently used first. */
  readonly #kept = new Map<string, DuckDBPreparedStatement>();

  constructor(connection: DuckDBConnection) {
    this.#connection = connection;
    this.#plain = sqlOver(connection);
  }

  all<Row>(sql: string, params?: Params): Promise<Row[]> {
    if (!params) return this.#plain.all(sql);
    return this.#use(sql, params, async (prepared) => (await prepared.runAndReadAll()).getRowObjectsJS() as Row[]);
  }

  run(sql: string, params?: Params): Promise<number> {
    if (!params) return this.#plain.run(sql);
    return this.#use(sql, params, async (prepared) => (await prepared.run()).rowsChanged);
  }

  /** An undestroyed statement would keep the database open. */
  close(): void {
    for (const sql of this.#kept.keys()) this.#drop(sql);
    this.#connection.closeSync();
  }

  async #use<Result>(
    sql: string,
    params: Params,
    work: (prepared: DuckDBPreparedStatement) => Promise<Result>,
  ): Promise<Result> {
    const known = this.#kept.get(sql);
    this.#kept.delete(sql);
    const prepared = known ?? (await this.#connection.prepare(sql));
    try {
      prepared.bind(params);
      return await work(prepared);
    } finally {
      if (this.#kept.has(sql) || Object.values(params).some(isLong)) prepared.destroySync();
      else this.#kept.set(sql, prepared);
      if (this.#kept.size > MAX_KEPT) this.#drop(this.#kept.keys().next().value as string);
    }
  }

  #drop(sql: string): void {
    this.#kept.get(sql)?.destroySync();
    this.#kept.delete(sql);
  }
}
