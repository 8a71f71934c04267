// What a sender writes to a socket: `FORMAT MICROSECONDS LENGTH\n`, then that many bytes. One byte acknowledges it.
import { parseJson } from '../../../core/util/json-limits.js';
import type { Adapter, Format } from '../../../core/plugin/adapter.js';
import type { Arrival } from '../../../core/plugin/receiver.js';

export const HOOK_SOURCE = 'hook';
export const MAX_BODY_BYTES = 128 * 2 ** 20;
const MAX_LINES = 10_000;

export interface Message {
  format: string;
  /** When the sender read it, in microseconds since 1970. */
  stamp: number;
  body: Buffer;
}

export interface Payload {
  /** Undefined if it is not JSON. */
  record: unknown;
  arrival: Arrival;
}

export const frame = ({ format, stamp, body }: Message): Buffer =>
  Buffer.concat([Buffer.from(`${format} ${stamp} ${body.length}\n`), body]);

export function readHeader(line: string): { format: string; stamp: number; length: number } | undefined {
  const [, format, stamp, length] = /^(.{0,64}) (\d{1,16}) (\d{1,9})$/.exec(line) ?? [];
  if (format === undefined || Number(length) > MAX_BODY_BYTES) return undefined;
  return { format, stamp: Number(stamp), length: Number(length) };
}

/** One JSON value, however it is laid out, or else one a line. Arrivals depend on the message alone, so copies agree. */
export function payloadsOf({ stamp, body }: Message): Payload[] {
  const payload = (record: unknown, line: number): Payload => ({
    record,
    arrival: { position: stamp + line, time: Math.floor((stamp + line) / 1000), time_source: 'received' },
  });
  const text = new TextDecoder().decode(body);
  const whole = parseJson(text);
  if (whole !== undefined) return [payload(whole, 0)];
  const lines = text.split('\n', MAX_LINES + 1);
  if (lines.length > MAX_LINES) return [payload(undefined, 0)];
  return lines.flatMap((line, at) => (line.trim() === '' ? [] : payload(parseJson(line), at)));
}

export const hookFormat = (adapters: readonly Adapter[], name: unknown): Format<unknown> | undefined =>
  adapters.flatMap((adapter) => adapter.formats).find((format) => format.name === name && format.channel === 'hook');
