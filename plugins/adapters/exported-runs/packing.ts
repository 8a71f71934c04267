// Packs evidence into span attributes (JSON, gzip, base64, split into pieces) and back. Each span unpacks by itself.
import { gunzipSync, gzipSync } from 'node:zlib';
import { Rejection } from '../../../core/util/errors.js';
import { stableId } from '../../../core/model/ids.js';
import type { Fields } from '../../../core/util/json.js';
import { parseJson } from '../../../core/util/json-limits.js';
import type { ForwardedSession } from '../../../core/model/forwarded.js';

export const LAYOUT_VERSION = 1;

/** Tempo cuts an attribute at 2,048 bytes by default. */
const PIECE_LENGTH = 2000;
const PIECES_PER_SPAN = 16;
const EVENTS_PER_SPAN = 500;
const MAX_UNPACKED_BYTES = 32 * 2 ** 20;

const pieceName = (at: number): string => `skill.runtime.evidence.${at}`;

export interface Packed {
  digest: string;
  attributes: Record<string, string>;
}

let scratch = Buffer.alloc(0);

/** Given a string, gzip makes a buffer that lasts until the next garbage collection, and a long run has hundreds. */
function gzipText(text: string): Buffer {
  if (scratch.length < Buffer.byteLength(text)) scratch = Buffer.alloc(2 * Buffer.byteLength(text));
  return gzipSync(scratch.subarray(0, scratch.write(text)));
}

function packEvents({ events, grounds }: ForwardedSession): Packed[] {
  const json = JSON.stringify({ events, grounds });
  const text = gzipText(json).toString('base64');
  if (text.length > PIECE_LENGTH * PIECES_PER_SPAN && events.length > 1) {
    const half = events.length >> 1;
    return [...packEvents({ events: events.slice(0, half), grounds }), ...packEvents({ events: events.slice(half) })];
  }
  const attributes: Packed['attributes'] = {};
  for (let at = 0; at * PIECE_LENGTH < text.length; at++)
    attributes[pieceName(at)] = text.slice(at * PIECE_LENGTH, (at + 1) * PIECE_LENGTH);
  return [{ digest: stableId(json), attributes }];
}

/** Returns one entry for each span. */
export const pack = ({ events, grounds }: ForwardedSession): Packed[] =>
  Array.from({ length: Math.ceil(events.length / EVENTS_PER_SPAN) }, (_, at) =>
    packEvents({
      events: events.slice(at * EVENTS_PER_SPAN, (at + 1) * EVENTS_PER_SPAN),
      grounds: at === 0 ? grounds : undefined,
    }),
  ).flat();

/** Returns undefined for a span that carries no evidence. */
export function unpack(attributes: Fields): unknown {
  const pieces: unknown[] = [];
  while (pieceName(pieces.length) in attributes) pieces.push(attributes[pieceName(pieces.length)]);
  if (pieces.length === 0) return undefined;
  try {
    const bytes = gunzipSync(Buffer.from(pieces.join(''), 'base64'), { maxOutputLength: MAX_UNPACKED_BYTES });
    const session = parseJson(bytes.toString());
    if (session === undefined) throw new SyntaxError();
    return session;
  } catch {
    throw new Rejection(`its evidence is damaged, as by a backend that cuts attributes below ${PIECE_LENGTH} bytes`);
  }
}
