// Reads OpenCode's SQLite file. The file also holds credentials, so only `session`, `message` and `part` are read.
import fs from 'node:fs';
import { pathToFileURL } from 'node:url';
import type Libsql from 'libsql';
import { causeOf, codeOf, stampOf, UnreadableFile } from '../../../core/agents.js';

export interface SessionRow {
  id: string;
  parent_id: string | null;
  directory: string;
  version: string;
  time_created: number;
  /** Changes when a message is added or removed. */
  mark: string;
}

export interface MessageRow {
  id: string;
  position: number;
  time_created: number;
  data: string;
  /** The `data` of each of its parts that may matter. */
  parts: string[];
}

/** A message's place in its session's order. */
export type After = [time_created: number, id: string];

const BUSY_MS = 2000;

const SESSIONS = `
  select id, parent_id, directory, version, time_created,
    (select count(*) || '/' || coalesce(max(id), '') from message where session_id = session.id) as mark
  from session order by time_created, id`;
const MESSAGES = `
  select id, rowid as position, time_created, data from message
  where session_id = ? and (time_created, id) > (?, ?) order by time_created, id`;
// Until its last message, only the calls among an assistant's parts matter, and the others need not be copied and parsed.
const PARTS = `select data from part where message_id = ? and (? or instr(data, '"tool"')) order by id`;

function statOf(file: string): fs.Stats | undefined {
  try {
    return fs.statSync(file, { throwIfNoEntry: false });
  } catch (error) {
    throw new UnreadableFile(causeOf(error));
  }
}

/** While OpenCode runs, its writes go to the write-ahead log beside the file. */
export const filesOf = (file: string): fs.Stats[] => [file, `${file}-wal`].flatMap((each) => statOf(each) ?? []);

function unreadableFile(error: unknown): UnreadableFile {
  const [code, message] = [codeOf(error) ?? '', causeOf(error)];
  if (/NOTADB|CORRUPT/.test(code) || /not a database|malformed/.test(message))
    return new UnreadableFile(`it is damaged, or no SQLite database (${message})`);
  if (/no such (table|column)/.test(message))
    return new UnreadableFile(`it is no OpenCode store of a layout that sri knows (${message})`);
  return new UnreadableFile(message);
}

export class Database {
  readonly #connection: Libsql.Database;
  readonly #statements = new Map<string, Libsql.Statement>();
  readonly #file: string;
  /** Set when the file is read without locks, which holds only while the file stays as it is. */
  #stamp: string | undefined;

  private constructor(connection: Libsql.Database, file: string) {
    this.#connection = connection;
    this.#file = file;
  }

  /** The file is attached, not opened: libsql closes a connection only when its statements have been collected. */
  static async open(file: string): Promise<Database> {
    const { default: Connection } = await import('libsql').catch((error: unknown) => {
      throw new UnreadableFile(`libsql, which reads SQLite files, did not load (${causeOf(error).split('\n')[0]})`);
    });
    const database = new Database(new Connection(':memory:'), file);
    database.#connection.exec(`pragma busy_timeout = ${BUSY_MS}`);
    database.#attach();
    return database;
  }

  /**
   * Even a read-only connection makes `-wal` and `-shm` files and writes to the second. So a file with no log is read
   * as immutable, and one with a log through a read-only index, unless SQLite has to build that index first.
   */
  #attach(): void {
    const [main, log] = filesOf(this.#file);
    if (!main) throw new UnreadableFile('no such file or folder');
    const logged = log !== undefined || statOf(`${this.#file}-journal`) !== undefined;
    if (!logged) this.#stamp = stampOf(main);
    let lastError: unknown;
    for (const options of logged ? ['mode=ro&readonly_shm=1', 'mode=ro'] : ['mode=ro&immutable=1']) {
      try {
        this.#connection.prepare('attach ? as opencode').run([`${pathToFileURL(this.#file).href}?${options}`]);
        return;
      } catch (error) {
        lastError = error;
      }
    }
    throw unreadableFile(lastError);
  }

  /** Whether OpenCode has rewritten the file under a reading without locks. What was just read is then not to be used. */
  get rewritten(): boolean {
    const now = this.#stamp === undefined ? undefined : statOf(this.#file);
    return (now && stampOf(now)) !== this.#stamp;
  }

  sessions(): SessionRow[] {
    return this.#all<SessionRow>(SESSIONS, []);
  }

  /** Parts are read after their message, so those of a completed message are complete too. */
  messages(session: string, after: After): MessageRow[] {
    return this.#all<Omit<MessageRow, 'parts'>>(MESSAGES, [session, ...after]).map((message) => {
      const all = Number(
        !String(message.data).includes('"role":"assistant"') || /"finish":"(stop|other)"/.test(message.data),
      );
      return { ...message, parts: this.#all<{ data: string }>(PARTS, [message.id, all]).map((part) => part.data) };
    });
  }

  close(): void {
    try {
      this.#connection.exec('detach opencode');
    } catch {
      // After a failed query the database is left to the garbage collector.
    }
    this.#connection.close();
  }

  #all<Row>(sql: string, values: (string | number)[]): Row[] {
    try {
      const statement = this.#statements.get(sql) ?? this.#connection.prepare(sql);
      this.#statements.set(sql, statement);
      return statement.all(values) as Row[];
    } catch (error) {
      throw unreadableFile(error);
    }
  }
}
