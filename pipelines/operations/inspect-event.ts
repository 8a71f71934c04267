// The evidence behind one event, down to the line that it was read from.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { basename, isAbsolute } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { NotFound, UserError, causeOf } from '../../core/util/errors.js';
import { isFields } from '../../core/util/json.js';
import type { Format } from '../../core/plugin/adapter.js';
import type { Reader } from '../../core/store/db/connection.js';
import { checkpointOf } from '../../core/store/write/checkpoints.js';
import { type EventDetail, describeEvent, findEvent } from '../../core/store/read/event-detail.js';
import type { StoredSource, SourcedEvent } from '../../core/store/read/events.js';
import { listImports } from '../../core/store/write/imports.js';
import { type FileCursor, continuityOf, stampOf } from '../../core/files/cursor.js';
import { itemAt, lineAt } from '../../core/files/line-at.js';
import { filesBelow } from '../../core/files/walk.js';
import { redactSecrets } from '../../plugins/redactors/secrets/index.js';
import { checkpointKey } from '../ingest/resume-point.js';
import type { Runtime } from '../runtime/runtime.js';
import type { Route } from '../runtime/wiring.js';

const MAX_LINE_BYTES = 16 * 2 ** 20;
const SHOWN_OF_STRING = 20_000;
const SHOWN_IN_ALL = 200_000;

export interface InspectedEvent extends EventDetail {
  /** Why "Show source" has nothing for this event. Null when it has. */
  source_unavailable: string | null;
}

export interface SourceLine {
  file: string;
  locator: number;
  /** The number of the line on which the record starts. */
  line: number;
  /** The record, indented and redacted. */
  text: string;
  truncated: boolean;
}

const isFileCursor = (cursor: unknown): cursor is FileCursor =>
  isFields(cursor) && typeof cursor.sample === 'string' && typeof cursor.lines === 'number';

type Reading = { file: string; route: Route; format: Format<unknown>; sourceId: string };

/** What tells whether the file is still the one that was read: a scan's cursor or stamp, or an import's digest. */
type Seal = { cursor: FileCursor } | { stamp: unknown } | { digest: string };

const NO_LINE =
  "It was not read from a line of a file, but came by a hook, a stream, a database or another tool's trace.";

const replaced = (file: string): string => `${file} has been changed or replaced since it was read.`;

/** Only this machine's own reader of lines leaves a cursor under the hash of a file's name, with a sample of its bytes. */
async function scanSeal(db: Reader, { file, format, sourceId }: Reading): Promise<Seal | string> {
  const checkpoint = await checkpointOf(db, checkpointKey(format, file));
  const cursor = checkpoint?.cursor;
  const seal = isFileCursor(cursor) ? { cursor } : format.json_lists && isFields(cursor) && { stamp: cursor.stamp };
  if (!seal) return NO_LINE;
  return checkpoint?.source_id === sourceId ? seal : replaced(file);
}

const sessionName = (file: string): string => basename(file).replace(/\.(zst|gz)$/i, '');

/** An agent may move a session to another of its folders, or compress it. The file keeps its name. */
async function afterMove(db: Reader, reading: Reading & Seal): Promise<(Reading & Seal) | undefined> {
  const { file: old, route, format } = reading;
  const folders = (await route.adapter.agent?.sessionFolders())?.filter((folder) => folder.format === format) ?? [];
  const [moved] = folders.flatMap((folder) =>
    filesBelow(
      folder.path,
      (file) => sessionName(file) === sessionName(old) && folder.includes(file),
      () => undefined,
      folder.flat,
    ),
  );
  if (!moved) return undefined;
  if (basename(moved.file) === basename(old)) return { ...reading, file: moved.file };
  // Compression changes the bytes that the old cursor sampled, so only a scan of the new file can vouch for it.
  const cursor = (await checkpointOf(db, checkpointKey(format, moved.file)))?.cursor;
  return isFileCursor(cursor) ? { ...reading, file: moved.file, cursor } : undefined;
}

function isUnchanged(origin: Reading & Seal): boolean {
  const stat = fs.statSync(origin.file);
  if (!stat.isFile()) return false;
  if ('stamp' in origin) return origin.stamp === stampOf(stat);
  return !('cursor' in origin) || continuityOf(origin.file, stat, origin.cursor) !== 'new';
}

