// `JSON.parse` rounds 64-bit ids and nanoseconds. Here they come out as decimal strings.
import { endOfString, isExcessive, parseJson } from '../../../core/util/json-limits.js';

const SUSPECT = /[:,[]\s*(?:-?\d{16}|NaN|-?Infinity)/;
/** Python writes NaN and Infinity, which JSON lacks. */
const TOKEN = /"|(?<![\d.eE+-])-?\d{16,}(?![\d.eE])|NaN|-?Infinity/g;

function quoteLargeIntegers(text: string): string {
  let quoted = '';
  let from = 0;
  TOKEN.lastIndex = 0;
  for (let match = TOKEN.exec(text); match; match = TOKEN.exec(text)) {
    const [token] = match;
    if (token === '"') TOKEN.lastIndex = endOfString(text, match.index);
    else if (!Number.isSafeInteger(Number(token))) {
      quoted += text.slice(from, match.index) + (/\d/.test(token) ? `"${token}"` : 'null');
      from = TOKEN.lastIndex;
    }
  }
  return quoted + text.slice(from);
}

/** Undefined for text that is not JSON, or is past a limit. */
export const parseExact = (text: string): unknown =>
  parseJson(SUSPECT.test(text) && !isExcessive(text) ? quoteLargeIntegers(text) : text);
