// Runs statements over Trino's client protocol. Trino's own Node client neither retries nor returns a first page's rows.
import { userInfo } from 'node:os';
import { setTimeout as sleep } from 'node:timers/promises';
import { UserError, codeOf } from '../../../core/util/errors.js';
import { type Json, embedded } from '../../../core/util/json.js';
import { timerDelay } from '../../../core/util/timers.js';
import { isExportFailure } from '../../../core/plugin/exporter.js';
import type { Host } from '../../../core/plugin/host.js';
import type { SqlResult } from '../../../core/store/read/user-sql.js';
import { RETRYABLE_STATUSES, connectionFailure, retryAfterMs } from '../../../plugins/exporters/http-failures.js';
import { type HttpReply, type HttpRequest, request } from '../../../plugins/exporters/http-request.js';
import { proxyFor } from '../../../plugins/exporters/proxy.js';

const EXAMPLE = 'Give one such as https://me@trino.example:8443/hive/sri, which ends in the catalog and the schema.';
const NAMES = /^(?:\/(\w+)(?:\/(\w+))?)?\/?$/;
const ATTEMPTS = 10;
const FIRST_WAIT_MS = 50;
const LONGEST_WAIT_MS = 1000;
const CANCEL_TIMEOUT_MS = 2000;
const MAX_PAGE_BYTES = 128 << 20;
const CHECK_SERVER = 'Check the URL, and that Trino is running.';

interface Page {
  id?: string;
  nextUri?: string;
  columns?: { name: string; type: string }[];
  data?: Json[][];
  error?: { message: string; errorName: string };
}

type Call = Pick<HttpRequest, 'method' | 'body' | 'timeoutMs' | 'signal'> & { headers?: Record<string, string> };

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
  readonly #env: Host['env'];
  readonly #signal: AbortSignal | undefined;

  /** `signal` cancels the statement that is under way. */
  constructor(address: string, { env }: Host, signal?: AbortSignal) {
    const url = URL.canParse(address) ? new URL(address) : undefined;
    const names = url && /^https?:$/.test(url.protocol) && NAMES.exec(url.pathname.toLowerCase());
    if (!url || !names || url.search) throw new UserError('--trino is not the URL of a Trino server.', EXAMPLE);
    if (url.password)
      throw new UserError('A password in the URL shows in the list of processes.', 'Put it in TRINO_PASSWORD.');
    this.#password = env.TRINO_PASSWORD || undefined;
    if (this.#password && url.protocol !== 'https:')
      throw new UserError('TRINO_PASSWORD is not sent without TLS.', 'Use an https:// URL, or unset it.');
    this.#env = env;
    this.#signal = signal;
    this.#server = url.origin;
    this.#user = decodeURIComponent(url.username) || env.USER || userInfo().username;
    this.catalog = names[1] ?? 'hive';
    this.schema = names[2] ?? 'sri';
  }

  /** The types and the values are Trino's own. */
  async run(sql: string, timeoutMs: number): Promise<SqlResult> {
    const result: SqlResult = { columns: [], rows: [] };
    // Trino enforces the time limit. The longer one here is for a server that has gone silent.
    const limit = { timeoutMs: timerDelay(timeoutMs + 5000) };
    const headers = {
      'X-Trino-Source': 'sri',
      'X-Trino-Catalog': this.catalog,
      'X-Trino-Schema': this.schema,
      'X-Trino-Session': `query_max_run_time=${timeoutMs}ms`,
      'X-Trino-Time-Zone': 'UTC',
    };
    let next: string | undefined;
    try {
      let page = await this.#page(`${this.#server}/v1/statement`, { method: 'POST', body: sql, headers, ...limit });
      for (;;) {
        next = page.nextUri;
        if (page.error) throw new TrinoError(page.error);
        if (page.columns) result.columns = page.columns.map(({ name, type }) => ({ name, type }));
        for (const row of page.data ?? []) result.rows.push(row);
        if (!next) return result;
        page = await this.#page(next, { method: 'GET', ...limit });
      }
    } catch (error) {
      // A query that its client has left runs on for minutes, unless it is deleted.
      if (next) await this.#send(next, { method: 'DELETE', timeoutMs: CANCEL_TIMEOUT_MS }).catch(() => undefined);
      if (this.#signal?.aborted) throw new UserError('The query was cancelled.');
      if (error instanceof UserError) throw error;
      const advice = { untrusted: " (name its authority's in NODE_EXTRA_CA_CERTS)" };
      const failure = isExportFailure(error)
        ? error
        : connectionFailure(codeOf(error), `Trino at ${this.#server}`, advice);
      throw new UserError(failure.message, CHECK_SERVER);
    }
  }

  /** The protocol has a client repeat a request that is answered with 429, 502, 503 or 504. */
  async #page(uri: string, call: Call): Promise<Page> {
    const signal = this.#signal;
    for (let attempt = 1; ; attempt++) {
      signal?.throwIfAborted();
      // The reply to a POST is awaited even after a signal, since only it tells which query to delete.
      const { status, headers, body } = await this.#send(uri, call.method === 'POST' ? call : { ...call, signal });
      const wait =
        retryAfterMs(headers['retry-after']) ?? Math.min(FIRST_WAIT_MS * 2 ** (attempt - 1), LONGEST_WAIT_MS);
      const moved = this.#redirect(uri, status, headers.location);
      if (attempt === ATTEMPTS || wait > call.timeoutMs || !(moved || RETRYABLE_STATUSES.has(status)))
        return this.#pageOf(status, body);
      if (moved) uri = moved.href;
      else await sleep(wait, undefined, { signal });
    }
  }

  /** A redirect never takes the password to another server. */
  #redirect(from: string, status: number, location: string | undefined): URL | undefined {
    const to = (status === 307 || status === 308) && location ? new URL(location, from) : undefined;
    return this.#password && to?.origin !== this.#server ? undefined : to;
  }

  #pageOf(status: number, body: Buffer): Page {
    if (status === 401 || status === 403)
      throw new UserError(
        `${this.#server} refused the user ${this.#user} (${status}).`,
        'Name the user in the URL, as in https://me@host, and set TRINO_PASSWORD.',
      );
    if (status !== 200)
      throw new UserError(`Cannot query Trino at ${this.#server}: it answered ${status}.`, CHECK_SERVER);
    const page = embedded(body.toString()) as Page;
    if (!page.id) throw new UserError(`${this.#server} did not answer as Trino does.`, EXAMPLE);
    return page;
  }

  #send(uri: string, call: Call): Promise<HttpReply> {
    const url = new URL(uri);
    const login = this.#password && url.protocol === 'https:' && Buffer.from(`${this.#user}:${this.#password}`);
    const headers = {
      ...call.headers,
      'X-Trino-User': this.#user,
      'Accept-Encoding': 'gzip',
      ...(login && { Authorization: `Basic ${login.toString('base64')}` }),
    };
    return request(url, { ...call, headers, proxy: proxyFor(url, this.#env), maxReplyBytes: MAX_PAGE_BYTES });
  }
}
