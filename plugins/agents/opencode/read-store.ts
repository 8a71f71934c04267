// Feeds what is new in OpenCode's store to the adapter. Each session is a source of its own, with its own checkpoint,
// so that its evidence stays when OpenCode deletes it.
import { setImmediate } from 'node:timers/promises';
import { type LineReading, partOf, stableId, stampOf, UnreadableFile } from '../../../core/agents.js';
import { type Fields, type Intake, embedded, fields } from '../../../core/index.js';
import { type After, Database, type MessageRow, type SessionRow, filesOf } from './database.js';
import { isRunning } from './messages.js';
import { opencodeStored } from './stored.js';

type SessionCursor = {
  mark: string;
  /** The last message that can no longer change. */
  after: After;
  /** A digest of the messages that follow it, if there are any. */
  tail?: string;
};

interface Message {
  row: MessageRow;
  info: Fields;
  parts: Fields[];
}

const START: After = [-1, ''];
const ATTEMPTS = 3;
/** File times are coarse: a file written this lately may be written again with no change in its stamp. */
const FRESH_MS = 100;

const digestOf = (rows: readonly MessageRow[]): string | undefined =>
  rows.length === 0 ? undefined : stableId(JSON.stringify(rows));

const parse = (row: MessageRow): Message => ({ row, info: embedded(row.data), parts: row.parts.map(embedded) });

const isFinal = ({ info, parts }: Message): boolean =>
  fields(info.time).completed !== undefined && !parts.some(isRunning);

function rootOf(session: SessionRow, all: ReadonlyMap<string, SessionRow>): string {
  const lineage = new Set([session.id]);
  let root = session.id;
  for (let up = session.parent_id; up && !lineage.has(up); up = all.get(up)?.parent_id ?? null)
    lineage.add((root = up));
  return root;
}

class StoreReading {
  readonly #file: string;
  readonly #database: Database;
  readonly #intake: Intake;
  readonly #reading: LineReading;

  constructor(file: string, database: Database, intake: Intake, reading: LineReading) {
    this.#file = file;
    this.#database = database;
    this.#intake = intake;
    this.#reading = reading;
  }

  async all(): Promise<void> {
    const sessions = new Map(this.#database.sessions().map((session) => [session.id, session]));
    for (const session of sessions.values()) {
      if (this.#reading.signal?.aborted) return;
      if (this.#isDue(session)) await this.#read(session, rootOf(session, sessions));
    }
  }

  #cursorOf({ id }: SessionRow): SessionCursor | undefined {
    const checkpoint = this.#intake.checkpoint(opencodeStored, partOf(this.#file, id));
    return checkpoint?.outdated === false ? (checkpoint.cursor as SessionCursor) : undefined;
  }

  #isDue(session: SessionRow): boolean {
    const last = this.#cursorOf(session);
    if (this.#reading.whole || last?.mark !== session.mark) return true;
    return last.tail !== undefined && last.tail !== digestOf(this.#database.messages(session.id, last.after));
  }

  async #read(row: SessionRow, root: string): Promise<void> {
    const { whole, onBytes, onRejected } = this.#reading;
    const feed = this.#intake.open(opencodeStored, partOf(this.#file, row.id), whole ? 'reread' : 'resume');
    const from = (feed.resumed && this.#cursorOf(row)?.after) || START;
    const rows = this.#database.messages(row.id, from);
    if (this.#database.rewritten) throw new UnreadableFile('OpenCode kept rewriting it. Try again');
    const messages = rows.map(parse);

    // A request is written part by part, so it is read once a response has begun. A response that another has followed
    // will not change, even if a crash left it unfinished.
    const due = messages.slice(0, messages.findLastIndex(({ info }) => info.role !== 'user') + 1);
    const finalCount = due.length > 0 && !isFinal(due.at(-1) as Message) ? due.length - 1 : due.length;
    const { id, parent_id: parentID, directory, version, time_created: created } = row;
    const session = { id, parentID, directory, version, time: { created } };
    for (const { row: message, info, parts } of due) {
      const damaged = [info, ...parts].some((each) => each.role === undefined && each.type === undefined);
      const arrival = { position: message.position, time: message.time_created, time_source: 'record' } as const;
      if (damaged) {
        feed.count('rejected');
        onRejected?.(message.position, 'the message in this row, or one of its parts, is not valid JSON');
      }
      if (info.role === undefined) continue;
      const reason = feed.push({ session, root, info: { ...info, id: message.id }, parts }, arrival);
      if (reason !== undefined) onRejected?.(message.position, reason);
      onBytes?.(message.parts.reduce((sum, part) => sum + part.length, message.data.length));
    }
    const last = rows[finalCount - 1];
    const after: After = last ? [last.time_created, last.id] : from;
    await feed.advance({ mark: row.mark, after, tail: digestOf(rows.slice(finalCount)) } satisfies SessionCursor);
    await setImmediate();
  }
}

async function readSessions(file: string, intake: Intake, reading: LineReading): Promise<void> {
  for (let attempt = 1; ; attempt++) {
    const database = await Database.open(file);
    try {
      return await new StoreReading(file, database, intake, reading).all();
    } catch (error) {
      if (!(error instanceof UnreadableFile) || !database.rewritten || attempt === ATTEMPTS) throw error;
    } finally {
      database.close();
    }
  }
}

export async function readStore(file: string, intake: Intake, reading: LineReading = {}): Promise<void> {
  const files = filesOf(file);
  const stamp = files.map(stampOf).join(' ');
  const checkpoint = intake.checkpoint(opencodeStored, file);
  // OpenCode makes the file a moment before it makes the tables.
  if (files.every(({ size }) => size === 0)) return;
  if (!reading.whole && checkpoint?.outdated === false && checkpoint.cursor === stamp) return;
  const fresh = files.some(({ mtimeMs }) => Math.abs(Date.now() - mtimeMs) < FRESH_MS);
  await readSessions(file, intake, reading);
  if (!fresh && !reading.signal?.aborted) await intake.open(opencodeStored, file, 'resume').advance(stamp);
}
