// Stores what each destination has been sent, and finds the runs that are still unsent.
import type { SessionKey } from '../../model/event.js';
import type { Run } from '../../model/run.js';
import type { FailureKind } from '../../plugin/exporter.js';
import { type Reader, SESSION_KEY, type Transaction, jsonRows, packRows, unpack } from '../db/connection.js';
import { readSetting, writeSetting } from '../db/settings.js';

/** A run that the cursor has passed, but that is still unsent. Times are milliseconds since 1970. */
export interface HeldRun {
  id: string;
  revision: number;
  reported: Run['outcome']['reported'];
  ended_at: number;
  /** When this revision was first seen. */
  seen_at: number;
  refused_at?: number;
}

export interface ExportState {
  name: string;
  /** Every run up to this revision was delivered, or is in `held`. */
  cursor: number;
  held: HeldRun[];
  /** For a forwarder, whose cursor is a record number: its server, and the last revision whose context was sent. */
  server?: string;
  revision?: number;
  sent: number;
  rejected: number;
  last_success_at: number | null;
  last_error: { at: number; kind: FailureKind; message: string } | null;
  /** The number of failures since the last success. */
  failures: number;
  /** The end of the backoff. */
  retry_at: number;
  /** The end of the pause that the backend asked for. */
  not_before: number;
}

const PREFIX = 'export ';

export async function readExportState(db: Reader, key: string, name: string): Promise<ExportState> {
  const saved = await readSetting(db, PREFIX + key);
  if (saved) return JSON.parse(saved) as ExportState;
  const counts = { cursor: 0, sent: 0, rejected: 0, failures: 0, retry_at: 0, not_before: 0 };
  return { name, held: [], last_success_at: null, last_error: null, ...counts };
}

export const writeExportState = (db: Transaction, key: string, state: ExportState): Promise<void> =>
  writeSetting(db, PREFIX + key, JSON.stringify(state));

export const exportStates = (db: Reader, keyStart: string): Promise<ExportState[]> =>
  jsonRows(db, 'select value from state.settings where starts_with(name, $1) order by name', [PREFIX + keyStart]);

/** Resolves to whether any destination had that name. */
export async function removeExportStates(db: Transaction, keyStart: string, name: string): Promise<boolean> {
  const found = (await exportStates(db, keyStart)).some((state) => state.name === name);
  await db.run(
    "delete from state.settings where case when starts_with(name, $1) then json_extract_string(value, '$.name') = $2 end",
    [PREFIX + keyStart, name],
  );
  return found;
}

const IDS = `(from ${unpack({ id: 'varchar' })})`;

export const runsById = (db: Reader, ids: readonly { id: string }[]): Promise<{ revision: number; run: Run }[]> =>
  jsonRows(
    db,
    `select to_json({revision: revision, run: body}) from finding.runs where id in ${IDS} order by revision`,
    [packRows(ids)],
  );

export const runsOfSessions = (db: Reader, sessions: readonly SessionKey[]): Promise<Run[]> =>
  jsonRows(db, `select body from finding.runs semi join ${unpack(SESSION_KEY)} using (agent, session_id) order by id`, [
    packRows(sessions),
  ]);

export const countUnsent = (db: Reader, { held, cursor }: ExportState): Promise<{ agent: string; runs: number }[]> =>
  db.all(
    `select agent, count(*)::integer as runs from finding.runs where revision > $2::bigint or id in ${IDS} group by all`,
    [packRows(held), cursor],
  );
