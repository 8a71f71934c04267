// Reads a skill's text file, and reports a wrong encoding or size.
import { isUtf8 } from 'node:buffer';
import { createReadStream } from 'node:fs';
import { buffer } from 'node:stream/consumers';
import { error, type SkillError } from './problems.js';

const MAX_BYTES = 2 ** 20;

export interface TextFile {
  /** Without a byte order mark, and with `\n` for every line end. Undefined when the bytes are no text at all. */
  text: string | undefined;
  bytes: Buffer;
  errors: SkillError[];
}

export async function readTextFile(file: string): Promise<TextFile> {
  const bytes = await buffer(createReadStream(file, { end: MAX_BYTES }));
  const text = bytes.includes(0) ? undefined : new TextDecoder().decode(bytes).replace(/\r\n?/g, '\n');
  if (text !== undefined && bytes.length > MAX_BYTES) {
    const message = 'The file is over 1 MiB, and only that much was read. Shorten it.';
    return { text, bytes, errors: [error('file_too_large', null, message)] };
  }
  if (text !== undefined && isUtf8(bytes)) return { text, bytes, errors: [] };
  const line = text?.slice(0, text.indexOf('\ufffd')).split('\n').length ?? null;
  const cause = text === undefined ? ': it holds NUL bytes, as UTF-16 does' : '';
  return { text, bytes, errors: [error('not_utf8', line, `The file is not UTF-8 text${cause}. Save it as UTF-8.`)] };
}
