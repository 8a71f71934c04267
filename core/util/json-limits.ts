// Parses untrusted JSON within limits, since a few megabytes of brackets can parse to gigabytes.

export const MAX_NESTING = 1000;
export const MAX_VALUES = 5_000_000;
/** A shorter text cannot take much memory, and nearly all records are shorter. */
const MEASURED_FROM = 1 << 20;

export const TOO_DEEP = `nested more than ${MAX_NESTING} levels deep`;
export const TOO_WIDE = `made of more than ${MAX_VALUES / 1e6} million values`;

/** The offset just past the string that opens at `opening`. */
export function endOfString(text: string, opening: number): number {
  for (let end = text.indexOf('"', opening + 1); end >= 0; end = text.indexOf('"', end + 1)) {
    let before = end - 1;
    while (text[before] === '\\') before--;
    if ((end - before) % 2 === 1) return end + 1;
  }
  return text.length;
}

/** The limit that a text is past, in words that can follow "it is". */
export function excessOf(text: string): string | undefined {
  let [depth, values] = [0, 0];
  for (let at = 0; at < text.length; at++) {
    const character = text[at];
    if (character === '"') at = endOfString(text, at) - 1;
    else if (character === '}' || character === ']') depth--;
    else if (character === '{' || character === '[' || character === ',') {
      if (character !== ',' && ++depth > MAX_NESTING) return TOO_DEEP;
      if (++values > MAX_VALUES) return TOO_WIDE;
    }
  }
  return undefined;
}

export const isExcessive = (text: string): boolean => text.length >= MEASURED_FROM && excessOf(text) !== undefined;

/** Undefined for text that is not JSON, or is past a limit. The parser's message is not used, since it quotes the text. */
export function parseJson(text: string): unknown {
  try {
    return isExcessive(text) ? undefined : JSON.parse(text);
  } catch {
    return undefined;
  }
}

export const jsonLimitError = (bytes: Buffer): string => excessOf(bytes.toString('latin1')) ?? 'not valid JSON';
