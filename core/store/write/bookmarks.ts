// Stores the engine's bookmarks, from which a long session is reconstructed incrementally.
import type { Event, SessionKey } from '../../model/event.js';
import type { Bookmark } from '../../plugin/engine.js';
import { type Reader, SESSION_KEY, type Transaction, idIn, packRows, unpack } from '../db/connection.js';
import { fetchEvents } from '../read/events.js';

export interface StoredBookmark extends SessionKey {
  /** The bookmark covers the session's events up to this record. */
  last_record: number;
  /** A digest of the engine's inputs other than events. */
  knowledge: string;
  body: Bookmark;
}

export async function addBookmarks(db: Transaction, bookmarks: readonly StoredBookmark[]): Promise<void> {
  if (bookmarks.length === 0) return;
  const rows = unpack({ ...SESSION_KEY, last_record: 'bigint', knowledge: 'varchar', body: 'json' });
  await db.run(`insert into state.bookmarks from ${rows}`, [packRows(bookmarks)]);
}

/** The engine's state, with the events that it needs and those added since. Undefined if `knowledge` has changed. */
export async function openBookmark(
  db: Reader,
  { agent, session_id }: SessionKey,
  knowledge: string,
): Promise<{ state: unknown; events: Event[] } | undefined> {
  const theirs = 'agent = $1 and session_id = $2';
  const [row] = await db.all<{ last_record: bigint; body: string }>(
    `select last_record, body from state.bookmarks where ${theirs} and knowledge = $3`,
    [agent, session_id, knowledge],
  );
  if (!row) return undefined;
  const { needs, state } = JSON.parse(row.body) as Bookmark;
  const wanted = `(record > $3 or id in (select ${idIn('hex')} from unnest(string_split(nullif($4, ''), ',')) as needs(hex)))`;
  const [load] = await fetchEvents(db, `where ${theirs} and ${wanted}`, [
    agent,
    session_id,
    row.last_record,
    needs.join(),
  ]);
  return load && { state, events: load() };
}
