// Statements to Trino, through its own client.
import { userInfo } from 'node:os';
import { BasicAuth, type QueryResult, Trino } from 'trino-client';
import { UserError, codeOf, messageOf } from '../../core/util/errors.js';
import { type Json, fields } from '../../core/util/json.js';
import { timerDelay } from '../../core/util/timers.js';
import type { Host } from '../../core/plugin/host.js';
import type { SqlResult } from '../../core/store/read/user-sql.js';

const EXAMPLE = 'Give one such as https://me@trino.example:8443/hive/sri, which ends in the catalog and the schema.';
const NAMES = /^(?:\/(\w+)(?:\/(\w+))?)?\/?$/;

/** Trino took the statement, and refused it or failed on it. */
export class TrinoError extends UserError {
  readonly errorName: string;

  constructor({ message, errorName }: { message: string; errorName: string }) {
    super(`Trino: ${message}`, NEXT_STEPS[errorName]);
    this.errorName = errorName;
  }
}

const NOT_THERE = '`sri lake init` creates the views, and `sri sql --schema --trino URL` lists them.';
const NEXT_STEPS: Record<string, string> = {
  CATALOG_NOT_FOUND: `The URL must name a Hive catalog. ${EXAMPLE}`,
  SCHEMA_NOT_FOUND: NOT_THERE,
  TABLE_NOT_FOUND: NOT_THERE,
  COLUMN_NOT_FOUND: NOT_THERE,
  EXCEEDED_TIME_LIMIT: 'Narrow it with a condition on day, or raise --timeout.',
};

export class TrinoSession {
  readonly catalog: string;
  readonly schema: string;
  readonly #server: string;
  readonly #user: string;
  readonly #password: string | undefined;

  constructor(address: string, { env }: Host) {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const names = url && /^https?:$/.test(url.protocol) && NAMES.exec(url.pathname.toLowerCase());
    if (!url || !names || url.search) throw new UserError('--trino is not the URL of a Trino server.', EXAMPLE);
    if (url.password)
      throw new UserError('A password in the URL shows in the list of processes.', 'Put it in TRINO_PASSWORD.');
    this.#password = env.TRINO_PASSWORD || undefined;
    if (this.#password && url.protocol !== 'https:')
      throw new UserError('TRINO_PASSWORD is not sent without TLS.', 'Use an https:// URL, or unset it.');
    this.#server = url.origin;
    this.#user = decodeURIComponent(url.username) || env.USER || userInfo().username;
    this.catalog = names[1] ?? 'hive';
    this.schema = names[2] ?? 'sri';
  }

  /** The types and the values are Trino's own. */
  async run(sql: string, timeoutMs: number): Promise<SqlResult> {
    const trino = Trino.create({
      server: this.#server,
      source: 'sri',
      catalog: this.catalog,
      schema: this.schema,
      session: { query_max_run_time: `${timeoutMs}ms` },
      extraHeaders: { 'X-Trino-User': this.#user, 'X-Trino-Time-Zone': 'UTC' },
      auth: this.#password ? new BasicAuth(this.#user, this.#password) : undefined,
    });
    // The client has no option for a time-out, and would wait for ever on a server that has gone silent.
    Object.assign(trino['client'].clientConfig, { timeout: timerDelay(timeoutMs + 5000) });
    const result: SqlResult = { columns: [], rows: [] };
    try {
      const pages = await trino.query(sql);
      for (;;) {
        // A statement that fails at once has its error only in the value that comes with `done`.
        const { value, done } = (await pages.next()) as { value: QueryResult; done: boolean };
        if (!value.id) throw new UserError(`${this.#server} did not answer as Trino does.`, EXAMPLE);
        if (value.error) throw new TrinoError(value.error);
        if (done) return result;
        if (value.columns) result.columns = value.columns.map(({ name, type }) => ({ name, type }));
        for (const row of value.data ?? []) result.rows.push(row as Json[]);
      }
    } catch (error) {
      throw error instanceof UserError ? error : this.#explain(error);
    }
  }

  /** The client's own error holds the request, password and all, so it is never passed on. */
  #explain(error: unknown): UserError {
    const { status } = fields(fields(error).response);
    if (status === 401 || status === 403)
      return new UserError(
        `${this.#server} refused the user ${this.#user} (${status}).`,
        'Name the user in the URL, as in https://me@host, and set TRINO_PASSWORD.',
      );
    return new UserError(
      `Cannot query Trino at ${this.#server}: ${messageOf(error) || codeOf(error)}.`,
      'Check the URL, and that Trino is running. For a private CA, set NODE_EXTRA_CA_CERTS.',
    );
  }
}
