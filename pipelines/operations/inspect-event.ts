// The evidence behind one event, down to the line that it was read from.
import { createHash } from 'node:crypto';
import fs from 'node:fs';
import { isAbsolute } from 'node:path';
import { pipeline } from 'node:stream/promises';
import { NotFound, UserError, causeOf } from '../../core/util/errors.js';
import { isFields } from '../../core/util/json.js';
import type { Format } from '../../core/plugin/adapter.js';
import type { Reader } from '../../core/store/db/connection.js';
import { checkpointOf } from '../../core/store/write/checkpoints.js';
import { type EventDetail, describeEvent, findEvent } from '../../core/store/read/event-detail.js';
import type { StoredSource, SourcedEvent } from '../../core/store/read/events.js';
import { listImports } from '../../core/store/write/imports.js';
import { type FileCursor, continuityOf } from '../../core/files/cursor.js';
import { parseLine } from '../../core/files/json-lines.js';
import { lineAt } from '../../core/files/line-at.js';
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
  /** The record, indented and redacted. */
  text: string;
  truncated: boolean;
}

const isFileCursor = (cursor: unknown): cursor is FileCursor =>
  isFields(cursor) && typeof cursor.sample === 'string' && typeof cursor.lines === 'number';

type Reading = { file: string; route: Route; format: Format<unknown>; sourceId: string };

/** What tells whether the file is still the one that was read: a scan's cursor, or an import's digest. */
type Seal = { cursor: FileCursor } | { digest: string };

const NO_LINE = 'It was not read from a line of a file that sri can go back to, and the original was not kept.';

const replaced = (file: string): string => `${file} has been changed or replaced since it was read.`;

/** Only this machine's own reader of lines leaves a cursor under the hash of a file's name, with a sample of its bytes. */
async function scanSeal(db: Reader, { file, format, sourceId }: Reading): Promise<Seal | string> {
  const checkpoint = await checkpointOf(db, checkpointKey(format, file));
  if (!checkpoint || !isFileCursor(checkpoint.cursor)) return NO_LINE;
  return checkpoint.source_id === sourceId ? { cursor: checkpoint.cursor } : replaced(file);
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
    const stat = fs.statSync(reading.file);
    const same = stat.isFile() && !('cursor' in seal && continuityOf(reading.file, stat, seal.cursor) === 'new');
    return same ? { ...reading, ...seal } : replaced(reading.file);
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
  const line = await lineAt(origin.file, locator, MAX_LINE_BYTES);
  const record = line && parseLine(line);
  if (record === undefined) {
    throw new UserError(
      `The line at byte ${locator} of ${origin.file} has changed, or is over ${MAX_LINE_BYTES >> 20} MiB.`,
      'Open the file itself.',
    );
  }
  return { file: origin.file, locator, ...redacted(record, origin.route) };
}