/** Only a file that the user named is on an import's list. An importer of an adapter's own does not read lines. */
async function importSeal(db: Reader, { file, route, format, sourceId }: Reading): Promise<Seal | undefined> {
  if (!isAbsolute(file) || route.adapter.importers?.some(({ name }) => name === format.name)) return undefined;
  const past = (await listImports(db)).find(({ id }) => sourceId === `${id}.${checkpointKey(format, file)}`);
  const digest = past?.files.find((each) => each.file === file && each.profile === format.name)?.digest;
  return digest ? { digest } : undefined;
}

/** The file that an event was read from, or why there is none. What a producer says of its source is never believed. */
async function originOf(
  db: Reader,
  routes: readonly Route[],
  { event, source }: { event: SourcedEvent; source: StoredSource },
): Promise<(Reading & Seal) | string> {
  const [reader] = routes.flatMap((route) =>
    route.adapter.formats.filter(({ name }) => name === source.adapter).map((format) => ({ route, format })),
  );
  // A forwarded event keeps the locator that it had on another machine.
  if (!reader || source.uri === null || event.adapter !== source.adapter) return NO_LINE;
  if (event.project !== null && reader.route.redaction.excludes(event.project)) return 'Its project is excluded.';
  const reading = { ...reader, file: source.uri, sourceId: source.id };
  const seal = (await importSeal(db, reading)) ?? (await scanSeal(db, reading));
  if (typeof seal === 'string') return seal;
  try {
    const sealed = { ...reading, ...seal };
    const origin = ('cursor' in seal && !fs.existsSync(reading.file) && (await afterMove(db, sealed))) || sealed;
    return isUnchanged(origin) ? origin : replaced(origin.file);
  } catch (error) {
    return `${reading.file} cannot be read: ${causeOf(error)}.`;
  }
}

async function digestOf(file: string): Promise<string> {
  const hash = createHash('sha256');
  await pipeline(fs.createReadStream(file), hash);
  return hash.digest('hex');
}

export async function inspectEvent(db: Reader, routes: readonly Route[], id: string): Promise<InspectedEvent> {
  const found = await findEvent(db, id);
  const origin = await originOf(db, routes, found);
  return {
    ...(await describeEvent(db, found.event, found.source)),
    source_unavailable: typeof origin === 'string' ? origin : null,
  };
}

/** Secrets are hidden even where the config has no redactor for them. Text is cut only after it is redacted. */
function redacted(record: unknown, { redaction }: Route): Pick<SourceLine, 'text' | 'truncated'> {
  const clean = (text: string): string => redactSecrets(redaction.once(text));
  let truncated = false;
  const cut = (text: string, length: number): string => {
    truncated ||= text.length > length;
    return text.length > length ? `${text.slice(0, length)}…` : text;
  };
  // Each string is redacted free of JSON's escapes, and then the whole, where a key can give its value away.
  const json = JSON.stringify(
    record,
    (_, value: unknown) => (typeof value === 'string' ? cut(clean(value), SHOWN_OF_STRING) : value),
    2,
  );
  return { text: cut(clean(json), SHOWN_IN_ALL), truncated };
}

/** Reads the line again. Nothing of it is stored, logged or remembered. */
export async function showSource(
  { store, wiring }: Pick<Runtime, 'store' | 'wiring'>,
  id: string,
): Promise<SourceLine> {
  const [locator, origin] = await store.read(async (db) => {
    const found = await findEvent(db, id);
    return [found.event.position, await originOf(db, wiring.routes, found)] as const;
  });
  if (typeof origin === 'string') throw new NotFound(origin);
  if ('digest' in origin && (await digestOf(origin.file)) !== origin.digest) throw new NotFound(replaced(origin.file));
  const found = await ('stamp' in origin ? itemAt(origin.file, locator) : lineAt(origin.file, locator, MAX_LINE_BYTES));
  if (!found) {
    throw new UserError(
      `The event's line in ${origin.file} has changed, or is over ${MAX_LINE_BYTES >> 20} MiB.`,
      'Open the file itself.',
    );
  }
  return { file: origin.file, locator, line: found.line, ...redacted(found.record, origin.route) };
}
